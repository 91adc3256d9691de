#include "content/cells.h"

static uint64_t key_of(Place place)
{
    return tile_of((uint16_t)place.x, (uint16_t)place.y, (uint16_t)place.z, 0);
}

/* The slot of the place, or the free one where it would go. */
static uint32_t *find(const Cells *cells, Place place)
{
    /* Eight neighbours in a row share a cache line, and the runs are scattered. */
    uint64_t key = key_of(place), mixed = (key >> 3) * UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ mixed >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    for (size_t i = (size_t)(mixed >> 32 << 3 | (key & 7));; i += 9) {
        uint32_t *slot = &cells->slots[i & (cells->slot_count - 1)];
        if (!*slot || key_of(cells->list.items[*slot - 1].place) == key)
            return slot;
    }
}

void cells_reserve(Cells *cells, size_t more)
{
    size_t wanted = cells->list.count + more;
    if (wanted <= cells->list.capacity)
        return;
    size_t capacity = 8;
    while (capacity < wanted)
        capacity *= 2;
    Cell *items = arena_alloc_uninitialised(cells->arena, capacity * sizeof *items);
    if (cells->list.count)
        memcpy(items, cells->list.items, cells->list.count * sizeof *items);
    cells->list.items = items;
    cells->list.capacity = capacity;
    cells->slot_count = 2 * capacity;
    cells->slots = ARENA_ARRAY(cells->arena, uint32_t, cells->slot_count);
    for (size_t i = 0; i < cells->list.count; i++)
        *find(cells, items[i].place) = (uint32_t)i + 1;
}

Tile cells_get(const Cells *cells, Place place)
{
    uint32_t index = cells->slots ? *find(cells, place) : 0;
    return index ? cells->list.items[index - 1].tile : NO_TILE;
}

void cells_set(Cells *cells, Place place, Tile tile)
{
    cells_reserve(cells, 1);
    uint32_t *slot = find(cells, place);
    if (!*slot) {
        if (tile == NO_TILE)
            return;
        cells->list.items[cells->list.count++] = (Cell){NO_TILE, place};
        *slot = (uint32_t)cells->list.count;
    }
    Cell *cell = &cells->list.items[*slot - 1];
    cells->occupied -= cell->tile != NO_TILE;
    cells->occupied += tile != NO_TILE;
    cell->tile = tile;
}
