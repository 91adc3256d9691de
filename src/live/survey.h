/* What the text of a project tells about how its game has to be run. */
#pragma once

#include "base/call.h"

typedef struct {
    /* The scripts that gdscript/game/rewriter.gd may have to change. */
    StringList rewritten_scripts;
    /* Why the game would play differently undrawn, or NULL. */
    const char *drawing_need;
    bool reads_pixels;
    bool reads_pointer;
} Survey;

/* Without `scenes`, it reads the scripts alone. */
Survey survey_project(Call *call, bool scenes);
/* Every .gd file. */
StringList survey_scripts(Call *call);
