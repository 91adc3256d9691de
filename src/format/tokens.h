/* Cuts source text into tokens: enough to tell code from comments and strings, and no grammar. */
#pragma once

#include "base/text.h"

typedef enum {
    SYNTAX_GDSCRIPT,
    SYNTAX_C,    /* shaders and C# */
    SYNTAX_DATA, /* Godot's text formats, and JSON */
} Syntax;

typedef enum {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_ANNOTATION,
    TOKEN_STRING, /* with any &, ^ or r before it */
    TOKEN_SYMBOL, /* one character */
} TokenKind;

typedef struct {
    TokenKind kind;
    /* Not after a backslash that joins two lines. */
    bool starts_line;
    Span text;
    /* A string's text between its quotes, escapes as written. */
    Span content;
    /* The blanks and comments before it. */
    Span lead;
    size_t line;
} Token;

/* Copy it to look ahead. */
typedef struct {
    Syntax syntax;
    Span rest;
    size_t line;
    bool started;
} Tokenizer;

Tokenizer tokenizer_start(Span source, Syntax syntax);
Token token_next(Tokenizer *tokenizer);
Token token_peek(const Tokenizer *tokenizer);
/* Whether it is one of a list such as "load preload (". */
bool token_is(const Token *token, const char *texts);
/* First on its line, with no indentation. */
bool token_is_at_margin(const Token *token);
/* 1 for an opening bracket, -1 for a closing one, or else 0. */
int token_nesting(const Token *token);
