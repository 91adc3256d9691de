/* The rules about what is in scenes and resources. */
#include <stdlib.h>

#include "base/path.h"
#include "base/suggest.h"
#include "check/lint_private.h"

enum {
    /* Among more children than this, no near name is looked for. */
    MOST_SUGGESTED_FROM = 200,
};

static bool is_placeholder(const SceneNode *node)
{
    return node->section && section_attribute(node->section, "instance_placeholder").data;
}

/* A node that is known only from an imported scene has no script that we could see. */
static bool is_fully_known(SceneNode *node)
{
    for (; node; node = scene_source(node)) {
        if (!path_has_extension(node->scene->file->source.path, "tscn") || is_placeholder(node))
            return false;
        if (!scene_source(node))
            return *scene_node_type(node);
    }
    return false;
}

NodeSearch lint_find_node(Lint *lint, SceneNode *from, const char *path, SceneNode **found,
                          const char **missing)
{
    *found = from;
    if (*path == '/')
        return NODE_UNKNOWN;
    for (Span rest = {path, strcspn(path, ":")}; rest.length;) {
        *missing = span_copy(lint->arena, span_take_until(&rest, '/'));
        SceneNode *next = scene_resolve(*found, *missing);
        if (next) {
            *found = next;
            continue;
        }
        scene_expand(*found);
        bool unknown = text_equal(*missing, "..") || (*found)->problem || is_placeholder(*found) ||
                       map_get(&lint->runtime_names, *missing + (**missing == '%'));
        return unknown ? NODE_UNKNOWN : NODE_MISSING;
    }
    return NODE_FOUND;
}

Finding *lint_doubt_member(Lint *lint, MemberKind kind, SceneNode *node, const char *name)
{
    if (!is_fully_known(node))
        return NULL;
    return lint_doubt(lint, kind, scene_node_type(node), lint_node_script(lint, node), name);
}

const char *lint_suggest_child(Lint *lint, const SceneNode *parent, const char *name,
                               const char *otherwise)
{
    StringList names = {0};
    for (size_t i = 0; parent->children.count <= MOST_SUGGESTED_FROM && i < parent->children.count;
         i++) {
        if (!text_equal(parent->children.items[i]->name, name))
            VEC_PUSH(lint->arena, &names, parent->children.items[i]->name);
    }
    return suggest(lint->arena, name, &names, otherwise);
}

static void check_node_use(Lint *lint, SceneNode *node, const LintScript *script, NodeUse *use,
                           bool adds_children)
{
    SceneNode *last;
    const char *missing;
    if (use->suspicion.cleared)
        return;
    use->suspicion.cleared = lint_find_node(lint, node, use->path, &last, &missing) != NODE_MISSING;
    if (use->suspicion.cleared || use->suspicion.raised)
        return;
    const LintScript *parents = lint_node_script(lint, last);
    if (adds_children || (parents && parents->adds_children))
        use->suspicion.unless_root = missing;
    const char *remedy =
        *missing == '%' ? "set unique_name_in_owner on that node"
                        : lint_suggest_child(lint, last, missing, "add it, or correct the path");
    lint_raise(
        lint, &use->suspicion,
        lint_finding(
            lint, LINT_RULE_MISSING_NODE, (Place){script->file, use->line, use->path},
            "'%s' leads to no node in any scene that uses the script, such as from '%s' in %s; %s",
            use->path, scene_path(node), node->scene->file->source.path, remedy));
}

static void check_node_uses(Lint *lint, SceneNode *node, const LintScript *attached)
{
    bool adds_children = false;
    for (const LintScript *script = attached; script; script = script->base)
        adds_children |= script->adds_children;
    for (const LintScript *script = attached; script; script = script->base) {
        VEC_EACH (use, &script->nodes)
            check_node_use(lint, node, script, use, adds_children);
    }
}

static bool is_body(const char *type)
{
    return text_starts_with(type, "CharacterBody") || text_starts_with(type, "RigidBody") ||
           text_starts_with(type, "StaticBody") || text_starts_with(type, "AnimatableBody") ||
           text_equal(type, "Area2D") || text_equal(type, "Area3D") ||
           text_equal(type, "VehicleBody3D");
}

static bool has_shape_child(SceneNode *body)
{
    scene_expand(body);
    VEC_EACH (child, &body->children) {
        const char *type = scene_node_type(*child);
        if (!*type || text_starts_with(type, "CollisionShape") ||
            text_starts_with(type, "CollisionPolygon"))
            return true;
    }
    return body->problem;
}

/* Whether a script on the node or above it could supply a shape when the game runs. */
static bool may_get_shape(Lint *lint, SceneNode *node)
{
    for (; node; node = node->parent) {
        for (const LintScript *script = lint_node_script(lint, node); script;
             script = script->base) {
            if (script->is_opaque || script->handles_shapes)
                return true;
        }
    }
    return false;
}

/* A scene that instances or inherits this one may add what it lacks, so each gets a say. */
static void check_shape(Lint *lint, SceneNode *node, const char *type)
{
    bool is_shape = text_starts_with(type, "CollisionShape");
    if (!is_shape && !is_body(type))
        return;
    bool has_shape =
        is_shape ? scene_property_holder(node, "shape") != NULL : has_shape_child(node);
    if (has_shape && !scene_source(node))
        return;
    SceneNode *origin = node;
    while (scene_source(origin))
        origin = origin->source;
    const char *file = origin->scene->file->source.path, *path = scene_path(origin);
    Suspicion *suspicion = lint_suspicion(lint, text_format(lint->arena, "%s %s", file, path));
    suspicion->cleared |= has_shape || may_get_shape(lint, node);
    if (suspicion->cleared || origin != node || !node->section)
        return;
    Place place = {file, lint_line(lint, node->scene->file->document, node->section->open), path};
    lint_raise(lint, suspicion,
               lint_finding(lint, LINT_RULE_MISSING_SHAPE, place,
                            "this %s has no shape, so nothing collides with it; %s", type,
                            is_shape ? "set its shape" : "give it a CollisionShape child"));
}

