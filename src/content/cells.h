/* The cells of a tile layer or a GridMap, in the order in which they are stored. */
#pragma once

#include "base/text.h"
#include "base/vec.h"

typedef struct {
    int16_t x, y, z;
} Place;

/* As it is stored. In a layer: 16 bits each of source, atlas x, atlas y and alternative. In a
 * GridMap: 16 bits of item, then 5 of orientation. */
typedef uint64_t Tile;

#define NO_TILE UINT64_MAX

enum {
    /* The top bits of an alternative. */
    TILE_FLIP_H = 1 << 12,
    TILE_FLIP_V = 1 << 13,
    TILE_TRANSPOSE = 1 << 14,
    TILE_ORIENTATIONS = 24,
};

typedef struct {
    Tile tile;
    Place place;
} Cell;

/* Start with {.arena = arena}. An erased cell stays in the list, with NO_TILE. */
typedef struct {
    Arena *arena;
    VEC(Cell) list;
    size_t occupied;
    /* Open addressing: each slot is an index in the list, plus one. */
    uint32_t *slots;
    size_t slot_count;
} Cells;

/* Saves growing by steps, when it is known how many more there may be. */
void cells_reserve(Cells *cells, size_t more);
Tile cells_get(const Cells *cells, Place place);
void cells_set(Cells *cells, Place place, Tile tile);

static inline Tile tile_of(int64_t first, int64_t second, int64_t third, int64_t fourth)
{
    return (Tile)first | (Tile)second << 16 | (Tile)third << 32 | (Tile)fourth << 48;
}

/* The reverse, for an index of 0 to 3. */
static inline int tile_part(Tile tile, int index)
{
    return (int)(tile >> 16 * index & UINT16_MAX);
}
