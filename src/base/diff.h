#pragma once

#include "base/text.h"

/* A unified diff, "" for equal texts. It is for reading: long lines are abbreviated, and past
 * about `most_bytes` it ends with a count of the changed lines that were left out. */
const char *diff_unified(Arena *arena, const char *name, Span before, Span after,
                         size_t most_bytes);