/* A key with a slash, or a leading underscore, belongs to a list that only a live object has. */
bool lint_is_plain_property(Span key)
{
    return key.length && key.data[0] != '_' && !memchr(key.data, '/', key.length) &&
           !span_is(key, "script");
}

static void check_properties(Lint *lint, const ResourceFile *file, const Section *section,
                             const char *type, const LintScript *script, const SceneNode *node)
{
    VEC_EACH (entry, &section->properties) {
        if (!lint_is_plain_property(entry->key))
            continue;
        const char *key = span_copy(file->call->arena, entry->key);
        Finding *finding = lint_doubt(lint, MEMBER_KIND_PROPERTY, type, script, key);
        if (!finding)
            continue;
        Place place = {file->source.path, lint_line(lint, file->document, entry->head),
                       node ? scene_path(node) : NULL};
        *finding = lint_finding(lint, LINT_RULE_UNKNOWN_PROPERTY, place,
                                "%s%s has no property '%s', so the value is dropped", type,
                                script ? " with its script" : "", key);
    }
}

static void check_connection(Lint *lint, Scene *scene, const Section *section)
{
    static const struct {
        const char *node_key;
        const char *member_key;
        MemberKind kind;
    } ends[] = {{"from", "signal", MEMBER_KIND_SIGNAL}, {"to", "method", MEMBER_KIND_METHOD}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const char *path = section_attribute_string(lint->arena, section, ends[i].node_key);
        const char *member = section_attribute_string(lint->arena, section, ends[i].member_key);
        if (!path || !member)
            continue;
        Place place = {scene->file->source.path,
                       lint_line(lint, scene->file->document, section->open), path};
        SceneNode *node;
        const char *missing;
        NodeSearch search = lint_find_node(lint, scene->root, path, &node, &missing);
        Finding *finding =
            search == NODE_FOUND ? lint_doubt_member(lint, ends[i].kind, node, member) : NULL;
        if (finding)
            *finding = lint_finding(lint, LINT_RULE_BROKEN_CONNECTION, place,
                                    "a connection needs the %s '%s', which '%s' does not have",
                                    ends[i].member_key, member, path);
        /* With ids, Godot follows a node that was renamed in another scene. */
        const char *ids = text_format(lint->arena, "%s_uid_path", ends[i].node_key);
        if (search == NODE_MISSING && !section_attribute(section, ids).data)
            lint_report(
                lint,
                lint_finding(lint, LINT_RULE_BROKEN_CONNECTION, place,
                             "a connection needs the node '%s', which does not exist; %s", path,
                             lint_suggest_child(lint, node, missing, "remove the connection")));
    }
}

static void check_nodes(Lint *lint, Scene *scene)
{
    scene->library = &lint->library;
    map_add(lint->arena, &lint->root_names, scene->root->name);
    scene_expand(scene->root);
    SceneNodes nodes = scene_subtree(scene->root);
    VEC_EACH (entry, &nodes) {
        SceneNode *node = *entry;
        if (!scene_node_exists(node))
            continue;
        const char *type = scene_node_type(node);
        const LintScript *script = lint_node_script(lint, node);
        check_node_uses(lint, node, script);
        check_shape(lint, node, type);
        if (text_equal(type, "AnimationPlayer"))
            lint_tracks(lint, node);
        if (node->section && is_fully_known(node))
            check_properties(lint, scene->file, node->section, type, script, node);
    }
    VEC_EACH (section, &scene->file->document->sections) {
        if (span_is((*section)->tag, "connection"))
            check_connection(lint, scene, *section);
    }
}

static void check_resources(Lint *lint, const ResourceFile *file)
{
    VEC_EACH (entry, &file->document->sections) {
        const Section *section = *entry;
        bool is_main = span_is(section->tag, "resource");
        if (!is_main && !span_is(section->tag, "sub_resource"))
            continue;
        const char *type =
            section_attribute_string(file->call->arena, is_main ? file->header : section, "type");
        if (type)
            check_properties(lint, file, section, type, lint_attached_script(lint, file, section),
                             NULL);
    }
}

/* The error is "path:line: problem", or has no line. */
static void report_unreadable(Lint *lint, const char *path)
{
    const char *error = call_recover(lint->call), *rest = error;
    size_t line = 0;
    if (text_starts_with(error, path) && error[strlen(path)] == ':')
        line = strtoul(error + strlen(path) + 1, (char **)&rest, 10);
    lint_report(lint, lint_finding(lint, LINT_RULE_UNREADABLE_FILE, (Place){path, line}, "%s%s",
                                   *rest == ' ' ? "it" : "", rest + (*rest == ':' ? 2 : 0)));
}

bool lint_scenes(Lint *lint)
{
    VEC_EACH (path, &lint->files) {
        if (!call_continue(lint->call, "reading the project's scenes"))
            return false;
        if (path_has_extension(*path, "gd"))
            continue;
        bool is_scene = path_has_extension(*path, "tscn");
        ResourceFile *file = resource_file_open(lint->call, *path);
        Scene *scene = is_scene ? scene_from_file(file) : NULL;
        if (!file || (is_scene && !scene)) {
            report_unreadable(lint, *path);
            continue;
        }
        check_resources(lint, file);
        if (scene)
            check_nodes(lint, scene);
    }
    /* An imported scene that was not read in time must not pass for one that is in order. */
    return call_continue(lint->call, "reading the project's scenes");
}
