/* Somewhere to draw: the person's display or, on a machine without one, a private Xvfb. */
#pragma once

#include "engine/process.h"

bool display_is_available(Arena *arena);
/* Fails unless one is. */
bool display_require(Call *call);
/* Where the person has no display, it starts an Xvfb of at least that size as the spec's
 * companion, which no other user can connect to. The spec must have a scratch folder. */
bool display_provide(Call *call, int64_t width, int64_t height, ProcessSpec *spec);
