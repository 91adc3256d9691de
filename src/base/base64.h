#pragma once

#include "base/text.h"

/* False if the text is not base64. */
bool base64_decode(Arena *arena, Span text, Span *bytes);
const char *base64_encode(Arena *arena, Span bytes);
