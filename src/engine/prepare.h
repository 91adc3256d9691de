/* Makes a project loadable by an engine that is not the editor. */
#pragma once

#include "engine/godot.h"

typedef enum {
    /* The class and UID caches, which takes milliseconds. */
    PREPARE_CACHES,
    /* And any asset that needs importing, which takes the editor and seconds. */
    PREPARE_ALL,
} Preparation;

/* Does only what is out of date. The caches alone need no `godot`. */
bool prepare_project(Call *call, const Godot *godot, Preparation preparation);
/* res://.godot as a rule. NULL on failure. */
const char *prepare_data_folder(Call *call);
