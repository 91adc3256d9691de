#include "base/base64.h"

static int sextet(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (is_digit(c))
        return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

bool base64_decode(Arena *arena, Span text, Span *bytes)
{
    while (text.length && text.data[text.length - 1] == '=')
        text.length--;
    char *out = arena_alloc_uninitialised(arena, text.length / 4 * 3 + 3);
    size_t length = 0;
    uint32_t bits = 0;
    int pending = 0;
    for (size_t i = 0; i < text.length; i++) {
        int value = sextet(text.data[i]);
        if (value < 0)
            return false;
        bits = bits << 6 | (uint32_t)value;
        pending += 6;
        if (pending >= 8) {
            pending -= 8;
            out[length++] = (char)(bits >> pending);
        }
    }
    *bytes = (Span){out, length};
    return true;
}

const char *base64_encode(Arena *arena, Span bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = arena_alloc_uninitialised(arena, (bytes.length + 2) / 3 * 4 + 1), *out = text;
    for (size_t i = 0; i < bytes.length; i += 3) {
        size_t count = MIN_OF(bytes.length - i, (size_t)3);
        uint32_t bits = 0;
        for (size_t j = 0; j < 3; j++)
            bits = bits << 8 | (j < count ? (unsigned char)bytes.data[i + j] : 0U);
        for (size_t j = 0; j < 4; j++)
            *out++ = (char)(j <= count ? digits[bits >> (18 - 6 * j) & 63] : '=');
    }
    *out = 0;
    return text;
}
