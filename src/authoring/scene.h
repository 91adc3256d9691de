/* A scene file as a tree of nodes. What its instances and its base scene bring along is read from
 * their own files, and only where it is asked for. */
#pragma once

#include "authoring/resource_file.h"

enum {
    SCENE_MAX_DEPTH = 1024,
};

typedef struct Scene Scene;
typedef struct SceneNode SceneNode;
typedef VEC(SceneNode *) SceneNodes;

struct SceneNode {
    const char *name;
    SceneNode *parent;
    SceneNodes children;
    Scene *scene;
    /* NULL for a node of another scene that this file does not mention. */
    Section *section;
    /* This file creates it, by its type or as an instance. The root always counts. */
    bool local;
    bool is_instance;

    /* Set by scene_expand. The source is the same node in the scene that it comes from. */
    bool expanded;
    SceneNode *source;
    /* Why that scene cannot be read. */
    const char *problem;

    Map by_name;
    /* While a subtree is being duplicated. */
    SceneNode *copy;
};

struct Scene {
    Call *call;
    ResourceFile *file;
    SceneNode *root;
    /* The scenes read so far by path, shared among them. */
    Map *library;
    /* The scene that first needed this one. */
    const Scene *user;
    Map unique_ids;
};

/* NULL on failure. */
Scene *scene_open(Call *call, const char *path);
Scene *scene_from_file(ResourceFile *file);

/* Takes ".", "A/B", "root/A/B" and "%Name". NULL with an error that suggests the nearest paths. */
SceneNode *scene_find(Scene *scene, const char *path);
/* The same from any node, with ".." allowed, and without an error. */
SceneNode *scene_resolve(SceneNode *from, const char *path);
/* Among the children known so far. */
SceneNode *scene_known_child(SceneNode *parent, Span name);
/* Brings in the children that the node has from another scene. */
void scene_expand(SceneNode *node);
/* False for one that the file mentions but that no scene creates any more. */
bool scene_node_exists(SceneNode *node);

const char *scene_path(const SceneNode *node);
const char *scene_relative_path(const SceneNode *from, const SceneNode *to);
bool scene_is_within(const SceneNode *node, const SceneNode *ancestor);
size_t scene_depth(const SceneNode *node);
size_t scene_child_index(const SceneNode *node);
/* The node and all below it that are known so far, parents first. */
SceneNodes scene_subtree(SceneNode *node);

/* NULL unless it is an instance, or the root of an inherited scene. */
const char *scene_instance_path(const SceneNode *node);
/* The same node in the scene that it comes from, or NULL. */
SceneNode *scene_source(SceneNode *node);
/* These look through the scenes that the node comes from. */
const char *scene_node_type(SceneNode *node);
/* The node of that chain whose section sets the property, or NULL. */
SceneNode *scene_property_holder(SceneNode *node, const char *key);
bool scene_is_unique(const SceneNode *node);
/* Another node that has that unique name, or NULL. */
SceneNode *scene_unique_rival(const SceneNode *node, const char *name);

/* These change the tree alone. scene_layout.h brings the text into line. */
SceneNode *scene_new_node(Scene *scene, const char *name);
void scene_attach(SceneNode *parent, SceneNode *child, size_t index);
void scene_detach(SceneNode *node);
