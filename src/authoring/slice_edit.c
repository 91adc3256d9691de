#include "authoring/slice_edit.h"

#include "authoring/scene_layout.h"
#include "authoring/splice.h"
#include "engine/worker.h"
#include "generated/messages.h"
#include "project/paths.h"

enum {
    /* The first check may find defaults that have to be written out, and the second confirms. */
    MOST_CHECKS = 3,
    LONGEST_PATH = 4096,
};

/* Only the worker knows which strings are meant as files, so it is told of each that could be. */
static void offer_file(SliceEdit *edit, const char *given)
{
    Call *call = edit->plan.file->call;
    FileOffer offer = {.path = project_resolve(call, given, PATH_KIND_FILE, NULL)};
    if (offer.path) {
        worker_note_use(call, edit->plan.file->worker, offer.path);
    } else {
        offer.code = error_code_names[call->error_code];
        offer.error = call_recover(call);
    }
    VEC_PUSH(call->arena, &edit->request.files, (EditRequestFilesEntry){given, offer});
}

/* Likewise, a node that a string could name is put in the slice. */
static void offer_nodes(SliceEdit *edit, const char *path)
{
    SceneNode *target = edit->plan.target, *root = target->scene->root;
    const char *from_root = text_starts_with(path, "root/") ? path + strlen("root/") : path;
    SceneNode *candidates[] = {scene_resolve(target, path), scene_resolve(root, path),
                               scene_resolve(root, from_root)};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (candidates[i])
            slice_include(&edit->plan, candidates[i], DETAIL_SCRIPT);
    }
}

static void offer_text(SliceEdit *edit, const char *text)
{
    Arena *arena = edit->plan.file->call->arena;
    if (!*text || strlen(text) > LONGEST_PATH || !map_add(arena, &edit->seen, text))
        return;
    if (text_starts_with(text, "res://") || text_starts_with(text, "uid://"))
        offer_file(edit, text);
    else if (edit->plan.target && !strpbrk(text, ":\"\n"))
        offer_nodes(edit, text);
}

void slice_edit_offer(SliceEdit *edit, const Json *json)
{
    if (json->kind == JSON_STRING) {
        offer_text(edit, json->string);
        Arena *arena = edit->plan.file->call->arena;
        const Json *inner =
            strchr("[{\"", json->string[0]) ? json_parse(arena, span_of(json->string), NULL) : NULL;
        if (inner)
            slice_edit_offer(edit, inner);
    } else if (json->kind == JSON_ARRAY || json->kind == JSON_OBJECT) {
        VEC_EACH (member, &json->members) {
            if (member->key)
                offer_text(edit, member->key);
            slice_edit_offer(edit, member->value);
        }
    }
}

/* Without them in the slice, the node's references would read as empty. */
static void include_referenced_nodes(SliceEdit *edit, const Section *section)
{
    Arena *arena = edit->plan.file->call->arena;
    StringList keys = literal_strings(arena, section_attribute(section, "node_paths"));
    VEC_EACH (key, &keys) {
        LiteralMentions paths =
            literal_mentions(arena, section_property(section, *key), "NodePath");
        VEC_EACH (path, &paths) {
            const SceneNode *node = scene_resolve(edit->plan.target, path->argument);
            if (node)
                slice_include(&edit->plan, node, DETAIL_SCRIPT);
        }
    }
}

static StringList keys_of(Arena *arena, const Section *section)
{
    StringList keys = {0};
    for (size_t i = 0; section && i < section->properties.count; i++)
        VEC_PUSH(arena, &keys, span_copy(arena, section->properties.items[i].key));
    return keys;
}

static NodeOrigin *origin_of(const SceneNode *node)
{
    const SceneNode *instance = node;
    while (!instance->local)
        instance = instance->parent;
    if (!instance->is_instance)
        return NULL;
    NodeOrigin *origin = ARENA_NEW(node->scene->call->arena, NodeOrigin);
    *origin = (NodeOrigin){scene_instance_path(instance), scene_relative_path(instance, node)};
    return origin;
}

bool slice_edit_begin(SliceEdit *edit, ResourceFile *file, SceneNode *node)
{
    *edit = (SliceEdit){.plan = node ? slice_plan(node, DETAIL_FULL) : (SlicePlan){.file = file}};
    const Section *section = splice_target(&(Splice){.file = file, .node = node});
    edit->request.lines = keys_of(file->call->arena, section);
    edit->request.origin = node ? origin_of(node) : NULL;
    if (!resource_file_worker(file))
        return false;
    if (node && section)
        include_referenced_nodes(edit, section);
    return true;
}

bool slice_edit_cut(SliceEdit *edit)
{
    return slice_write(&edit->plan, "before", &edit->request.slice);
}

bool slice_edit_finish(SliceEdit *edit, SliceChanges changes)
{
    ResourceFile *file = edit->plan.file;
    Splice splice = {.file = file, .node = edit->plan.target};
    VerifyRequest request = {.original = edit->request.slice};
    for (int checks = 0; changes.sections.count; checks++) {
        if (checks == MOST_CHECKS)
            return call_fail(file->call, ERR_VALUE_NOT_KEPT,
                             "%s: Godot would not load it as it was set; check the setters that "
                             "touch it, or set it when the game runs",
                             changes.sections.items[0].changes.items[0].key);
        if (!splice_changes(&splice, &changes) ||
            !slice_write(&edit->plan, "after", &request.slice) ||
            !ask_verify(file->call, file->worker, &request, &changes))
            return false;
    }
    if (splice.node)
        layout_drop_empty_override(splice.node);
    return true;
}
