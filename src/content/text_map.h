/* Tiles as the tools spell them: brushes, and rows of characters with a legend. */
#pragma once

#include "content/cell_storage.h"

/* `id` is that of the brush's source or item. */
Tile tile_for_brush(const Brush *brush, int64_t id);
/* Fills in all but the hash, with as much of the region as a result can hold. */
bool text_map_draw(Call *call, const Cells *cells, MapKind kind, const GetTilesArgs *args,
                   GetTilesResult *result);
