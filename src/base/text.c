#include "base/text.h"

#include <stdlib.h>

const char *span_find(Span span, const char *needle)
{
    size_t length = strlen(needle);
    while (span.length >= length) {
        const char *at = memchr(span.data, needle[0], span.length - length + 1);
        if (!at || memcmp(at, needle, length) == 0)
            return at;
        span = span_between(at + 1, span_end(span));
    }
    return NULL;
}

Span span_trim(Span span)
{
    while (span.length && is_blank(span.data[0]))
        span = span_from(span, 1);
    while (span.length && is_blank(span.data[span.length - 1]))
        span.length--;
    return span;
}

Span span_take_until(Span *rest, char separator)
{
    const char *found = memchr(rest->data, separator, rest->length);
    Span part = found ? span_between(rest->data, found) : *rest;
    *rest = span_from(*rest, part.length + (found != NULL));
    return part;
}

char *span_copy(Arena *arena, Span span)
{
    char *copy = arena_alloc_uninitialised(arena, span.length + 1);
    if (span.length)
        memcpy(copy, span.data, span.length);
    copy[span.length] = '\0';
    return copy;
}

size_t span_count(Span span, char c)
{
    size_t count = 0;
    for (size_t i = 0; i < span.length; i++)
        count += span.data[i] == c;
    return count;
}

uint64_t span_fingerprint(Span span)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < span.length; i++)
        hash = (hash ^ (unsigned char)span.data[i]) * 0x100000001b3;
    return hash;
}

char *text_copy(Arena *arena, const char *text)
{
    return text ? span_copy(arena, span_of(text)) : NULL;
}

char *text_lower(Arena *arena, const char *text)
{
    char *copy = span_copy(arena, span_of(text));
    for (char *c = copy; *c; c++)
        *c = to_lower(*c);
    return copy;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool text_equal_caseless(const char *a, const char *b)
{
    while (*a && to_lower(*a) == to_lower(*b)) {
        a++;
        b++;
    }
    return to_lower(*a) == to_lower(*b);
}

/* Without the attribute, GCC warns of a null format in the check that UBSan adds. */
__attribute__((nonnull(2))) char *text_format_list(Arena *arena, const char *format,
                                                   va_list arguments)
{
    char first_try[256];
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(first_try, sizeof first_try, format, arguments);
    char *text = arena_alloc_uninitialised(arena, length + 1);
    if (length < sizeof first_try)
        memcpy(text, first_try, length + 1);
    else
        vsnprintf(text, length + 1, format, again);
    va_end(again);
    return text;
}

char *text_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

char *text_replace(Arena *arena, const char *text, const char *from, const char *to)
{
    Buffer out = {.arena = arena};
    for (const char *found; (found = strstr(text, from)); text = found + strlen(from)) {
        buffer_add(&out, span_between(text, found));
        buffer_add_text(&out, to);
    }
    buffer_add_text(&out, text);
    return buffer_text(&out);
}

int hex_digit(char c)
{
    if (is_digit(c))
        return c - '0';
    c = to_lower(c);
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

char *buffer_reserve(Buffer *buffer, size_t length)
{
    size_t needed = buffer->length + length + 1;
    if (needed > buffer->capacity || !buffer->data) {
        buffer->capacity = MAX_OF(MAX_OF(needed, buffer->capacity * 2), (size_t)64);
        char *moved = arena_alloc_uninitialised(buffer->arena, buffer->capacity);
        if (buffer->data)
            memcpy(moved, buffer->data, buffer->length);
        buffer->data = moved;
    }
    return buffer->data + buffer->length;
}

void buffer_add(Buffer *buffer, Span span)
{
    if (!span.length)
        return;
    memcpy(buffer_reserve(buffer, span.length), span.data, span.length);
    buffer->length += span.length;
}

void buffer_add_text(Buffer *buffer, const char *text)
{
    buffer_add(buffer, span_of(text));
}

void buffer_add_char(Buffer *buffer, char c)
{
    *buffer_reserve(buffer, 1) = c;
    buffer->length++;
}

void buffer_add_unsigned(Buffer *buffer, uint64_t value, size_t size)
{
    char bytes[sizeof value];
    for (size_t i = 0; i < sizeof value; i++)
        bytes[i] = (char)(value >> (8 * i));
    buffer_add(buffer, (Span){bytes, size});
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_add_text(buffer, text_format_list(buffer->arena, format, arguments));
    va_end(arguments);
}

void buffer_add_number(Buffer *buffer, double number)
{
    char digits[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number);
        if (strtod(digits, NULL) == number)
            break;
    }
    buffer_add_text(buffer, digits);
}

char *buffer_text(Buffer *buffer)
{
    *buffer_reserve(buffer, 0) = '\0';
    return buffer->data;
}

Span buffer_span(Buffer *buffer)
{
    return (Span){buffer_text(buffer), buffer->length};
}
