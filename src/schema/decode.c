#include "schema/decode.h"

#include <inttypes.h>
#include <math.h>

#include "base/map.h"
#include "base/suggest.h"
#include "base/utf8.h"

enum {
    LONGEST_QUOTE = 80,
};

#define fail(in, ...) ((in)->problem = text_format((in)->arena, __VA_ARGS__), false)

static bool fail_expecting(Decoder *in, const char *wanted, const Json *json)
{
    const char *given =
        json->kind == JSON_UNUSABLE ? json->string : json_serialise(in->arena, json);
    return fail(in, "expected %s, got %s", wanted,
                utf8_abbreviate(in->arena, given, LONGEST_QUOTE));
}

/* Where no string is wanted, a string may hold the JSON of what is. */
static const Json *unwrap(Decoder *in, const Json *json)
{
    if (!in->lenient || json->kind != JSON_STRING)
        return json;
    const Json *parsed = json_parse(in->arena, span_of(json->string), NULL);
    return parsed ? parsed : json;
}

bool decode_boolean(Decoder *in, const Json *json, bool *out)
{
    json = unwrap(in, json);
    if (json->kind != JSON_BOOL)
        return fail_expecting(in, "true or false", json);
    *out = json->boolean;
    return true;
}

bool decode_integer(Decoder *in, const Json *json, int64_t min, int64_t max, int64_t *out)
{
    json = unwrap(in, json);
    bool whole = json->kind == JSON_INTEGER;
    if (whole) {
        *out = json->integer;
    } else if (json->kind == JSON_NUMBER && fabs(json->number) < 0x1p63) {
        *out = (int64_t)json->number;
        whole = (double)*out == json->number;
    }
    if (whole && *out >= min && *out <= max)
        return true;
    Buffer wanted = {.arena = in->arena};
    buffer_add_text(&wanted, "a whole number");
    if (min != INT64_MIN)
        buffer_format(&wanted, " from %" PRId64, min);
    if (max != INT64_MAX)
        buffer_format(&wanted, " up to %" PRId64, max);
    return fail_expecting(in, buffer_text(&wanted), json);
}

bool decode_number(Decoder *in, const Json *json, double min, double max, double *out)
{
    json = unwrap(in, json);
    if (json_is_numeric(json)) {
        *out = json_as_number(json);
        if (*out >= min && *out <= max)
            return true;
    }
    Buffer wanted = {.arena = in->arena};
    buffer_add_text(&wanted, "a number");
    if (isfinite(min))
        buffer_format(&wanted, " from %.15g", min);
    if (isfinite(max))
        buffer_format(&wanted, " up to %.15g", max);
    return fail_expecting(in, buffer_text(&wanted), json);
}

bool decode_string(Decoder *in, const Json *json, StringRule rule, const char **out)
{
    if (json->kind != JSON_STRING)
        return fail_expecting(in, "a string", json);
    size_t length = rule.min_length || rule.max_length ? utf8_count(span_of(json->string)) : 0;
    if (length < rule.min_length)
        return fail(in, "expected at least %zu character%s, got %zu", rule.min_length,
                    rule.min_length == 1 ? "" : "s", length);
    if (rule.max_length && length > rule.max_length)
        return fail(in, "expected at most %zu characters, got %zu", rule.max_length, length);
    const char *wanted = rule.check ? rule.check(json->string) : NULL;
    if (wanted)
        return fail_expecting(in, wanted, json);
    *out = json->string;
    if (rule.path_kind)
        VEC_PUSH(in->arena, &in->paths, (PathArgument){out, rule.path_kind, rule.extensions});
    return true;
}

bool decode_enum(Decoder *in, const Json *json, const char *const *names, size_t count, int *out)
{
    for (size_t i = 0; i < count; i++) {
        if (text_equal(json_text(json), names[i])) {
            *out = (int)i;
            return true;
        }
    }
    StringList choices = string_list_of(names, count);
    const char *joined = string_list_join(in->arena, &choices, ", ");
    return fail_expecting(in, text_format(in->arena, "one of %s", joined), json);
}

bool decode_opaque(Decoder *in, const Json *json, const Json **out)
{
    *out = json;
    if (json->kind == JSON_UNUSABLE)
        return fail_expecting(in, "a value that Godot can hold", json);
    if (json->kind != JSON_ARRAY && json->kind != JSON_OBJECT)
        return true;
    for (size_t i = 0; i < json->members.count; i++) {
        const JsonMember *member = &json->members.items[i];
        const Json *ignored;
        if (!decode_opaque(in, member->value, &ignored))
            return member->key ? decode_failed_in_field(in, member->key)
                               : decode_failed_in_item(in, i);
    }
    return true;
}

bool decode_container(Decoder *in, const Json **json, JsonKind kind, size_t min, size_t max)
{
    *json = unwrap(in, *json);
    if ((*json)->kind != kind)
        return fail_expecting(in, kind == JSON_ARRAY ? "an array" : "an object", *json);
    size_t count = (*json)->members.count;
    if (count < min)
        return fail(in, "has %zu entries; give at least %zu", count, min);
    if (count > max)
        return fail(in, "has %zu entries; give at most %zu", count, max);
    return true;
}

