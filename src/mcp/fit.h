/* The last resort for a result that is too large. Tools that can page do so themselves. */
#pragma once

#include "base/json.h"

/* Shortens the largest lists and strings until it fits, and then sets `truncated`. */
void fit_result(Arena *arena, Json *result, size_t most_bytes);
