/* How TileMapLayer, TileMap and GridMap store their cells in a scene. */
#pragma once

#include "authoring/scene.h"
#include "content/cells.h"

typedef enum {
    MAP_LAYER,
    /* The older TileMap, which is only read. */
    MAP_LAYERED,
    MAP_GRID,
} MapKind;

/* Fails for a node that is none of them. */
bool map_kind_of(SceneNode *node, MapKind *kind);
/* The property that holds the cells. Not for MAP_LAYERED. */
const char *map_key(MapKind kind);

/* What the node stores, or has from another scene. A TileMap's layers come back as z. */
bool cells_read(SceneNode *node, MapKind kind, Cells *cells);
/* False if the literal is not in that kind's form. */
bool cells_decode(Span literal, MapKind kind, Cells *cells);
Span cells_encode(Arena *arena, const Cells *cells, MapKind kind);
/* Replaces what the node stores. */
void cells_write(SceneNode *node, MapKind kind, const Cells *cells);
