/* A scene's groups and signal connections. */
#pragma once

#include "authoring/scene.h"

/* Those that the node has in this file, and with `inherited` those from other scenes too. */
StringList wiring_groups(SceneNode *node, bool inherited);
void wiring_add_group(SceneNode *node, const char *group);
bool wiring_remove_group(SceneNode *node, const char *group);

bool wiring_connect(SceneNode *sender, const char *signal, SceneNode *receiver, const char *method);
bool wiring_disconnect(SceneNode *sender, const char *signal, SceneNode *receiver,
                       const char *method);
