/* Changes to the shape of a scene's tree. The three that make a node give NULL on failure. */
#pragma once

#include "authoring/scene.h"

/* `type` is a built-in class or one of the project's. */
SceneNode *structure_add(SceneNode *parent, const char *type, const char *name);
SceneNode *structure_instance(SceneNode *parent, const char *scene_path, const char *name);
SceneNode *structure_duplicate(SceneNode *node, const char *name);

bool structure_rename(SceneNode *node, const char *name);
bool structure_reparent(SceneNode *node, SceneNode *parent);
/* A negative index counts from the end. */
bool structure_move(SceneNode *node, int64_t index);
/* Without `force`, it is refused while anything that stays refers to what goes. */
bool structure_remove(SceneNode *node, bool force);

/* Gives a node or a resource the engine's class and the script that make up the named class. */
bool structure_resolve_class(ResourceFile *file, const char *name, const char *kind,
                             ResolveClassReply *class);
/* Fails unless Godot can load the scene. */
bool structure_set_instance(SceneNode *node, const char *scene_path);
