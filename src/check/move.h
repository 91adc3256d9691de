/* Works out everything that moving a file or folder changes, and then changes it all or nothing. */
#pragma once

#include "base/call.h"
#include "generated/types.h"

/* The call must hold the project's lock. */
bool move_run(Call *call, const MoveFileArgs *args, MoveFileResult *result);
