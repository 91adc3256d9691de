/* The addon's folder in a project. Its manifest says which files are ours to replace or remove. */
#pragma once

#include "project/source.h"

#define ADDON_FOLDER "res://addons/godot_mcp_annotations"
#define ADDON_PLUGIN ADDON_FOLDER "/plugin.cfg"

typedef struct {
    bool installed;
    const char *version;
    /* It is the one in this program, file for file. */
    bool current;
    /* A later release installed it, perhaps a teammate's. */
    bool newer;
} Addon;

const char *addon_bundled_version(Call *call);
/* Fails if the folder holds anything that its manifest does not vouch for. */
bool addon_inspect(Call *call, Addon *addon);

/* Puts the bundled addon, or with `install` false nothing, in the folder's place. What was there
 * is set aside until one of the next two is called. A failure changes nothing. */
bool addon_swap(Call *call, bool install);
void addon_keep(Call *call);
void addon_restore(Call *call);
