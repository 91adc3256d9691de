/* Where a Godot executable might be. Nothing here runs one. */
#pragma once

#include "base/vec.h"

/* The programs that GODOT_PATH could mean: a file, a folder, an .app, or a name on PATH. */
StringList search_given(Arena *arena, const char *given);
/* On PATH, and then where this system's installers put it. */
StringList search_usual_places(Arena *arena);
/* Any program on PATH, or NULL. */
const char *search_program(Arena *arena, const char *name);
