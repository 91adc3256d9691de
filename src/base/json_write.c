#include <inttypes.h>
#include <math.h>

#include "base/json.h"
#include "base/utf8.h"

static bool is_plain(char c)
{
    return (unsigned char)c >= ' ' && (unsigned char)c < 0x80 && c != '"' && c != '\\';
}

static void write_escape(Buffer *out, char c)
{
    static const char meanings[] = "\"\\\n\r\t", escapes[] = "\"\\nrt";
    const char *meaning = strchr(meanings, c);
    if (meaning)
        buffer_add(out, (Span){(char[]){'\\', escapes[meaning - meanings]}, 2});
    else
        buffer_format(out, "\\u%04x", (unsigned)c);
}

static void write_string(Buffer *out, const char *text)
{
    const char *end = text + strlen(text);
    buffer_add_char(out, '"');
    while (text < end) {
        const char *run = text;
        while (is_plain(*text))
            text++;
        buffer_add(out, span_between(run, text));
        if (text == end)
            break;
        size_t length = utf8_character_length(span_between(text, end));
        if (length == 1)
            write_escape(out, *text);
        else
            buffer_add(out, length ? (Span){text, length} : span_of("\xEF\xBF\xBD"));
        text += length ? length : 1;
    }
    buffer_add_char(out, '"');
}

/* With a fraction always, for the readers that tell 2.0 from 2 as Godot does. */
static void write_number(Buffer *out, double number)
{
    if (!isfinite(number)) {
        buffer_add_text(out, "null");
        return;
    }
    size_t start = out->length;
    buffer_add_number(out, number);
    if (!strpbrk(buffer_text(out) + start, ".e"))
        buffer_add_text(out, ".0");
}

static void write_members(Buffer *out, const Json *json, const char brackets[2])
{
    buffer_add_char(out, brackets[0]);
    VEC_EACH (member, &json->members) {
        if (member != json->members.items)
            buffer_add_char(out, ',');
        if (member->key) {
            write_string(out, member->key);
            buffer_add_char(out, ':');
        }
        json_write(out, member->value);
    }
    buffer_add_char(out, brackets[1]);
}

void json_write(Buffer *out, const Json *json)
{
    switch (json->kind) {
    case JSON_NULL:
    case JSON_UNUSABLE:
        buffer_add_text(out, "null");
        break;
    case JSON_BOOL:
        buffer_add_text(out, json->boolean ? "true" : "false");
        break;
    case JSON_INTEGER:
        out->length += (size_t)snprintf(buffer_reserve(out, 20), 21, "%" PRId64, json->integer);
        break;
    case JSON_NUMBER:
        write_number(out, json->number);
        break;
    case JSON_STRING:
        write_string(out, json->string);
        break;
    case JSON_ARRAY:
        write_members(out, json, "[]");
        break;
    case JSON_OBJECT:
        write_members(out, json, "{}");
        break;
    case JSON_RAW:
        buffer_add_text(out, json->string);
        break;
    }
}

const char *json_serialise(Arena *arena, const Json *json)
{
    Buffer out = {.arena = arena};
    json_write(&out, json);
    return buffer_text(&out);
}

size_t json_size(const Json *json)
{
    CLEANUP(arena_free) Arena scratch = {0};
    Buffer out = {.arena = &scratch};
    json_write(&out, json);
    return out.length;
}
