#include "base/utf8.h"

static bool is_continuation(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

Span utf8_without_bom(Span text)
{
    return span_starts_with(text, UTF8_BOM) ? span_from(text, strlen(UTF8_BOM)) : text;
}

size_t utf8_character_length(Span text)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || text.length < length)
        return 0;
    /* The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
    int low = bytes[0] == 0xE0 ? 0xA0 : bytes[0] == 0xF0 ? 0x90 : 0x80;
    int high = bytes[0] == 0xED ? 0x9F : bytes[0] == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < low || bytes[1] > high)
        return 0;
    for (size_t i = 2; i < length; i++) {
        if (!is_continuation(text.data[i]))
            return 0;
    }
    return length;
}

const char *utf8_find_invalid(Span text)
{
    while (text.length) {
        uint64_t eight = UINT64_MAX;
        if (text.length >= sizeof eight)
            memcpy(&eight, text.data, sizeof eight);
        size_t length = eight & 0x8080808080808080 ? utf8_character_length(text) : sizeof eight;
        if (!length)
            return text.data;
        text = span_from(text, length);
    }
    return NULL;
}

size_t utf8_count(Span text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += !is_continuation(text.data[i]);
    return count;
}

Span utf8_prefix(Span text, size_t bytes)
{
    if (text.length <= bytes)
        return text;
    while (bytes && is_continuation(text.data[bytes]))
        bytes--;
    return (Span){text.data, bytes};
}

const char *utf8_abbreviate(Arena *arena, const char *text, size_t bytes)
{
    Span prefix = utf8_prefix(span_of(text), bytes);
    return text[prefix.length] ? text_format(arena, "%.*s…", SPAN_FORMAT(prefix)) : text;
}

void utf8_add(Buffer *out, uint32_t code_point)
{
    static const uint32_t lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    int extra = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    buffer_add_char(out, (char)(lead[extra] | code_point >> (6 * extra)));
    while (extra--)
        buffer_add_char(out, (char)(0x80 | (code_point >> (6 * extra) & 0x3F)));
}

static int32_t read_hex(Span *rest, size_t digits)
{
    int32_t value = 0;
    for (size_t i = 0; i < digits; i++) {
        if (i >= rest->length || hex_digit(rest->data[i]) < 0)
            return -1;
        value = value * 16 + hex_digit(rest->data[i]);
    }
    *rest = span_from(*rest, digits);
    return value;
}

int32_t utf8_read_escape(Span *rest, size_t digits)
{
    int32_t first = read_hex(rest, digits);
    if (first < 0xD800 || first > 0xDFFF)
        return first > 0x10FFFF ? -1 : first;
    if (first > 0xDBFF || !span_starts_with(*rest, "\\u"))
        return -1;
    *rest = span_from(*rest, 2);
    int32_t second = read_hex(rest, 4);
    if (second < 0xDC00 || second > 0xDFFF)
        return -1;
    return 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
}
