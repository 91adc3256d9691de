/* A hash table from strings to pointers, in an arena. Zero-initialise to get an empty one. */
#pragma once

#include "base/text.h"

typedef struct {
    Span key;
    uint64_t hash;
    void *value;
} MapSlot;

typedef struct {
    MapSlot *slots;
    size_t count;
    size_t capacity;
} Map;

/* NULL when absent. */
void *map_find(const Map *map, Span key);
/* The key is not copied. A NULL value makes it absent. */
void map_store(Arena *arena, Map *map, Span key, const void *value);

static inline void *map_get(const Map *map, const char *key)
{
    return map_find(map, span_of(key));
}

static inline void map_put(Arena *arena, Map *map, const char *key, const void *value)
{
    map_store(arena, map, span_of(key), value);
}

/* Uses the map as a set. False if the key was in it already. */
bool map_add(Arena *arena, Map *map, const char *key);
