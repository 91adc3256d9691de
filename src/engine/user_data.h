/* A private user:// for one run, so that a test repeats and cannot touch a player's saves. */
#pragma once

#include "engine/process.h"

/* Makes it inside the run's scratch folder, and points the spec's environment at it. With `copy`
 * it starts as a copy of the project's real one. */
bool user_data_isolate(Call *call, const char *scratch_folder, bool copy, ProcessSpec *spec);
/* After that: lets private runs share the compiled shaders, which Godot keeps in user://. */
void user_data_share_shaders(Call *call, const char *scratch_folder);
