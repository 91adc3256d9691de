/* What a GDScript file declares about itself, read without the engine. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *class_name; /* NULL without a class_name */
    /* At most one of these two: a class, or a script path as written. */
    const char *base_class;
    const char *base_path;
    /* The base is a class inside that one. */
    bool extends_inner_class;
    const char *icon;
    bool is_tool;
    bool is_abstract;
} ScriptHeader;

ScriptHeader script_header_read(Arena *arena, Span source);
