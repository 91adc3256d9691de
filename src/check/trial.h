/* An engine that is run to its end, to be judged by its exit code and its errors. */
#pragma once

#include "engine/godot.h"
#include "engine/process.h"

typedef struct {
    Godot godot;
    ProcessSpec spec;
    /* Private, and kept until the call ends. */
    const char *folder;
    /* A game whose script did not load would never quit, so it is not waited for. */
    bool stops_at_load_failure;
    bool stopped_at_load_failure;
    Process *process;
} Trial;

/* Makes the project loadable, and starts the spec off with the project's path. */
bool trial_prepare(Call *call, Trial *trial, bool headless);
/* The same for a run of the project's own code, which gets a private user://. */
bool trial_prepare_game(Call *call, Trial *trial, bool headless, UserData user_data);
void trial_add_argument(Call *call, Trial *trial, const char *argument);
/* At the call's deadline the engine is stopped, and the report says so. */
bool trial_run(Call *call, Trial *trial, const char *activity, size_t most_bytes, Report *report);
/* Whether it ended by itself, with exit code 0. */
bool trial_exited_well(const Report *report);
