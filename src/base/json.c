#include "base/json.h"

const Json *json_null(void)
{
    static const Json null = {.kind = JSON_NULL};
    return &null;
}

const Json *json_bool(bool value)
{
    static const Json values[] = {{.kind = JSON_BOOL}, {.kind = JSON_BOOL, .boolean = true}};
    return &values[value];
}

static Json *make(Arena *arena, Json value)
{
    Json *json = arena_alloc_uninitialised(arena, sizeof *json);
    *json = value;
    return json;
}

const Json *json_integer(Arena *arena, int64_t value)
{
    return make(arena, (Json){.kind = JSON_INTEGER, .integer = value});
}

const Json *json_number(Arena *arena, double value)
{
    return make(arena, (Json){.kind = JSON_NUMBER, .number = value});
}

const Json *json_string(Arena *arena, const char *text)
{
    return text ? make(arena, (Json){.kind = JSON_STRING, .string = text}) : json_null();
}

const Json *json_raw(Arena *arena, const char *serialised)
{
    return make(arena, (Json){.kind = JSON_RAW, .string = serialised});
}

const Json *json_strings(Arena *arena, const StringList *list)
{
    Json *array = json_array(arena);
    VEC_EACH (item, list)
        json_push(arena, array, json_string(arena, *item));
    return array;
}

Json *json_array(Arena *arena)
{
    return make(arena, (Json){.kind = JSON_ARRAY, .members = {0}});
}

Json *json_object(Arena *arena)
{
    return make(arena, (Json){.kind = JSON_OBJECT, .members = {0}});
}

void json_push(Arena *arena, Json *array, const Json *value)
{
    json_put(arena, array, NULL, value);
}

void json_put(Arena *arena, Json *object, const char *key, const Json *value)
{
    VEC_PUSH(arena, &object->members, (JsonMember){key, value});
}

bool json_is(const Json *json, JsonKind kind)
{
    return json && json->kind == kind;
}

const Json *json_get(const Json *object, const char *key)
{
    if (!json_is(object, JSON_OBJECT))
        return NULL;
    for (size_t i = object->members.count; i--;) {
        if (text_equal(object->members.items[i].key, key))
            return object->members.items[i].value;
    }
    return NULL;
}

const char *json_text(const Json *json)
{
    return json_is(json, JSON_STRING) ? json->string : NULL;
}

bool json_is_numeric(const Json *json)
{
    return json_is(json, JSON_INTEGER) || json_is(json, JSON_NUMBER);
}

double json_as_number(const Json *json)
{
    return json->kind == JSON_INTEGER ? (double)json->integer : json->number;
}
