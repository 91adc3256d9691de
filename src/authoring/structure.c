#include "authoring/structure.h"

#include <inttypes.h>

#include "authoring/links.h"
#include "authoring/mentions.h"
#include "authoring/properties.h"
#include "authoring/scene_layout.h"
#include "authoring/slice.h"
#include "generated/messages.h"

enum {
    MOST_LISTED_LINKS = 6,
};

/* The editor, too, leaves the root and other scenes' nodes where they are. */
static bool require_own(SceneNode *node, const char *verb)
{
    Call *call = node->scene->call;
    if (!node->parent)
        return call_fail(call, ERR_NOT_ALLOWED,
                         "cannot %s the scene's root; choose one of its descendants", verb);
    if (node->local)
        return true;
    const SceneNode *origin = node;
    while (!origin->local)
        origin = origin->source;
    return call_fail(call, ERR_NOT_ALLOWED,
                     "cannot %s '%s', which comes from %s; edit that scene instead", verb,
                     scene_path(node), origin->scene->file->source.path);
}

static bool require_free_name(SceneNode *parent, const char *name)
{
    Call *call = parent->scene->call;
    scene_expand(parent);
    if (scene_depth(parent) + 1 >= SCENE_MAX_DEPTH)
        return call_fail(call, ERR_LIMIT_EXCEEDED,
                         "nodes would be nested over %d deep; flatten the scene", SCENE_MAX_DEPTH);
    return !scene_known_child(parent, span_of(name)) ||
           call_fail(call, ERR_NAME_TAKEN,
                     "'%s' has a child named '%s' already; choose another name", scene_path(parent),
                     name);
}

static SceneNode *append_child(SceneNode *parent, const char *name)
{
    SceneNode *node = scene_new_node(parent->scene, name);
    node->local = true;
    scene_attach(parent, node, SIZE_MAX);
    layout_add_section(node);
    layout_make_editable(parent);
    return node;
}

bool structure_resolve_class(ResourceFile *file, const char *name, const char *kind,
                             ResolveClassReply *class)
{
    Channel *worker = resource_file_worker(file);
    return worker &&
           ask_resolve_class(file->call, worker, &(ResolveClassRequest){name, kind}, class);
}

SceneNode *structure_add(SceneNode *parent, const char *type, const char *name)
{
    ResourceFile *file = parent->scene->file;
    ResolveClassReply class;
    if (!require_free_name(parent, name) || !structure_resolve_class(file, type, "Node", &class))
        return NULL;
    SceneNode *node = append_child(parent, name);
    section_set_attribute_string(file->document, node->section, "type", class.native);
    return !class.script || properties_set_script(file, node, class.script) ? node : NULL;
}

bool structure_set_instance(SceneNode *node, const char *scene_path)
{
    ResourceFile *file = node->scene->file;
    Call *call = file->call;
    const char *id = resource_file_worker(file)
                         ? resource_file_add_external(file, scene_path, "PackedScene")
                         : NULL;
    if (!id)
        return false;
    section_set_attribute(
        file->document, node->section, "instance",
        text_format(call->arena, "ExtResource(%s)", literal_quote(call->arena, id)));
    node->is_instance = true;
    SlicePlan plan = slice_plan(node, DETAIL_FULL);
    LoadSliceRequest request;
    return slice_write(&plan, "before", &request.slice) &&
           ask_load_slice(call, file->worker, &request, &(LoadSliceReply){0});
}

SceneNode *structure_instance(SceneNode *parent, const char *scene_path, const char *name)
{
    SceneNode *node = require_free_name(parent, name) ? append_child(parent, name) : NULL;
    return node && structure_set_instance(node, scene_path) ? node : NULL;
}

bool structure_rename(SceneNode *node, const char *name)
{
    Scene *scene = node->scene;
    if (text_equal(node->name, name))
        return true;
    if (node->parent && !(require_own(node, "rename") && require_free_name(node->parent, name)))
        return false;
    const SceneNode *rival = scene_is_unique(node) ? scene_unique_rival(node, name) : NULL;
    if (rival)
        return call_fail(scene->call, ERR_NAME_TAKEN,
                         "'%s' has the unique name %%%s already; choose another name",
                         scene_path(rival), name);

    mentions_warn(node, false);
    Links links = links_gather(scene);
    size_t index = node->parent ? scene_child_index(node) : 0;
    if (node->parent)
        scene_detach(node);
    node->name = name;
    if (node->parent)
        scene_attach(node->parent, node, index);
    layout_update_paths(node);
    links_rewrite(scene, &links);
    return true;
}

