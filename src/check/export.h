/* Exports into a staging folder, and puts the files in place only if everything went well. */
#pragma once

#include "base/call.h"
#include "generated/types.h"

bool export_run(Call *call, const ExportProjectArgs *args, ExportProjectResult *result);
