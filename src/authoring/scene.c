/* Building the tree, from the file and from the scenes that it instances. */
#include "authoring/scene.h"

#include <stdlib.h>

#include "base/path.h"
#include "generated/messages.h"

enum {
    /* With more children than this, a table finds them. */
    FEW_CHILDREN = 8,
};

SceneNode *scene_new_node(Scene *scene, const char *name)
{
    SceneNode *node = ARENA_NEW(scene->call->arena, SceneNode);
    node->scene = scene;
    node->name = name;
    return node;
}

void scene_attach(SceneNode *parent, SceneNode *child, size_t index)
{
    Arena *arena = parent->scene->call->arena;
    child->parent = parent;
    VEC_INSERT(arena, &parent->children, MIN_OF(index, parent->children.count), child);
    if (parent->by_name.count && !map_get(&parent->by_name, child->name))
        map_put(arena, &parent->by_name, child->name, child);
}

void scene_detach(SceneNode *node)
{
    SceneNode *parent = node->parent;
    VEC_REMOVE(&parent->children, scene_child_index(node));
    if (parent->by_name.count)
        map_put(node->scene->call->arena, &parent->by_name, node->name, NULL);
}

SceneNode *scene_known_child(SceneNode *parent, Span name)
{
    if (parent->children.count <= FEW_CHILDREN) {
        VEC_EACH (child, &parent->children) {
            if (span_is(name, (*child)->name))
                return *child;
        }
        return NULL;
    }
    for (size_t i = parent->by_name.count ? 0 : parent->children.count; i--;)
        map_put(parent->scene->call->arena, &parent->by_name, parent->children.items[i]->name,
                parent->children.items[i]);
    return map_find(&parent->by_name, name);
}

/* A segment that no section has declared is taken to be a node of another scene. */
static SceneNode *reach(Scene *scene, const char *path)
{
    SceneNode *node = scene->root;
    size_t depth = 0;
    for (Span rest = span_of(path); rest.length;) {
        Span name = span_take_until(&rest, '/');
        if (!name.length || span_is(name, "."))
            continue;
        if (++depth == SCENE_MAX_DEPTH)
            return NULL;
        SceneNode *last =
            node->children.count ? node->children.items[node->children.count - 1] : NULL;
        SceneNode *child = last && span_is(name, last->name) ? last : scene_known_child(node, name);
        if (!child) {
            child = scene_new_node(scene, span_copy(scene->call->arena, name));
            scene_attach(node, child, SIZE_MAX);
        }
        node = child;
    }
    return node;
}

static bool fail_at(Scene *scene, const Section *section, ErrorCode code, const char *problem)
{
    const Document *document = scene->file->document;
    return call_fail(scene->call, code, "%s:%zu: %s", document->name,
                     document_line(document, section->open), problem);
}

typedef struct {
    Span name;
    Span parent;
    bool creates;
    bool is_instance;
} NodeHeader;

/* In one pass, since this is most of the work of opening a large scene. */
static NodeHeader read_header(const Section *section)
{
    NodeHeader header = {0};
    VEC_EACH (attribute, &section->attributes) {
        if (span_is(attribute->key, "name"))
            header.name = attribute->value;
        else if (span_is(attribute->key, "parent"))
            header.parent = attribute->value;
        else if (span_is(attribute->key, "type") || span_is(attribute->key, "instance_placeholder"))
            header.creates = true;
        else if (span_is(attribute->key, "instance"))
            header.creates = header.is_instance = true;
    }
    return header;
}

/* Siblings follow each other, so the last parent is usually the next one too. */
typedef struct {
    Span written;
    SceneNode *node;
} LastParent;

static bool add_section(Scene *scene, Section *section, LastParent *last)
{
    Arena *arena = scene->call->arena;
    NodeHeader header = read_header(section);
    const char *name = literal_string(arena, header.name);
    if (!name || !header.parent.data != !scene->root)
        return fail_at(scene, section, ERR_PARSE_ERROR,
                       "every node needs a name, and all but the first a parent; correct the file");
    if (header.parent.data && !span_equal(header.parent, last->written)) {
        const char *path = literal_string(arena, header.parent);
        *last = (LastParent){header.parent, reach(scene, path ? path : ".")};
        if (!last->node)
            return fail_at(scene, section, ERR_LIMIT_EXCEEDED,
                           "nodes are nested over 1024 deep; flatten the scene");
    }
    SceneNode *parent = last->node;
    bool local = !parent || header.creates;
    SceneNode *node = local ? NULL : scene_known_child(parent, span_of(name));
    if (!node || node->section) {
        node = scene_new_node(scene, name);
        if (parent)
            scene_attach(parent, node, SIZE_MAX);
        else
            scene->root = node;
    }
    node->section = section;
    node->local = local;
    node->is_instance = header.is_instance;
    section->owner = node;
    return true;
}

static Scene *build(ResourceFile *file, const Scene *user)
{
    Call *call = file->call;
    Scene *scene = ARENA_NEW(call->arena, Scene);
    *scene = (Scene){call, file, NULL, user ? user->library : ARENA_NEW(call->arena, Map), user};
    LastParent last = {0};
    VEC_EACH (section, &file->document->sections) {
        if (span_is((*section)->tag, "node") && !add_section(scene, *section, &last))
            return NULL;
    }
    if (scene->root)
        return scene;
    fail_at(scene, file->header, ERR_PARSE_ERROR,
            "the scene has no nodes; make it again with create_scene");
    return NULL;
}

