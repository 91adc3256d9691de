/* The members that a GDScript file declares, read without the engine, so it need not compile. */
#pragma once

#include "base/text.h"
#include "base/vec.h"

typedef enum {
    DECLARATION_VARIABLE,
    DECLARATION_FUNCTION,
    DECLARATION_SIGNAL,
    DECLARATION_ENUM,
    DECLARATION_CONSTANT, /* inner classes too */
} DeclarationKind;

typedef struct {
    DeclarationKind kind;
    const char *name;
    /* On one line, without comments or a body. */
    const char *signature;
    /* What follows its equals sign, or NULL. */
    const char *initialiser;
    /* Its ## comment, or "". */
    const char *documentation;
    size_t line;
} Declaration;

typedef struct {
    const char *documentation;
    VEC(Declaration) members;
} ScriptOutline;

ScriptOutline script_outline_read(Arena *arena, Span source);
