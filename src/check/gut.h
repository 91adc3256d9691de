/* Runs the GUT addon's command-line runner, which exits with 0 for several kinds of failure. */
#pragma once

#include "base/call.h"
#include "generated/types.h"

bool gut_run(Call *call, const RunGutTestsArgs *args, RunGutTestsResult *result);
