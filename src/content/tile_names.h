/* What a TileSet or a MeshLibrary calls the tiles of a legend, read from its text. */
#pragma once

#include "content/cell_storage.h"

/* Names are a help and no more, so those that cannot be read are left out. */
void name_tiles(SceneNode *node, MapKind kind, GetTilesResult *result);
