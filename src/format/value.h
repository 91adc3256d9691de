/* Turns literals into the JSON Values that tools return. Every Value goes through here, whether
 * its literal was read from a file or written by the engine. */
#pragma once

#include "base/json.h"
#include "format/literal.h"

enum {
    VALUE_MAX_ITEMS = 100,
    VALUE_MAX_DEPTH = 8,
    VALUE_MAX_CHARACTERS = 4096,
};

typedef struct ValueReader ValueReader;
struct ValueReader {
    Arena *arena;
    /* Roughly the bytes of JSON still to spend. At zero, collections come back truncated. */
    size_t budget;
    /* Gives the Value of an ExtResource(…) or a SubResource(…). May be NULL. */
    const Json *(*resolve)(ValueReader *reader, const Literal *reference);
    const void *context;
    int depth;
};

const Json *value_read(ValueReader *reader, Span literal);
/* {"type": "Resource", "class": …, "path": …} */
Json *value_resource(Arena *arena, const char *class_name, const char *path);
