/* Paints cells. The engine says what each brush means and joins terrains; the rest is done here,
 * so that the engine never loads more of a map than is near the change. */
#pragma once

#include "content/cell_storage.h"

/* Changes the node's text, and fills in the counts. */
bool paint(SceneNode *node, MapKind kind, const SetTilesArgs *args, SetTilesResult *result);
