/* Finds the clips in scenes and resources, and shows them in the form that set_animation takes. */
#pragma once

#include "authoring/scene.h"

/* Zero-initialise it, and use it for one call. */
typedef struct {
    /* The one clip to show, or NULL for all. */
    const char *only;
    /* What the last list takes as JSON. */
    size_t bytes;
    /* The libraries and the like that have been opened, by path. */
    Map files;
} ClipReader;

/* With `inherited`, also the clips that it has from other scenes. */
ShownClipList clips_of_node(ClipReader *reader, SceneNode *node, bool inherited);
ShownClipList clips_of_resource(ClipReader *reader, ResourceFile *file);

/* Whether resources of that class hold clips. */
bool clips_are_in(const char *class_name);
/* Whether the property's value would only repeat the clips. */
bool clips_are_under(Span key);
