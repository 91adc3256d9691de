#pragma once

#include "base/image.h"

/* Takes any valid PNG, and leaves its gamma and colour profile aside. Gives NULL, or the problem.
 */
const char *png_decode(Arena *arena, Span file, Image *image);
/* `compact` takes several times as long, for a file that is to be kept. */
Span png_encode(Arena *arena, const Image *image, bool compact);
