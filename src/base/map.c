#include "base/map.h"

static MapSlot *slot_for(const Map *map, Span key, uint64_t hash)
{
    for (size_t i = (size_t)(hash ^ hash >> 32);; i++) {
        MapSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key.data || (slot->hash == hash && span_equal(slot->key, key)))
            return slot;
    }
}

static void grow(Arena *arena, Map *map)
{
    Map old = *map;
    map->capacity = MAX_OF(old.capacity * 4, (size_t)16);
    map->slots = ARENA_ARRAY(arena, MapSlot, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].key.data)
            *slot_for(map, old.slots[i].key, old.slots[i].hash) = old.slots[i];
    }
}

void *map_find(const Map *map, Span key)
{
    return map->count ? slot_for(map, key, span_fingerprint(key))->value : NULL;
}

void map_store(Arena *arena, Map *map, Span key, const void *value)
{
    if (map->count * 4 >= map->capacity * 3)
        grow(arena, map);
    uint64_t hash = span_fingerprint(key);
    MapSlot *slot = slot_for(map, key, hash);
    map->count += !slot->key.data;
    *slot = (MapSlot){key, hash, (void *)value};
}

bool map_add(Arena *arena, Map *map, const char *key)
{
    if (map_get(map, key))
        return false;
    map_put(arena, map, key, key);
    return true;
}
