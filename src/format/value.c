#include "format/value.h"

#include <math.h>
#include <stdlib.h>

#include "base/base64.h"
#include "base/utf8.h"

enum {
    SCALAR_COST = 8,
    TAG_COST = 40,
    MOST_COMPONENTS = 4,
    /* However little is left to spend, this much of a string is shown. */
    SHORTEST_CUT = 200,
};

static const Json *convert(ValueReader *reader, const Literal *literal);

static void spend(ValueReader *reader, size_t bytes)
{
    reader->budget -= MIN_OF(bytes, reader->budget);
}

static Json *tagged(ValueReader *reader, const char *type)
{
    Json *json = json_object(reader->arena);
    json_put(reader->arena, json, "type", json_string(reader->arena, type));
    spend(reader, TAG_COST);
    return json;
}

static const Json *marked(ValueReader *reader, const char *type, const char *mark)
{
    Json *json = tagged(reader, type);
    json_put(reader->arena, json, mark, json_bool(true));
    return json;
}

static const Json *holding(ValueReader *reader, const char *type, const char *key,
                           const Json *content, bool truncated)
{
    Json *json = tagged(reader, type);
    json_put(reader->arena, json, key, content);
    json_put(reader->arena, json, "truncated", json_bool(truncated));
    return json;
}

Json *value_resource(Arena *arena, const char *class_name, const char *path)
{
    Json *json = json_object(arena);
    json_put(arena, json, "type", json_string(arena, "Resource"));
    json_put(arena, json, "class", json_string(arena, class_name ? class_name : "Resource"));
    json_put(arena, json, "path", json_string(arena, path ? path : ""));
    return json;
}

static const Json *convert_text(ValueReader *reader, const char *type, const char *text)
{
    Span whole = span_of(text), shown = whole;
    if (utf8_count(whole) > VALUE_MAX_CHARACTERS || whole.length > reader->budget) {
        size_t room = MAX_OF(reader->budget, (size_t)SHORTEST_CUT);
        shown = utf8_prefix(whole, MIN_OF(room, (size_t)VALUE_MAX_CHARACTERS));
    }
    spend(reader, shown.length);
    bool cut = shown.length < whole.length;
    const Json *string = json_string(reader->arena, cut ? span_copy(reader->arena, shown) : text);
    return cut || text_equal(type, "NodePath") ? holding(reader, type, "value", string, cut)
                                               : string;
}

static const Json *convert_float(ValueReader *reader, double number)
{
    if (isfinite(number))
        return json_number(reader->arena, number);
    const char *name = isnan(number) ? "nan" : number > 0 ? "inf" : "-inf";
    return holding(reader, "float", "value", json_string(reader->arena, name), false);
}

static const Json *convert_components(ValueReader *reader, const char *type, const Literal *items,
                                      size_t count)
{
    Json *components = json_array(reader->arena), *json = tagged(reader, type);
    for (size_t i = 0; i < count; i++)
        json_push(reader->arena, components, convert(reader, &items[i]));
    json_put(reader->arena, json, "value", components);
    return json;
}

static const Json *convert_hex_color(ValueReader *reader, const char *digits)
{
    size_t length = strlen(digits), width = length > 4 ? 2 : 1;
    Literal channels[MOST_COMPONENTS];
    for (size_t i = 0; i < MOST_COMPONENTS; i++) {
        channels[i] = (Literal){.kind = LITERAL_FLOAT, .number = 1};
        if ((i + 1) * width <= length)
            channels[i].number =
                (hex_digit(digits[i * width]) * 16 + hex_digit(digits[(i + 1) * width - 1])) /
                255.0;
    }
    return convert_components(reader, "Color", channels, MOST_COMPONENTS);
}

static bool has_room(const ValueReader *reader, const Json *list)
{
    return reader->budget && list->members.count < VALUE_MAX_ITEMS;
}

/* With an element type, each `stride` numbers make one element. */
static const Json *convert_list(ValueReader *reader, const char *type, const Literal *list,
                                const char *element_type, size_t stride)
{
    Json *elements = json_array(reader->arena);
    size_t i = 0;
    for (; i + stride <= list->items.count && has_room(reader, elements); i += stride) {
        const Literal *item = &list->items.items[i];
        json_push(reader->arena, elements,
                  element_type ? convert_components(reader, element_type, item, stride)
                               : convert(reader, item));
    }
    return holding(reader, type, "value", elements, i < list->items.count + list->omitted);
}

static const Json *convert_base64(ValueReader *reader, const char *text)
{
    Span whole = span_of(text), bytes = {0};
    base64_decode(reader->arena, utf8_prefix(whole, (size_t)VALUE_MAX_ITEMS * 2), &bytes);
    Literal list = {0};
    for (size_t i = 0; i < bytes.length; i++) {
        Literal byte = {.kind = LITERAL_INT, .integer = (unsigned char)bytes.data[i]};
        VEC_PUSH(reader->arena, &list.items, byte);
    }
    return convert_list(reader, "PackedByteArray", &list, NULL, 1);
}

