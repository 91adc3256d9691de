/* Godot's resource UIDs: 63 bits, written as uid:// and base 34. */
#pragma once

#include "base/text.h"

enum {
    UID_NONE = -1,
};

/* UID_NONE for NULL or any other text. */
int64_t uid_parse(const char *text);
/* NULL for UID_NONE. */
const char *uid_format(Arena *arena, int64_t uid);
int64_t uid_generate(void);
/* From the first bytes of a .tscn, a .tres, or an uncompressed .scn or .res. */
int64_t uid_in_header(Span start);
/* From the text of a .uid or .import file. */
int64_t uid_in_sidecar(Span text);