bool decode_distinct(Decoder *in, const Json *array)
{
    Map seen = {0};
    VEC_EACH (member, &array->members) {
        if (!map_add(in->arena, &seen, member->value->string))
            return fail(in, "lists '%s' twice; give it once", member->value->string);
    }
    return true;
}

static StringList field_names(Decoder *in, const Shape *shape, uint64_t mask)
{
    StringList names = {0};
    for (size_t i = 0; i < shape->count; i++) {
        if (mask >> i & 1)
            VEC_PUSH(in->arena, &names, shape->rules[i].name);
    }
    return names;
}

static const char *field_list(Decoder *in, const Shape *shape, uint64_t mask)
{
    StringList names = field_names(in, shape, mask);
    return names.count ? string_list_join(in->arena, &names, ", ") : "none";
}

static const FieldRule *find_rule(const Decoder *in, const Shape *shape, const char *key)
{
    for (const FieldRule *rule = shape->rules; rule->name; rule++) {
        if (text_equal(key, rule->name) || (in->lenient && text_equal(key, rule->snake_name)))
            return rule;
    }
    return NULL;
}

static bool is_added_by_clients(const char *key)
{
    static const char *const keys[] = {"task_progress", "wait_for_previous", "sessionId",
                                       "session_id"};
    StringList known = string_list_of(keys, COUNT_OF(keys));
    return string_list_has(&known, key);
}

static bool stands_for_absent(const FieldRule *rule, const Json *value)
{
    if (value->kind == JSON_NULL)
        return !(rule->traits & (FIELD_NULLABLE | FIELD_OPAQUE));
    return !(rule->traits & (FIELD_REQUIRED | FIELD_TAKES_EMPTY)) &&
           text_equal(json_text(value), "");
}

static bool fail_unknown(Decoder *in, const Shape *shape, const char *key)
{
    StringList names = field_names(in, shape, UINT64_MAX);
    const char *known = text_format(in->arena, "known: %s", field_list(in, shape, UINT64_MAX));
    in->problem =
        text_format(in->arena, "unknown name; %s", suggest(in->arena, key, &names, known));
    return decode_failed_in_field(in, utf8_abbreviate(in->arena, key, LONGEST_QUOTE));
}

bool decode_fields(Decoder *in, const Json *json, const Shape *shape, const Json **fields)
{
    if (!decode_container(in, &json, JSON_OBJECT, 0, SIZE_MAX))
        return false;
    VEC_EACH (member, &json->members) {
        const FieldRule *rule = find_rule(in, shape, member->key);
        if (rule) {
            bool absent = in->lenient && stands_for_absent(rule, member->value);
            if (!absent)
                fields[rule - shape->rules] = member->value;
        } else if (shape->closed && !(in->lenient && is_added_by_clients(member->key))) {
            return fail_unknown(in, shape, member->key);
        }
    }
    for (size_t i = 0; i < shape->count; i++) {
        if (!fields[i] && shape->rules[i].traits & FIELD_REQUIRED) {
            in->problem = "missing; it is required";
            return decode_failed_in_field(in, shape->rules[i].name);
        }
    }
    return true;
}

bool decode_choice(Decoder *in, const Shape *shape, const Json **fields, uint64_t among,
                   bool required)
{
    size_t given = 0;
    for (size_t i = 0; i < shape->count; i++)
        given += (among >> i & 1) && fields[i];
    if (given == 1 || (given == 0 && !required))
        return true;
    return fail(in, "give %s one of %s", required ? "exactly" : "at most",
                field_list(in, shape, among));
}

bool decode_case(Decoder *in, const Shape *shape, const Json **fields, const char *tag,
                 uint64_t required, uint64_t foreign)
{
    for (size_t i = 0; i < shape->count; i++) {
        bool given = fields[i] && !(in->lenient && fields[i]->kind == JSON_NULL);
        if (given && foreign >> i & 1)
            in->problem = text_format(in->arena, "not a field of %s, which takes %s", tag,
                                      field_list(in, shape, ~foreign));
        else if (!fields[i] && required >> i & 1)
            in->problem = text_format(in->arena, "missing; %s needs it", tag);
        else
            continue;
        return decode_failed_in_field(in, shape->rules[i].name);
    }
    return true;
}

static bool prepend_step(Decoder *in, const char *step)
{
    const char *rest = in->location ? in->location : "";
    in->location = text_format(in->arena, "%s%s%s", step, *rest && *rest != '[' ? "." : "", rest);
    return false;
}

bool decode_failed_in_field(Decoder *in, const char *name)
{
    return prepend_step(in, name);
}

bool decode_failed_in_item(Decoder *in, size_t index)
{
    return prepend_step(in, text_format(in->arena, "[%zu]", index));
}

const char *decode_failure(const Decoder *in)
{
    return text_format(in->arena, "%s: %s", in->location ? in->location : "arguments", in->problem);
}
