/* A node whose script or class did not load seems to lack what they declare. */
#pragma once

#include "authoring/scene.h"

/* After a failure to find a property, signal or method: puts the real cause in its place, if it is
 * that. `node` is NULL for a resource. Always false. */
bool blame_missing_member(ResourceFile *file, SceneNode *node);
