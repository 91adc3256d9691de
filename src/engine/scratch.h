/* The server's private temporary folder, which goes when the server does. */
#pragma once

#include "base/call.h"

typedef struct {
    const char *path;
    const char *source;
} EmbeddedScript;

/* The gdscript/ folder. Ends with a NULL path. */
extern const EmbeddedScript embedded_scripts[];

/* Makes a new, empty folder for one run of that engine. NULL on failure. */
const char *scratch_new_folder(Call *call, const char *engine_path);
/* Where an embedded script is on disk, once a folder has been made. */
const char *scratch_script(Arena *into, const char *path);
