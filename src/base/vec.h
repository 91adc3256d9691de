/* Growable arrays in an arena. Zero-initialise to get an empty one. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "base/arena.h"

#define VEC(Type)        \
    struct {             \
        Type *items;     \
        size_t count;    \
        size_t capacity; \
    }

typedef VEC(const char *) StringList;

/* Returns the items, moved if that was needed to make room for one more. */
void *vec_make_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size);

#define VEC_MAKE_ROOM(arena, vec)                                                      \
    ((vec)->items = vec_make_room(arena, (vec)->items, (vec)->count, &(vec)->capacity, \
                                  sizeof(__typeof__(*(vec)->items))))

#define VEC_PUSH(arena, vec, ...)                         \
    do {                                                  \
        __typeof__(*(vec)->items) pushed = (__VA_ARGS__); \
        VEC_MAKE_ROOM(arena, vec);                        \
        (vec)->items[(vec)->count++] = pushed;            \
    } while (0)

/* Appends a zeroed item and gives its address, which is good until the next append. */
#define VEC_ADD(arena, vec)     \
    (VEC_MAKE_ROOM(arena, vec), \
     (__typeof__((vec)->items))memset(&(vec)->items[(vec)->count++], 0, sizeof(*(vec)->items)))

#define VEC_INSERT(arena, vec, index, ...)                                      \
    do {                                                                        \
        __typeof__(*(vec)->items) inserted = (__VA_ARGS__);                     \
        size_t inserted_at = (index);                                           \
        VEC_MAKE_ROOM(arena, vec);                                              \
        memmove(&(vec)->items[inserted_at + 1], &(vec)->items[inserted_at],     \
                ((vec)->count++ - inserted_at) * sizeof(__typeof__(inserted))); \
        (vec)->items[inserted_at] = inserted;                                   \
    } while (0)

#define VEC_REMOVE(vec, index)                                                      \
    do {                                                                            \
        size_t removed_at = (index);                                                \
        memmove(&(vec)->items[removed_at], &(vec)->items[removed_at + 1],           \
                (--(vec)->count - removed_at) * sizeof(__typeof__(*(vec)->items))); \
    } while (0)

/* `item` points at each element in turn. */
#define VEC_EACH(item, vec)                                \
    for (__typeof__((vec)->items[0]) *item = (vec)->items; \
         (item) && (item) < (vec)->items + (vec)->count; (item)++)

#define VEC_SORT(vec, compare) \
    vec_sort((vec)->items, (vec)->count, sizeof(__typeof__(*(vec)->items)), compare)

void vec_sort(void *items, size_t count, size_t item_size,
              int (*compare)(const void *, const void *));

bool string_list_has(const StringList *list, const char *text);
void string_list_sort(StringList *list);
const char *string_list_join(Arena *arena, const StringList *list, const char *separator);
/* Leaves out empty parts. */
StringList string_split(Arena *arena, const char *text, char separator);
/* A view of a fixed array. */
StringList string_list_of(const char *const *items, size_t count);
