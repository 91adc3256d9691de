/* Which scenes and resources need which. */
#pragma once

#include "base/call.h"

/* Fails if `needed` is `holder` or leads back to it: Godot can load neither file of such a ring. */
bool dependencies_refuse_cycle(Call *call, const char *holder, const char *needed);
/* The text scenes that list the file as an external resource. */
StringList dependencies_scenes_using(Call *call, const char *path);