static void relocate(SceneNode *node, SceneNode *parent, size_t index)
{
    SceneNode *former = node->parent;
    scene_expand(former);
    Sections sections = layout_lift(node);
    scene_detach(node);
    scene_attach(parent, node, index);
    layout_place(node, &sections);
    layout_update_indexes(former);
    if (parent != former)
        layout_update_indexes(parent);
}

static bool find_placement(SceneNode *node, SceneNode *parent, KeepPlacementReply *reply)
{
    ResourceFile *file = node->scene->file;
    SlicePlan plan = slice_plan(node, DETAIL_PLACE);
    slice_include(&plan, parent, DETAIL_PLACE);
    KeepPlacementRequest request = {.parent = scene_path(parent)};
    do {
        request.whole = plan.whole;
        if (!slice_write(&plan, "before", &request.slice) ||
            !ask_keep_placement(file->call, file->worker, &request, reply))
            return false;
        plan.whole = true;
        plan.target_detail = DETAIL_FULL;
    } while (reply->needs_whole);
    return true;
}

bool structure_reparent(SceneNode *node, SceneNode *parent)
{
    Scene *scene = node->scene;
    if (!require_own(node, "reparent"))
        return false;
    if (node->parent == parent)
        return true;
    if (scene_is_within(parent, node))
        return call_fail(scene->call, ERR_NOT_ALLOWED,
                         "cannot move '%s' into itself; choose a parent outside it",
                         scene_path(node));
    KeepPlacementReply placement;
    if (!require_free_name(parent, node->name) || !find_placement(node, parent, &placement))
        return false;

    mentions_warn(node, true);
    Links links = links_gather(scene);
    section_set_attribute(scene->file->document, node->section, "index", NULL);
    section_set_attribute(scene->file->document, node->section, "parent_id_path", NULL);
    relocate(node, parent, SIZE_MAX);
    layout_update_paths(node);
    links_rewrite(scene, &links);
    layout_make_editable(parent);
    return properties_set(scene->file, node, placement.properties);
}

bool structure_move(SceneNode *node, int64_t index)
{
    if (!require_own(node, "move"))
        return false;
    scene_expand(node->parent);
    int64_t count = (int64_t)node->parent->children.count;
    if (index >= count || index < -count)
        return call_fail(node->scene->call, ERR_INVALID_ARGUMENT,
                         "index: '%s' has %" PRId64 " children; give 0 to %" PRId64
                         ", or -1 for the last",
                         scene_path(node->parent), count, count - 1);
    size_t position = (size_t)(index < 0 ? count + index : index);
    if (position != scene_child_index(node))
        relocate(node, node->parent, position);
    return true;
}

static bool refuse_dangling(SceneNode *node, const Links *links)
{
    Arena *arena = node->scene->call->arena;
    StringList holders = {0};
    for (size_t i = 0; i < links->count && holders.count < MOST_LISTED_LINKS; i++) {
        if (!string_list_has(&holders, link_describe(&links->items[i])))
            VEC_PUSH(arena, &holders, link_describe(&links->items[i]));
    }
    return call_fail(node->scene->call, ERR_STILL_REFERENCED,
                     "removing '%s' would leave %zu reference%s dangling: %s; change those first, "
                     "or pass force:true to clear them too",
                     scene_path(node), links->count, links->count == 1 ? "" : "s",
                     string_list_join(arena, &holders, ", "));
}

