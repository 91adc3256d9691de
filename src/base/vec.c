#include "base/vec.h"

#include <stdlib.h>

#include "base/text.h"

void *vec_make_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = MAX_OF(count * 2, (size_t)4);
    void *moved = arena_alloc_uninitialised(arena, *capacity * item_size);
    if (count)
        memcpy(moved, items, count * item_size);
    return moved;
}

void vec_sort(void *items, size_t count, size_t item_size,
              int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, compare);
}

bool string_list_has(const StringList *list, const char *text)
{
    VEC_EACH (item, list) {
        if (text_equal(*item, text))
            return true;
    }
    return false;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void string_list_sort(StringList *list)
{
    VEC_SORT(list, compare_strings);
}

const char *string_list_join(Arena *arena, const StringList *list, const char *separator)
{
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < list->count; i++) {
        if (i)
            buffer_add_text(&out, separator);
        buffer_add_text(&out, list->items[i]);
    }
    return buffer_text(&out);
}

StringList string_split(Arena *arena, const char *text, char separator)
{
    StringList parts = {0};
    for (Span rest = span_of(text); rest.length;) {
        Span part = span_take_until(&rest, separator);
        if (part.length)
            VEC_PUSH(arena, &parts, span_copy(arena, part));
    }
    return parts;
}

StringList string_list_of(const char *const *items, size_t count)
{
    return (StringList){.items = (const char **)items, .count = count};
}
