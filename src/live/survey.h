/* What the text of a project tells about how its game has to be run. */
#pragma once

#include "base/call.h"

typedef struct {
    /* The scripts, and scenes with scripts inside, that gdscript/game/rewriter.gd may change. */
    StringList rewritten_scripts;
    /* Why the game would play differently undrawn, or NULL. */
    const char *drawing_need;
    bool reads_pixels;
    bool reads_pointer;
} Survey;

Survey survey_project(Call *call);
/* Every .gd file. */
StringList survey_scripts(Call *call);