bool structure_remove(SceneNode *node, bool force)
{
    Scene *scene = node->scene;
    if (!require_own(node, "remove"))
        return false;
    Links links = links_gather(scene), dangling = {0}, detours = {0};
    Sections going = {0};
    VEC_EACH (link, &links) {
        if (!scene_is_within(link->holder, node))
            VEC_PUSH(scene->call->arena, scene_is_within(link->target, node) ? &dangling : &detours,
                     *link);
        else if (link->in_header)
            VEC_PUSH(scene->call->arena, &going, link->section);
    }
    if (dangling.count && !force)
        return refuse_dangling(node, &dangling);

    mentions_warn(node, false);
    links_cut(scene, &dangling);
    scene_expand(node->parent);
    SceneNodes nodes = scene_subtree(node);
    VEC_EACH (member, &nodes) {
        if ((*member)->section)
            resource_file_discard(scene->file, (*member)->section);
    }
    VEC_EACH (section, &going)
        resource_file_discard(scene->file, *section);
    document_take_marked(scene->file->document, false);
    scene_detach(node);
    layout_update_indexes(node->parent);

    /* A path can pass through the node on its way to another. */
    if (dangling.count)
        detours = links_gather(scene);
    links_rewrite(scene, &detours);
    return true;
}

static SceneNode *copy_tree(SceneNode *node, const char *name)
{
    SceneNode *copy = node->copy = scene_new_node(node->scene, name);
    copy->local = node->local;
    copy->is_instance = node->is_instance;
    copy->expanded = node->expanded;
    copy->source = node->source;
    copy->problem = node->problem;
    if (node->section) {
        copy->section = document_copy_section(node->scene->file->document, node->section);
        copy->section->owner = copy;
    }
    VEC_EACH (child, &node->children)
        scene_attach(copy, copy_tree(*child, (*child)->name), SIZE_MAX);
    return copy;
}

/* The id paths only help to find a node that was renamed elsewhere, and name the original's ids. */
static void drop_id_paths(Document *document, Section *section)
{
    static const char *const keys[] = {"parent_id_path", "owner_uid_path", "from_uid_path",
                                       "to_uid_path"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        section_set_attribute(document, section, keys[i], NULL);
}

static Sections make_distinct(SceneNode *copy)
{
    ResourceFile *file = copy->scene->file;
    SceneNodes nodes = scene_subtree(copy);
    Sections sections = {0};
    VEC_EACH (entry, &nodes) {
        SceneNode *node = *entry;
        if (!node->section)
            continue;
        VEC_PUSH(file->call->arena, &sections, node->section);
        drop_id_paths(file->document, node->section);
        if (node->local && section_attribute(node->section, "unique_id").data)
            section_set_attribute(file->document, node->section, "unique_id",
                                  layout_fresh_unique_id(node));
        if (node->local && scene_is_unique(node) &&
            (node != copy || scene_unique_rival(node, node->name))) {
            section_remove_property(file->document, node->section, "unique_name_in_owner");
            resource_file_warn(file, "the unique name %%%s stays with the original", node->name);
        }
    }
    return sections;
}

static SceneNode *in_copy(SceneNode *node, const SceneNode *original)
{
    return scene_is_within(node, original) ? node->copy : node;
}

/* The copy gets the original's outgoing connections and editable marks, and points at itself. */
static void copy_links(SceneNode *original, const Links *links)
{
    Scene *scene = original->scene;
    Document *document = scene->file->document;
    Links copied = {0};
    const Section *last = NULL;
    Section *last_copy = NULL;
    VEC_EACH (entry, links) {
        Link link = *entry;
        /* Embedded resources are shared with the original, as in the editor. */
        if (!scene_is_within(link.holder, original) || span_is(link.section->tag, "sub_resource"))
            continue;
        if (span_is(link.section->tag, "node")) {
            last_copy = link.holder->copy->section;
        } else if (link.section != last) {
            last_copy = document_copy_section(document, link.section);
            drop_id_paths(document, last_copy);
            layout_add_trailing(scene, last_copy);
        }
        last = link.section;
        link.section = last_copy;
        link.base = in_copy(link.base, original);
        link.target = in_copy(link.target, original);
        VEC_PUSH(document->arena, &copied, link);
    }
    links_rewrite(scene, &copied);
}

SceneNode *structure_duplicate(SceneNode *node, const char *name)
{
    if (!require_own(node, "duplicate") || !require_free_name(node->parent, name))
        return NULL;
    Links links = links_gather(node->scene);
    SceneNode *copy = copy_tree(node, name);
    scene_attach(node->parent, copy, scene_child_index(node) + 1);
    Sections sections = make_distinct(copy);
    layout_update_paths(copy);
    layout_place(copy, &sections);
    layout_update_indexes(node->parent);
    copy_links(node, &links);
    return copy;
}
