#include "live/summary.h"

#include <math.h>

static int compare_numbers(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static Summary summarise_numbers(Arena *arena, const Json *values)
{
    size_t count = values->members.count;
    double *sorted = ARENA_ARRAY(arena, double, count), sum = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = json_as_number(values->members.items[i].value);
        sum += sorted[i];
    }
    double first = sorted[0], last = sorted[count - 1];
    vec_sort(sorted, count, sizeof *sorted, compare_numbers);
    bool overflows = !isfinite(sum) || !isfinite(last - first);
    return (Summary){
        .kind = SUMMARY_KIND_NUMERIC,
        .has_count = true,
        .count = (int64_t)count,
        .has_min = true,
        .min = sorted[0],
        .has_max = true,
        .max = sorted[count - 1],
        .has_p50 = true,
        .p50 = sorted[(count * 50 + 99) / 100 - 1],
        .has_p95 = true,
        .p95 = sorted[(count * 95 + 99) / 100 - 1],
        .has_first = true,
        .first = first,
        .has_last = true,
        .last = last,
        .mean = json_number(arena, sum / (double)count),
        .delta = json_number(arena, last - first),
        .has_arithmetic_overflow = overflows,
        .arithmetic_overflow = overflows,
    };
}

/* The numbers at that place in Values that are all of the type, or NULL. */
static const Json *component_of(Arena *arena, const Json *values, const char *type, size_t index)
{
    Json *numbers = json_array(arena);
    VEC_EACH (member, &values->members) {
        const Json *parts = json_get(member->value, "value");
        if (!text_equal(json_text(json_get(member->value, "type")), type) ||
            !json_is(parts, JSON_ARRAY) || !json_is_numeric(parts->members.items[index].value))
            return NULL;
        json_push(arena, numbers, parts->members.items[index].value);
    }
    return numbers;
}

static bool summarise_components(Arena *arena, const Json *values, Summary *summary)
{
    const Json *first = values->members.items[0].value, *parts = json_get(first, "value");
    const char *type = json_text(json_get(first, "type"));
    bool is_colour = text_equal(type, "Color");
    if (!type || !json_is(parts, JSON_ARRAY) ||
        !(is_colour || text_starts_with(type, "Vector") || text_equal(type, "Quaternion")))
        return false;
    Json *components = json_object(arena);
    for (size_t i = 0; i < parts->members.count; i++) {
        const Json *numbers = component_of(arena, values, type, i);
        if (!numbers)
            return false;
        Summary part = summarise_numbers(arena, numbers);
        const char *name = span_copy(arena, (Span){&(is_colour ? "rgba" : "xyzw")[i], 1});
        json_put(arena, components, name, summary_encode(arena, &part));
    }
    *summary = (Summary){.kind = SUMMARY_KIND_COMPONENTS, .type = type, .components = components};
    return true;
}

Summary summary_of(Arena *arena, const Json *values)
{
    size_t numbers = 0, nulls = 0;
    VEC_EACH (member, &values->members) {
        numbers += json_is_numeric(member->value);
        nulls += member->value->kind == JSON_NULL;
    }
    Summary summary = {.kind = SUMMARY_KIND_UNAVAILABLE, .has_count = true};
    if (numbers == values->members.count)
        return summarise_numbers(arena, values);
    if (nulls == values->members.count || summarise_components(arena, values, &summary))
        return summary;
    summary.kind = SUMMARY_KIND_NON_NUMERIC;
    summary.has_changes = true;
    const char *previous = NULL;
    VEC_EACH (member, &values->members) {
        const char *text = json_serialise(arena, member->value);
        summary.changes += previous && !text_equal(text, previous);
        summary.count++;
        previous = text;
    }
    return summary;
}
