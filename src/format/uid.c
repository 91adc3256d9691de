#include "format/uid.h"

#include "base/hash.h"

/* Godot's alphabet stops one short in both letters and digits. */
static const char digits[] = "abcdefghijklmnopqrstuvwxy012345678";

enum {
    BASE = sizeof digits - 1,
    LETTERS = 25,
    /* In a binary header: the magic, two flags and three version numbers come before the type. */
    TYPE_OFFSET = 24,
    FLAGS_AFTER_TYPE = 8,
    FLAG_HAS_UID = 2,
};

static int64_t parse(Span text)
{
    uint64_t uid = 0;
    size_t i = strlen("uid://");
    for (; i < text.length && is_word(text.data[i]); i++) {
        char c = text.data[i];
        if (!is_digit(c) && (c < 'a' || c > 'z'))
            return UID_NONE;
        uid = uid * BASE + (uint64_t)(is_digit(c) ? c - '0' + LETTERS : c - 'a');
    }
    return i > strlen("uid://") ? (int64_t)(uid & INT64_MAX) : UID_NONE;
}

int64_t uid_parse(const char *text)
{
    return text && text_starts_with(text, "uid://") ? parse(span_of(text)) : UID_NONE;
}

const char *uid_format(Arena *arena, int64_t uid)
{
    if (uid < 0)
        return NULL;
    char text[16] = "", *start = &text[sizeof text - 1];
    do
        *--start = digits[uid % BASE];
    while (uid /= BASE);
    return text_format(arena, "uid://%s", start);
}

int64_t uid_generate(void)
{
    return (int64_t)(random_bits() & INT64_MAX);
}

int64_t uid_in_sidecar(Span text)
{
    const char *found = span_find(text, "uid://");
    /* In a .import, a UID further down is one that the import's settings refer to. */
    const char *settings = span_find(text, "[params]");
    bool own = found && (!settings || found < settings);
    return own ? parse(span_between(found, span_end(text))) : UID_NONE;
}

static int64_t uid_in_binary_header(Span start)
{
    if (start.length < TYPE_OFFSET + 4)
        return UID_NONE;
    uint64_t flags =
        TYPE_OFFSET + 4 + read_unsigned(start.data + TYPE_OFFSET, 4) + FLAGS_AFTER_TYPE;
    if (flags + 4 + 8 > start.length || !(read_unsigned(start.data + flags, 4) & FLAG_HAS_UID))
        return UID_NONE;
    int64_t uid = (int64_t)read_unsigned(start.data + flags + 4, 8);
    return uid < 0 ? UID_NONE : uid;
}

int64_t uid_in_header(Span start)
{
    if (span_starts_with(start, "RSRC"))
        return uid_in_binary_header(start);
    const char *open = span_find(start, "[gd_");
    if (!open)
        return UID_NONE;
    Span rest = span_between(open, span_end(start));
    return uid_in_sidecar(span_take_until(&rest, ']'));
}
