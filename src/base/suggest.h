/* Finds what a misspelt name was meant to be. */
#pragma once

#include "base/vec.h"

/* The edits that turn one name into the other, ignoring case; a swap of neighbours is one. */
size_t suggest_distance(const char *a, const char *b);
/* "did you mean 'a' or 'b'?", or `otherwise` when nothing is close. */
const char *suggest(Arena *arena, const char *name, const StringList *candidates,
                    const char *otherwise);
