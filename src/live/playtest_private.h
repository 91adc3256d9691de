/* Shared by the parts of a playtest. */
#pragma once

#include "base/image.h"
#include "base/map.h"
#include "live/game.h"
#include "project/source.h"

typedef struct {
    Image image;
    size_t step;
    bool is_diff;
} Picture;

/* One run of the steps. */
typedef struct {
    Call *call;
    const PlaytestOptions *options;
    const StepList *steps;
    /* A Source for each baseline's path, as it was before the launch. */
    const Map *baselines;
    /* Only the first run saves files, and keeps pictures for the result. */
    bool is_first;

    Game *game;
    EvidenceList evidence;
    VEC(Picture) pictures;
    /* Of the frame that the current step has captured, or 0. */
    uint64_t pixels_fingerprint;
    Scenario *reproduction;
} Run;

/* "path:signal" */
const char *playtest_signal_name(Arena *arena, const Step *step);
/* False if the run cannot go on, which a failed assertion does not mean. */
bool playtest_take_step(Run *run, const Step *step, Evidence *evidence);
bool monkey_play(Run *run, const Step *step, Evidence *evidence);
