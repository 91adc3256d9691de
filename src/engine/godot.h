/* The Godot that this server uses. */
#pragma once

#include "base/call.h"

#define GODOT_VERSION(major, minor, patch) ((major)*10000 + (minor)*100 + (patch))

typedef struct {
    const char *path;
    /* As --version prints it. */
    const char *version;
    int version_number;
    /* Changes when the executable does. */
    uint64_t stamp;
} Godot;

/* Searches on first use, and again whenever the executable has changed. */
bool godot_find(Call *call, Godot *godot);
/* Whether -d can be passed without the engine ever stopping at a prompt. */
bool godot_debugs_unattended(Call *call, const Godot *godot);
