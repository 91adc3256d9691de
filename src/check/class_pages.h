/* The installed engine's class reference, kept in the user's cache folder with a file for each
 * class, and the same for a project's scripts. */
#pragma once

#include "engine/godot.h"
#include "generated/types.h"

typedef struct {
    ClassPage page;
    /* NULL for a class of the engine's. */
    const char *script;
} ClassLevel;

typedef VEC(ClassLevel) ClassChain;

/* The class and then its ancestors. Its project's classes count, if the call has one. */
bool class_pages_read(Call *call, const Godot *godot, const char *name, ClassChain *chain);
