#pragma once

#include "base/text.h"

#define UTF8_BOM "\xEF\xBB\xBF"

Span utf8_without_bom(Span text);
/* The length of the well-formed character that the text starts with, or 0. */
size_t utf8_character_length(Span text);
/* The first byte of the first ill-formed character, or NULL. */
const char *utf8_find_invalid(Span text);
size_t utf8_count(Span text);
/* The longest prefix of at most `bytes` that splits no character. */
Span utf8_prefix(Span text, size_t bytes);
/* The text itself if it fits in `bytes`, or else its start and an ellipsis. */
const char *utf8_abbreviate(Arena *arena, const char *text, size_t bytes);
void utf8_add(Buffer *out, uint32_t code_point);

/* Reads the digits of a \u escape, and the second escape of a surrogate pair, advancing `rest`.
 * Returns -1 for bad digits or half a pair. */
int32_t utf8_read_escape(Span *rest, size_t digits);
