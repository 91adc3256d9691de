/* The paths by which a scene's text refers to its own nodes: in properties, in animation tracks
 * and other embedded resources, in connections and in editable marks. They are gathered before the
 * tree changes, and rewritten afterwards to reach the same nodes. */
#pragma once

#include "authoring/scene.h"

typedef struct {
    /* Where it is written. The text is empty for a default that has no line. */
    Section *section;
    const char *key;
    bool in_header;
    Span text;

    /* The node that it is a part of, which for a connection is the sender. */
    SceneNode *holder;
    /* The path leads from the base to the target, and then on to whatever `rest` names. */
    const char *path;
    SceneNode *base;
    SceneNode *target;
    const char *rest;
} Link;

typedef VEC(Link) Links;

Links links_gather(Scene *scene);
/* Makes each link lead to its target again. Those that still do are left as they are written. */
void links_rewrite(Scene *scene, const Links *links);
/* "'Player' (target)" */
const char *link_describe(const Link *link);
/* Empties a link, or removes the connection, track or replicated property that it is the path of.
 */
void links_cut(Scene *scene, const Links *links);
