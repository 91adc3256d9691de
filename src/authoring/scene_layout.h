/* Keeps a scene's sections in step with its tree: their order, parents, indexes and ids. */
#pragma once

#include "authoring/scene.h"

/* For a node that is in the tree already. A local one gets a unique_id, if the file uses them. */
Section *layout_add_section(SceneNode *node);
/* The node's section, which for a node of another scene may first have to be added. */
Section *layout_override(SceneNode *node);
/* Removes an override that no longer overrides anything. */
void layout_drop_empty_override(SceneNode *node);
/* The editor discards changes inside an instance unless it is marked as editable. */
void layout_make_editable(SceneNode *node);

/* Puts sections of the node's subtree, which are not in the document, where the tree has it. */
void layout_place(SceneNode *node, const Sections *sections);
/* Takes the subtree's sections out of the document, to be placed again. */
Sections layout_lift(SceneNode *node);
/* After the node was renamed or moved. */
void layout_update_paths(SceneNode *node);
/* After the parent's children have changed. */
void layout_update_indexes(SceneNode *parent);
/* One that no node of the file has. */
const char *layout_fresh_unique_id(const SceneNode *node);
/* Connections come after the nodes and before the editable marks, which are last. */
void layout_add_trailing(Scene *scene, Section *section);
