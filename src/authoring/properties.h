/* Sets properties on a node or a resource. The worker runs the real setters on a slice and tells
 * which stored properties changed; those lines are spliced in; the worker loads the result. */
#pragma once

#include "authoring/scene.h"

/* `node` is NULL for a resource file's own properties. `properties` is a JSON object. */
bool properties_set(ResourceFile *file, SceneNode *node, const Json *properties);
/* Back to what the node would have without this file's say. */
bool properties_reset(SceneNode *node, const StringList *names);
/* A NULL path takes the script off. */
bool properties_set_script(ResourceFile *file, SceneNode *node, const char *script_path);
/* A JSON object with one member. */
const Json *properties_one(Arena *arena, const char *key, const Json *value);
