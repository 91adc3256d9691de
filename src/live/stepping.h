/* Moving a game that the call holds, and running code in it. */
#pragma once

#include "live/game.h"

enum {
    /* For the one Value of a result. */
    STEPPING_VALUE_BYTES = 20000,
};

/* Runs the frames a slice at a time, at full speed. `done` adds the slices up, and is right also
 * after a failure. */
bool stepping_advance(Call *call, Game *game, AdvanceGameRequest request, AdvanceGameReply *done);
/* After a failure: whether only the call's time ran out. If so, the error is dropped. */
bool stepping_ran_out(Call *call, const Game *game);
/* Frames pass for as long as the code awaits. `nodePath` may be NULL. The value is a literal. */
bool stepping_evaluate(Call *call, Game *game, const char *code, const char *node_path,
                       const char **value);
/* A line for each telling property of each node. NULL on failure. */
const char *stepping_state(Call *call, Game *game);
const char *stepping_state_hash(Arena *arena, const char *state);
