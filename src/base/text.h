/* Strings: `const char *` ends in NUL, a Span has a length, and a Buffer grows. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"

#ifdef __MINGW_PRINTF_FORMAT
#define PRINTF_LIKE(index) __attribute__((format(__MINGW_PRINTF_FORMAT, index, (index) + 1)))
#else
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#endif

typedef struct {
    const char *data;
    size_t length;
} Span;

/* For "%.*s". */
#define SPAN_FORMAT(span) (int)(span).length, (span).data

/* Start with {.arena = arena}. */
typedef struct {
    Arena *arena;
    char *data;
    size_t length;
    size_t capacity;
} Buffer;

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_word_start(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static inline bool is_word(char c)
{
    return is_word_start(c) || is_digit(c);
}

static inline bool is_blank(char c)
{
    return (unsigned char)c <= ' ';
}

static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline Span span_of(const char *text)
{
    return (Span){text, strlen(text)};
}

static inline Span span_between(const char *start, const char *end)
{
    return (Span){start, (size_t)(end - start)};
}

static inline const char *span_end(Span span)
{
    return span.data + span.length;
}

static inline Span span_from(Span span, size_t offset)
{
    return (Span){span.data + offset, span.length - offset};
}

static inline bool span_equal(Span a, Span b)
{
    return a.length == b.length && (!a.length || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool span_is(Span span, const char *text)
{
    return span_equal(span, span_of(text));
}

/* Little-endian, as Godot's binary formats are. */
static inline uint64_t read_unsigned(const char *bytes, size_t size)
{
    uint64_t value = 0;
    while (size--)
        value = value << 8 | (unsigned char)bytes[size];
    return value;
}

static inline bool span_starts_with(Span span, const char *prefix)
{
    return span.length >= strlen(prefix) && memcmp(span.data, prefix, strlen(prefix)) == 0;
}

/* NULL equals only NULL. */
static inline bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static inline bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The first occurrence, or NULL. */
const char *span_find(Span span, const char *needle);
Span span_trim(Span span);
/* Removes and returns what precedes the next separator, and drops the separator. */
Span span_take_until(Span *rest, char separator);
char *span_copy(Arena *arena, Span span);
size_t span_count(Span span, char c);
/* FNV-1a: for tables and change detection, not for integrity. */
uint64_t span_fingerprint(Span span);

char *text_copy(Arena *arena, const char *text);
char *text_lower(Arena *arena, const char *text);
bool text_ends_with(const char *text, const char *suffix);
/* Ignores the case of ASCII letters. */
bool text_equal_caseless(const char *a, const char *b);
char *text_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *text_format_list(Arena *arena, const char *format, va_list arguments);
char *text_replace(Arena *arena, const char *text, const char *from, const char *to);
/* A hexadecimal digit's value, or -1. */
int hex_digit(char c);

/* Makes room for `length` more bytes and a NUL, and returns where they go. */
char *buffer_reserve(Buffer *buffer, size_t length);
void buffer_add(Buffer *buffer, Span span);
void buffer_add_text(Buffer *buffer, const char *text);
void buffer_add_char(Buffer *buffer, char c);
void buffer_add_unsigned(Buffer *buffer, uint64_t value, size_t size);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
/* With as few digits as read back exactly. */
void buffer_add_number(Buffer *buffer, double number);
char *buffer_text(Buffer *buffer);
Span buffer_span(Buffer *buffer);
