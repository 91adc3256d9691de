/* Writes the worker's changes into a file's sections. */
#pragma once

#include "authoring/scene.h"

/* It lasts for one edit, during which the worker calls its new resources "new:0", "new:1"… */
typedef struct {
    ResourceFile *file;
    /* NULL for a resource. */
    SceneNode *node;
    Map new_ids;
} Splice;

bool splice_changes(Splice *splice, const SliceChanges *changes);
/* The section that holds the edited properties, or NULL if a node has none yet. */
Section *splice_target(const Splice *splice);
/* Where the script is or would go, which is after the properties of the engine's class. */
size_t splice_script_position(const Section *section);
/* Adds the key to the node's node_paths, or removes it: Godot reads those as nodes. */
void splice_mark_node_path(Document *document, Section *section, const char *key, bool holds_nodes);