static const Json *convert_dictionary(ValueReader *reader, const Literal *dictionary)
{
    Json *entries = json_array(reader->arena);
    size_t i = 0;
    for (; i + 1 < dictionary->items.count && has_room(reader, entries); i += 2) {
        Json *entry = json_object(reader->arena);
        json_put(reader->arena, entry, "key", convert(reader, &dictionary->items.items[i]));
        json_put(reader->arena, entry, "value", convert(reader, &dictionary->items.items[i + 1]));
        json_push(reader->arena, entries, entry);
    }
    bool truncated = i < dictionary->items.count + dictionary->omitted;
    return holding(reader, "Dictionary", "entries", entries, truncated);
}

static const char *argument(const Literal *call, size_t index)
{
    const char *string = index < call->items.count ? call->items.items[index].string : NULL;
    return string ? string : "";
}

/* Loaded(class, path[, properties]) is how our GDScript spells a resource in memory. */
static const Json *convert_loaded(ValueReader *reader, const Literal *call)
{
    Json *json = value_resource(reader->arena, argument(call, 0), argument(call, 1));
    spend(reader, TAG_COST + strlen(argument(call, 1)));
    if (call->items.count < 3)
        return json;
    const Literal *stored = &call->items.items[2];
    Json *properties = json_object(reader->arena);
    size_t i = 0;
    for (; i + 1 < stored->items.count && has_room(reader, properties); i += 2)
        json_put(reader->arena, properties, argument(stored, i),
                 convert(reader, &stored->items.items[i + 1]));
    json_put(reader->arena, json, "properties", properties);
    if (i < stored->items.count + stored->omitted)
        json_put(reader->arena, json, "truncated", json_bool(true));
    return json;
}

static const Json *convert_packed(ValueReader *reader, const Literal *call)
{
    static const struct {
        const char *array, *element;
        size_t stride;
    } layouts[] = {
        {"PackedVector2Array", "Vector2", 2},
        {"PackedVector3Array", "Vector3", 3},
        {"PackedVector4Array", "Vector4", 4},
        {"PackedColorArray", "Color", 4},
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (text_equal(call->string, layouts[i].array))
            return convert_list(reader, call->string, call, layouts[i].element, layouts[i].stride);
    }
    if (text_equal(call->string, "PackedByteArray") && call->items.count == 1 &&
        call->items.items[0].kind == LITERAL_STRING)
        return convert_base64(reader, argument(call, 0));
    return convert_list(reader, call->string, call, NULL, 1);
}

static const Json *convert_call(ValueReader *reader, const Literal *call)
{
    const char *name = call->string;
    if (text_equal(name, "NodePath"))
        return convert_text(reader, name, argument(call, 0));
    if (text_starts_with(name, "Packed"))
        return convert_packed(reader, call);
    if (text_equal(name, "Loaded"))
        return convert_loaded(reader, call);
    if (text_equal(name, "Resource"))
        return value_resource(reader->arena, NULL, argument(call, call->items.count - 1));
    if (text_ends_with(name, "Resource") && reader->resolve) {
        spend(reader, (size_t)2 * TAG_COST);
        return reader->resolve(reader, call);
    }
    if (text_equal(name, "Truncated"))
        return marked(reader, argument(call, 0), "truncated");
    if (text_equal(name, "Object"))
        return tagged(reader, name);
    if (text_equal(name, "Node")) {
        Json *node = tagged(reader, name);
        json_put(reader->arena, node, "path", json_string(reader->arena, argument(call, 0)));
        return node;
    }
    if (call->items.count < 2)
        return marked(reader, name, "unsupported");
    return convert_components(reader, name, call->items.items, call->items.count);
}

static const Json *convert_compound(ValueReader *reader, const Literal *literal)
{
    const char *type = literal_type_name(literal);
    if (reader->depth >= VALUE_MAX_DEPTH)
        return marked(reader, type, "truncated");
    reader->depth++;
    const Json *json = literal->kind == LITERAL_CALL ? convert_call(reader, literal)
                       : literal->kind == LITERAL_ARRAY
                           ? convert_list(reader, type, literal, NULL, 1)
                           : convert_dictionary(reader, literal);
    reader->depth--;
    return json;
}

static const Json *convert(ValueReader *reader, const Literal *literal)
{
    spend(reader, SCALAR_COST);
    switch (literal->kind) {
    case LITERAL_NULL:
        return json_null();
    case LITERAL_BOOL:
        return json_bool(literal->integer);
    case LITERAL_INT:
        return json_integer(reader->arena, literal->integer);
    case LITERAL_FLOAT:
        return convert_float(reader, literal->number);
    case LITERAL_STRING:
    case LITERAL_STRING_NAME:
    case LITERAL_WORD:
        return convert_text(reader, literal_type_name(literal), literal->string);
    case LITERAL_HEX_COLOR:
        return convert_hex_color(reader, literal->string + 1);
    default:
        return convert_compound(reader, literal);
    }
}

const Json *value_read(ValueReader *reader, Span literal)
{
    size_t most_items = (size_t)VALUE_MAX_ITEMS * MOST_COMPONENTS;
    const Literal *parsed = literal_parse(reader->arena, literal, most_items);
    return parsed ? convert(reader, parsed) : marked(reader, "Variant", "unsupported");
}
