/* Runs a scenario, once or several times over, and gives the verdict. */
#pragma once

#include "base/call.h"
#include "generated/types.h"

/* False only if no game was started. Any other failure is in the result. */
bool playtest_run(Call *call, const PlaytestOptions *options, const StepList *steps,
                  RunPlaytestResult *result);
