#include "mcp/fit.h"

#include "base/utf8.h"

enum {
    /* For the marks that are added afterwards. */
    RESERVED_BYTES = 200,
    SHORTEST_STRING = 64,
    MOST_ROUNDS = 200,
};

static JsonMember *largest_member(Json *container, size_t *size)
{
    JsonMember *largest = NULL;
    *size = 0;
    VEC_EACH (member, &container->members) {
        size_t member_size = json_size(member->value);
        if (member_size > *size) {
            largest = member;
            *size = member_size;
        }
    }
    return largest;
}

static void set_truncated(Arena *arena, Json *object, bool even_if_absent)
{
    VEC_EACH (member, &object->members) {
        if (text_equal(member->key, "truncated")) {
            member->value = json_bool(true);
            return;
        }
    }
    if (even_if_absent)
        json_put(arena, object, "truncated", json_bool(true));
}

/* Takes off about `excess` bytes, but at most half, so that the other large parts share the cut. */
static void shorten(Arena *arena, Json *json, size_t size, size_t excess)
{
    excess = MIN_OF(excess, size / 2);
    if (json->kind == JSON_STRING) {
        size_t length = strlen(json->string), kept = length - length * excess / size;
        json->string =
            utf8_abbreviate(arena, json->string, MAX_OF(kept, (size_t)SHORTEST_STRING) - 4);
        return;
    }
    if (json->kind != JSON_ARRAY && json->kind != JSON_OBJECT)
        return;
    size_t largest_size;
    JsonMember *largest = largest_member(json, &largest_size);
    if (largest && (json->kind == JSON_OBJECT || largest_size > size / 2)) {
        /* Values can be shared, so the one that is cut is a copy. */
        Json *copy = ARENA_NEW(arena, Json);
        *copy = *largest->value;
        largest->value = copy;
        shorten(arena, copy, largest_size, excess);
        set_truncated(arena, json, false);
        return;
    }
    for (size_t removed = 0; removed < excess && json->members.count;)
        removed += json_size(json->members.items[--json->members.count].value) + 1;
}

void fit_result(Arena *arena, Json *result, size_t most_bytes)
{
    size_t size = json_size(result);
    if (size <= most_bytes)
        return;
    size_t target = most_bytes - RESERVED_BYTES;
    for (int round = 0; size > target && round < MOST_ROUNDS; round++) {
        shorten(arena, result, size, size - target);
        size = json_size(result);
    }
    set_truncated(arena, result, true);
    json_put(
        arena, result, "truncationNote",
        json_string(
            arena,
            "The largest lists were cut to keep the result under 40 KB; ask for less at a time."));
}
