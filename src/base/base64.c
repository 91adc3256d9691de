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
