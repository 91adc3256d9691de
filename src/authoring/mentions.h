/* Looks for a node's name where an edit of its scene cannot rewrite it: in the scene's scripts and
 * animation files, and in the scenes that instance or inherit it. Each find becomes a warning. */
#pragma once

#include "authoring/scene.h"

/* Before the node is renamed, moved or removed. A unique name survives a move. */
void mentions_warn(SceneNode *node, bool keeps_name);