Scene *scene_from_file(ResourceFile *file)
{
    return file ? build(file, NULL) : NULL;
}

Scene *scene_open(Call *call, const char *path)
{
    return scene_from_file(resource_file_open(call, path));
}

/* A binary or imported scene is known through the engine's outline of it. */
static ResourceFile *read_other(const Scene *user, const char *path)
{
    Call *call = user->call;
    if (!text_starts_with(path, "res://") || path_climbs(path) ||
        !file_exists(project_file(call, path))) {
        call_set_error(call, ERR_FILE_NOT_FOUND, "%s does not exist; restore it", path);
        return NULL;
    }
    if (path_has_extension(path, "tscn"))
        return resource_file_open(call, path);
    if (call->read_only) {
        call_set_error(call, ERR_READ_ONLY,
                       "%s is not text; unset GODOT_READ_ONLY to have Godot read it", path);
        return NULL;
    }
    while (user->user)
        user = user->user;
    Channel *worker = resource_file_worker(user->file);
    OutlineReply reply;
    if (!worker || !ask_outline(call, worker, &(OutlineRequest){path}, &reply))
        return NULL;
    return resource_file_parse(call, path, span_of(reply.text));
}

static Scene *load_other(const Scene *user, const char *path)
{
    Call *call = user->call;
    for (const Scene *outer = user; outer; outer = outer->user) {
        if (text_equal(outer->file->source.path, path)) {
            call_set_error(call, ERR_PARSE_ERROR, "%s contains itself; remove that instance", path);
            return NULL;
        }
    }
    Scene *scene = map_get(user->library, path);
    ResourceFile *file = scene ? NULL : read_other(user, path);
    if (file && (scene = build(file, user)))
        map_put(call->arena, user->library, path, scene);
    return scene;
}

static bool has_same_id(const SceneNode *a, const SceneNode *b)
{
    Span id = a->section ? section_attribute(a->section, "unique_id") : (Span){0};
    return id.data && b->section && span_equal(id, section_attribute(b->section, "unique_id"));
}

/* Godot follows a node that was renamed in its own scene by its unique_id. */
static SceneNode *counterpart(SceneNode *parent, const SceneNodes *mentioned, SceneNode *original)
{
    SceneNode *node = scene_known_child(parent, span_of(original->name));
    if (node && !node->local && !node->source)
        return node;
    VEC_EACH (other, mentioned) {
        if (!(*other)->local && !(*other)->source && has_same_id(*other, original) &&
            !scene_known_child(parent->source, span_of((*other)->name))) {
            (*other)->name = original->name;
            return *other;
        }
    }
    return scene_new_node(parent->scene, original->name);
}

/* The other scene's children come first. This file's follow, or go where their index says. */
static void merge_children(SceneNode *node)
{
    Arena *arena = node->scene->call->arena;
    SceneNodes mentioned = node->children, merged = {0};
    for (size_t i = 0; node->source && i < node->source->children.count; i++) {
        SceneNode *original = node->source->children.items[i];
        if (!scene_node_exists(original))
            continue;
        SceneNode *child = counterpart(node, &mentioned, original);
        child->source = original;
        child->parent = node;
        VEC_PUSH(arena, &merged, child);
    }
    VEC_EACH (child, &mentioned) {
        const char *index =
            (*child)->local ? section_attribute_string(arena, (*child)->section, "index") : NULL;
        if ((*child)->local)
            VEC_INSERT(arena, &merged,
                       MIN_OF(index ? strtoul(index, NULL, 10) : SIZE_MAX, merged.count), *child);
    }
    VEC_EACH (child, &mentioned) {
        if (!(*child)->local && !(*child)->source)
            VEC_PUSH(arena, &merged, *child);
    }
    node->children = merged;
    node->by_name = (Map){0};
}

void scene_expand(SceneNode *node)
{
    if (node->expanded)
        return;
    node->expanded = true;
    if (node->is_instance) {
        Scene *other = load_other(node->scene, scene_instance_path(node));
        node->source = other ? other->root : NULL;
        node->problem = other ? NULL : call_recover(node->scene->call);
    } else if (!node->local) {
        scene_expand(node->parent);
        node->problem = node->source ? NULL : node->parent->problem;
    }
    if (node->source) {
        scene_expand(node->source);
        node->problem = node->source->problem;
    }
    bool has_index = false;
    for (size_t i = 0; !node->source && !has_index && i < node->children.count; i++)
        has_index = node->children.items[i]->local &&
                    section_attribute(node->children.items[i]->section, "index").data;
    if (node->source || has_index)
        merge_children(node);
}

SceneNode *scene_source(SceneNode *node)
{
    if (node->is_instance || !node->local)
        scene_expand(node);
    return node->source;
}

bool scene_node_exists(SceneNode *node)
{
    if (!node->local)
        scene_expand(node->parent);
    return node->local || node->source;
}

const char *scene_instance_path(const SceneNode *node)
{
    if (!node->is_instance)
        return NULL;
    const ResourceFile *file = node->scene->file;
    const Section *external =
        resource_file_referent(file, section_attribute(node->section, "instance"));
    return external ? resource_file_external_path(file, external) : "an unlisted scene";
}
