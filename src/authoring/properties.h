/* The properties of a node or a resource, and the script that decides which there are. */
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
