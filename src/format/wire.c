#include "format/wire.h"

enum {
    TYPE_NIL = 0,
    TYPE_BOOL = 1,
    TYPE_INT = 2,
    TYPE_FLOAT = 3,
    TYPE_STRING = 4,
    TYPE_STRING_NAME = 21,
    TYPE_DICTIONARY = 27,
    TYPE_ARRAY = 28,
    TYPE_PACKED_STRING_ARRAY = 34,
    WIDE = 1 << 16,
    /* On an array the same bit says that a built-in element type follows. */
    TYPED = 1 << 16,
    COUNT_MASK = 0x7FFFFFFF,
};

static size_t padding(size_t length)
{
    return (4 - length % 4) % 4;
}

static void encode_string(Buffer *out, const char *text)
{
    Span span = span_of(text);
    buffer_add_unsigned(out, TYPE_STRING, 4);
    buffer_add_unsigned(out, span.length, 4);
    buffer_add(out, span);
    buffer_add_unsigned(out, 0, padding(span.length));
}

void wire_encode(Buffer *out, const Json *json)
{
    uint64_t bits;
    switch (json->kind) {
    case JSON_BOOL:
        buffer_add_unsigned(out, TYPE_BOOL, 4);
        buffer_add_unsigned(out, json->boolean, 4);
        break;
    case JSON_INTEGER:
        buffer_add_unsigned(out, TYPE_INT | WIDE, 4);
        buffer_add_unsigned(out, (uint64_t)json->integer, 8);
        break;
    case JSON_NUMBER:
        memcpy(&bits, &json->number, sizeof bits);
        buffer_add_unsigned(out, TYPE_FLOAT | WIDE, 4);
        buffer_add_unsigned(out, bits, 8);
        break;
    case JSON_STRING:
        encode_string(out, json->string);
        break;
    case JSON_ARRAY:
    case JSON_OBJECT:
        buffer_add_unsigned(out, json->kind == JSON_ARRAY ? TYPE_ARRAY : TYPE_DICTIONARY, 4);
        buffer_add_unsigned(out, json->members.count, 4);
        VEC_EACH (member, &json->members) {
            if (member->key)
                encode_string(out, member->key);
            wire_encode(out, member->value);
        }
        break;
    default:
        buffer_add_unsigned(out, TYPE_NIL, 4);
    }
}

typedef struct {
    Arena *arena;
    Span rest;
    bool exhausted;
} Reader;

static Span take(Reader *reader, size_t size)
{
    reader->exhausted |= size > reader->rest.length;
    Span taken = {reader->rest.data, reader->exhausted ? 0 : size};
    reader->rest = span_from(reader->rest, taken.length);
    return taken;
}

static uint64_t take_unsigned(Reader *reader, size_t size)
{
    Span bytes = take(reader, size);
    return read_unsigned(bytes.data, bytes.length);
}

static const Json *take_string(Reader *reader)
{
    Span text = take(reader, (size_t)take_unsigned(reader, 4));
    take(reader, padding(text.length));
    return json_string(reader->arena, span_copy(reader->arena, text));
}

static double take_float(Reader *reader, bool wide)
{
    uint64_t bits = take_unsigned(reader, wide ? 8 : 4);
    uint32_t narrow_bits = (uint32_t)bits;
    double number;
    float narrow;
    memcpy(&number, &bits, sizeof number);
    memcpy(&narrow, &narrow_bits, sizeof narrow);
    return wide ? number : narrow;
}

static const Json *take_value(Reader *reader, int depth);

static const Json *take_members(Reader *reader, uint64_t type, int depth)
{
    Json *json = type == TYPE_DICTIONARY ? json_object(reader->arena) : json_array(reader->arena);
    for (uint64_t count = take_unsigned(reader, 4) & COUNT_MASK; count--;) {
        const char *key = type == TYPE_DICTIONARY ? json_text(take_value(reader, depth)) : NULL;
        const Json *value =
            type == TYPE_PACKED_STRING_ARRAY ? take_string(reader) : take_value(reader, depth);
        if (!value || reader->exhausted || (type == TYPE_DICTIONARY && !key))
            return NULL;
        json_put(reader->arena, json, key, value);
    }
    return json;
}

static const Json *take_value(Reader *reader, int depth)
{
    uint64_t header = take_unsigned(reader, 4);
    if (depth > JSON_MAX_DEPTH)
        return NULL;
    switch (header) {
    case TYPE_NIL:
        return json_null();
    case TYPE_BOOL:
        return json_bool(take_unsigned(reader, 4));
    case TYPE_INT:
        return json_integer(reader->arena, (int32_t)take_unsigned(reader, 4));
    case TYPE_INT | WIDE:
        return json_integer(reader->arena, (int64_t)take_unsigned(reader, 8));
    case TYPE_FLOAT:
    case TYPE_FLOAT | WIDE:
        return json_number(reader->arena, take_float(reader, header & WIDE));
    case TYPE_STRING:
    case TYPE_STRING_NAME:
        return take_string(reader);
    case TYPE_ARRAY | TYPED:
        take(reader, 4);
        return take_members(reader, TYPE_ARRAY, depth + 1);
    case TYPE_ARRAY:
    case TYPE_DICTIONARY:
    case TYPE_PACKED_STRING_ARRAY:
        return take_members(reader, header, depth + 1);
    default:
        return NULL;
    }
}

const Json *wire_decode(Arena *arena, Span bytes)
{
    Reader reader = {arena, bytes, false};
    const Json *json = take_value(&reader, 0);
    return reader.exhausted || reader.rest.length ? NULL : json;
}
