#include "format/constructors.h"

enum {
    ANY_COUNT = -1,
};

/* With the names from Godot 3 that it still reads. */
static const struct {
    const char *names;
    int count;
} constructors[] = {
    {"NodePath", 1},
    {"Vector2 Vector2i", 2},
    {"Vector3 Vector3i", 3},
    {"Vector4 Vector4i Rect2 Rect2i Plane Quaternion Quat Color", 4},
    {"Transform2D Matrix32 AABB Rect3", 6},
    {"Basis Matrix3", 9},
    {"Transform3D Transform", 12},
    {"Projection", 16},
    {"Object Resource ExtResource SubResource RID Signal Callable", ANY_COUNT},
};

static bool is_valid(const Literal *call)
{
    for (size_t i = 0; i < COUNT_OF(constructors); i++) {
        for (Span rest = span_of(constructors[i].names); rest.length;) {
            if (span_is(span_take_until(&rest, ' '), call->string))
                return constructors[i].count == ANY_COUNT ||
                       (size_t)constructors[i].count == call->items.count;
        }
    }
    return text_ends_with(call->string, "Array");
}

const Literal *constructors_find_invalid(const Literal *literal)
{
    if (literal->kind == LITERAL_CALL && !is_valid(literal))
        return literal;
    VEC_EACH (item, &literal->items) {
        const Literal *invalid = constructors_find_invalid(item);
        if (invalid)
            return invalid;
    }
    return NULL;
}
