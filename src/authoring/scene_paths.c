/* Finding nodes, naming them, and reading what they are. */
#include "authoring/scene.h"
#include "base/suggest.h"

enum {
    MOST_SUGGESTED_FROM = 50000,
};

bool scene_is_unique(const SceneNode *node)
{
    return span_is(section_property(node->section, "unique_name_in_owner"), "true");
}

static SceneNode *find_known_unique(Scene *scene, Span name, const SceneNode *other_than)
{
    VEC_EACH (section, &scene->file->document->sections) {
        SceneNode *node = span_is((*section)->tag, "node") ? (*section)->owner : NULL;
        if (node && node != other_than && span_is(name, node->name) && scene_is_unique(node))
            return node;
    }
    return NULL;
}

/* The node with that unique name among those that this file mentions. */
static SceneNode *scene_known_unique(Scene *scene, Span name)
{
    return find_known_unique(scene, name, NULL);
}

/* An instance's unique names are its own, but those of a base scene are inherited. */
static SceneNode *find_unique(SceneNode *owner, Span name)
{
    SceneNode *node = owner->parent ? NULL : scene_known_unique(owner->scene, name);
    if (node)
        return node;
    SceneNode *original = scene_source(owner) ? find_unique(owner->source, name) : NULL;
    return original ? scene_resolve(owner, scene_relative_path(owner->source, original)) : NULL;
}

SceneNode *scene_unique_rival(const SceneNode *node, const char *name)
{
    SceneNode *root = node->scene->root,
              *rival = find_known_unique(node->scene, span_of(name), node);
    if (!rival && scene_source(root))
        rival = find_unique(root->source, span_of(name));
    return rival == node->source ? NULL : rival;
}

static SceneNode *step(SceneNode *node, Span name)
{
    if (!name.length || span_is(name, "."))
        return node;
    if (span_is(name, ".."))
        return node->parent;
    if (name.data[0] == '%') {
        SceneNode *inner = node->is_instance ? find_unique(node, span_from(name, 1)) : NULL;
        return inner ? inner : find_unique(node->scene->root, span_from(name, 1));
    }
    SceneNode *child = scene_known_child(node, name);
    if (child && child->local)
        return child;
    scene_expand(node);
    child = scene_known_child(node, name);
    return child && scene_node_exists(child) ? child : NULL;
}

SceneNode *scene_resolve(SceneNode *from, const char *path)
{
    for (Span rest = span_of(path); from && rest.length;)
        from = step(from, span_take_until(&rest, '/'));
    return from;
}

static void fail_finding(Scene *scene, const char *path)
{
    Arena *arena = scene->call->arena;
    SceneNode *last = scene->root;
    Span rest = span_of(path);
    for (SceneNode *next; rest.length && (next = step(last, span_take_until(&rest, '/')));)
        last = next;
    if (last->problem) {
        call_set_error(scene->call, ERR_BROKEN_DEPENDENCY,
                       "'%s' would be inside '%s', whose scene cannot be read: %s", path,
                       scene_path(last), last->problem);
        return;
    }
    SceneNodes nodes = scene_subtree(scene->root);
    StringList paths = {0};
    for (size_t i = 0; i < MIN_OF(nodes.count, (size_t)MOST_SUGGESTED_FROM); i++) {
        const SceneNode *node = nodes.items[i];
        if (node->local || node->source)
            VEC_PUSH(arena, &paths,
                     *path == '%' && scene_is_unique(node) ? text_format(arena, "%%%s", node->name)
                                                           : scene_path(node));
    }
    call_set_error(
        scene->call, ERR_NODE_NOT_FOUND, "%s has no node '%s'; %s", scene->file->source.path, path,
        suggest(arena, path, &paths, "get_scene_info lists the paths, and the root is \".\""));
}

SceneNode *scene_find(Scene *scene, const char *path)
{
    Span rest = span_of(path), first = span_take_until(&rest, '/');
    /* "root" always means the root. So does the root's own name, unless a child has that too. */
    SceneNode *node = span_is(first, "root") ? scene_resolve(scene->root, rest.data) : NULL;
    if (!node)
        node = scene_resolve(scene->root, path);
    if (!node && span_is(first, scene->root->name))
        node = scene_resolve(scene->root, rest.data);
    if (!node)
        fail_finding(scene, path);
    return node;
}

static void add_path(Buffer *out, const SceneNode *ancestor, const SceneNode *node)
{
    if (node == ancestor)
        return;
    add_path(out, ancestor, node->parent);
    if (out->length)
        buffer_add_char(out, '/');
    buffer_add_text(out, node->name);
}

const char *scene_relative_path(const SceneNode *from, const SceneNode *to)
{
    Buffer out = {.arena = from->scene->call->arena};
    for (; !scene_is_within(to, from); from = from->parent)
        buffer_add_text(&out, out.length ? "/.." : "..");
    add_path(&out, from, to);
    return out.length ? buffer_text(&out) : ".";
}

const char *scene_path(const SceneNode *node)
{
    return scene_relative_path(node->scene->root, node);
}

bool scene_is_within(const SceneNode *node, const SceneNode *ancestor)
{
    while (node && node != ancestor)
        node = node->parent;
    return node;
}

size_t scene_depth(const SceneNode *node)
{
    size_t depth = 0;
    while ((node = node->parent))
        depth++;
    return depth;
}

size_t scene_child_index(const SceneNode *node)
{
    size_t index = node->parent->children.count - 1;
    while (node->parent->children.items[index] != node)
        index--;
    return index;
}

static void add_subtree(SceneNode *node, SceneNodes *nodes)
{
    VEC_PUSH(node->scene->call->arena, nodes, node);
    VEC_EACH (child, &node->children)
        add_subtree(*child, nodes);
}

SceneNodes scene_subtree(SceneNode *node)
{
    SceneNodes nodes = {0};
    add_subtree(node, &nodes);
    return nodes;
}

const char *scene_node_type(SceneNode *node)
{
    for (; node; node = scene_source(node)) {
        const char *type = node->section ? section_attribute_string(node->scene->call->arena,
                                                                    node->section, "type")
                                         : NULL;
        if (type && !node->is_instance)
            return type;
    }
    return "";
}

SceneNode *scene_property_holder(SceneNode *node, const char *key)
{
    while (node && !section_property(node->section, key).data)
        node = scene_source(node);
    return node;
}
