/* Values as Godot writes them in text files: 1.5, "text", Vector2(1, 2), [..], {..}. */
#pragma once

#include "base/text.h"
#include "base/vec.h"

enum {
    /* Godot itself writes no more than 100 levels. */
    LITERAL_MAX_DEPTH = 128,
};

typedef enum {
    LITERAL_NULL,
    LITERAL_BOOL,
    LITERAL_INT,
    LITERAL_FLOAT,
    LITERAL_STRING,
    LITERAL_STRING_NAME,
    LITERAL_HEX_COLOR,
    LITERAL_WORD, /* a class name, as in Object(InputEventKey, …) */
    LITERAL_ARRAY,
    LITERAL_DICTIONARY,
    LITERAL_CALL,
} LiteralKind;

typedef struct Literal Literal;
struct Literal {
    LiteralKind kind;
    Span text;
    /* A string's content, a word, or the name of a call. */
    const char *string;
    int64_t integer; /* booleans too */
    double number;   /* integers too */
    /* Elements or arguments; keys and values in turn. A typed collection reads as a plain one. */
    VEC(Literal) items;
    size_t omitted;
};

typedef struct {
    const char *at;
    const char *problem;
} SyntaxFault;

/* Skips blanks and comments. */
const char *literal_skip_space(const char *at, const char *end);
/* Checks the literal that starts at `at` and gives its end, or NULL and the fault. */
const char *literal_skip(const char *at, const char *end, SyntaxFault *fault);
/* NULL unless the text is one literal. Each collection keeps only its first `most_items`. */
const Literal *literal_parse(Arena *arena, Span text, size_t most_items);

/* The Variant type, as in "float" or "Vector2". NULL for NULL. */
const char *literal_type_name(const Literal *literal);
bool literal_is_call(const Literal *literal, const char *name);
/* The value under a string key of a dictionary or an Object(…), or NULL. */
const Literal *literal_get(const Literal *literal, const char *key);

/* The content of "…", &"…" or NodePath("…"), or the digits of a number. Otherwise NULL. */
const char *literal_string(Arena *arena, Span text);
/* The strings in an array or a PackedStringArray. */
StringList literal_strings(Arena *arena, Span text);
const char *literal_quote(Arena *arena, const char *text);
/* "a", "b" */
const char *literal_quote_all(Arena *arena, const StringList *texts);

/* A call with one argument, such as SubResource("x"), somewhere inside a literal. */
typedef struct {
    Span text;
    const char *argument;
} LiteralMention;

typedef VEC(LiteralMention) LiteralMentions;

LiteralMentions literal_mentions(Arena *arena, Span text, const char *name);
/* Gives each mention's call the argument that it now has. */
Span literal_rewrite(Arena *arena, Span text, const char *name, const LiteralMentions *mentions);

/* The same literal for a file whose lines end in CRLF. A string's own line breaks become escapes,
 * because Godot would keep the CR. */
Span literal_with_crlf(Arena *arena, Span text);
