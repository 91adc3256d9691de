#pragma once

#include "generated/types.h"

/* Of an array of Values, which is not empty. */
Summary summary_of(Arena *arena, const Json *values);
