/* Steps a game under the engine's script profiler, and reads the table that it prints. */
#pragma once

#include "live/game.h"

/* Lists the project's functions that were called, by the time spent in each itself. If the call's
 * time runs out, it succeeds with fewer frames. */
bool profile_frames(Call *call, Game *game, int64_t frames, AdvanceGameReply *done,
                    ProfiledFunctionList *functions);
