/* Scenarios: a playtest's arguments, as users keep them in files. */
#pragma once

#include "live/game.h"

enum {
    SCENARIO_FORMAT = 1,
    /* The most that one takes of a result. */
    SCENARIO_RESULT_BYTES = 20000,
};

/* Its paths are confined to the call's project. */
bool scenario_read(Call *call, const char *path, Scenario *scenario);
/* With a line for each step. */
Span scenario_write(Arena *arena, const Scenario *scenario);
bool scenario_fits_result(Arena *arena, const Scenario *scenario);
/* Without steps yet, for a replay of that game. */
Scenario *scenario_for(Arena *arena, const Game *game);

/* With the defaults that decoding gives. The event must be valid. */
Step scenario_input_step(Arena *arena, const Json *event);
/* Appends frames, as a part of the last step if that can be. */
void scenario_add_frames(Arena *arena, StepList *steps, int64_t frames);
