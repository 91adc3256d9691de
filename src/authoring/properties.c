#include "authoring/properties.h"

#include "authoring/blame.h"
#include "authoring/scene_layout.h"
#include "authoring/slice.h"
#include "authoring/splice.h"
#include "engine/worker.h"
#include "generated/messages.h"
#include "project/paths.h"

enum {
    /* The first check may find defaults that have to be written out, and the second confirms. */
    MOST_CHECKS = 3,
    LONGEST_PATH = 4096,
};

typedef struct {
    SlicePlan plan;
    ApplyRequest request;
    Map seen;
} Edit;

const Json *properties_one(Arena *arena, const char *key, const Json *value)
{
    Json *object = json_object(arena);
    json_put(arena, object, key, value);
    return object;
}

/* Only the worker knows which strings are meant as files, so it is told of each that could be. */
static void offer_file(Edit *edit, const char *given)
{
    Call *call = edit->plan.file->call;
    FileOffer offer = {.path = project_resolve(call, given, PATH_KIND_FILE, NULL)};
    if (offer.path) {
        worker_note_use(call, edit->plan.file->worker, offer.path);
    } else {
        offer.code = error_code_names[call->error_code];
        offer.error = call_recover(call);
    }
    VEC_PUSH(call->arena, &edit->request.files, (ApplyRequestFilesEntry){given, offer});
}

/* Likewise, a node that a string could name is put in the slice. */
static void offer_nodes(Edit *edit, const char *path)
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

static void offer_text(Edit *edit, const char *text)
{
    Arena *arena = edit->plan.file->call->arena;
    if (!*text || strlen(text) > LONGEST_PATH || !map_add(arena, &edit->seen, text))
        return;
    if (text_starts_with(text, "res://") || text_starts_with(text, "uid://"))
        offer_file(edit, text);
    else if (edit->plan.target && !strpbrk(text, ":\"\n"))
        offer_nodes(edit, text);
}

static void offer_all(Edit *edit, const Json *json)
{
    if (json->kind == JSON_STRING) {
        offer_text(edit, json->string);
        const Json *inner =
            strchr("[{\"", json->string[0])
                ? json_parse(edit->plan.file->call->arena, span_of(json->string), NULL)
                : NULL;
        if (inner)
            offer_all(edit, inner);
    } else if (json->kind == JSON_ARRAY || json->kind == JSON_OBJECT) {
        VEC_EACH (member, &json->members) {
            if (member->key && json != edit->request.properties)
                offer_text(edit, member->key);
            offer_all(edit, member->value);
        }
    }
}

/* Without them in the slice, the node's references would read as empty. */
static void include_referenced_nodes(Edit *edit, const Section *section)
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

static SlicePlan plan_for(ResourceFile *file, SceneNode *node)
{
    return node ? slice_plan(node, DETAIL_FULL) : (SlicePlan){.file = file};
}

static bool apply(Edit *edit, SliceChanges *changes)
{
    ResourceFile *file = edit->plan.file;
    return slice_write(&edit->plan, "before", &edit->request.slice) &&
           ask_apply(file->call, file->worker, &edit->request, changes);
}

static bool confirm(Edit *edit, Splice *splice, SliceChanges changes)
{
    ResourceFile *file = splice->file;
    VerifyRequest request = {.original = edit->request.slice};
    for (int checks = 0; changes.sections.count; checks++) {
        if (checks == MOST_CHECKS)
            return call_fail(file->call, ERR_VALUE_NOT_KEPT,
                             "%s: Godot would not load it as it was set; check the setters that "
                             "touch it, or set it when the game runs",
                             changes.sections.items[0].changes.items[0].key);
        if (!splice_changes(splice, &changes) ||
            !slice_write(&edit->plan, "after", &request.slice) ||
            !ask_verify(file->call, file->worker, &request, &changes))
            return false;
    }
    return true;
}

static bool check_unique_name(SceneNode *node)
{
    const SceneNode *first = scene_is_unique(node) ? scene_unique_rival(node, node->name) : NULL;
    return !first || call_fail(node->scene->call, ERR_NAME_TAKEN,
                               "'%s' has the unique name %%%s already; rename one of them",
                               scene_path(first), node->name);
}

static bool run(ResourceFile *file, SceneNode *node, const Json *properties, StringList reset)
{
    Call *call = file->call;
    if (!resource_file_worker(file))
        return false;
    Splice splice = {.file = file, .node = node};
    Edit edit = {.plan = plan_for(file, node)};
    edit.request = (ApplyRequest){
        .properties = properties,
        .reset = reset,
        .lines = keys_of(call->arena, splice_target(&splice)),
        .origin = node ? origin_of(node) : NULL,
    };
    offer_all(&edit, properties);
    if (node && node->section)
        include_referenced_nodes(&edit, node->section);

    SliceChanges changes;
    if (!apply(&edit, &changes)) {
        /* The setter may have wanted children or siblings. */
        if (call->error_code != ERR_VALUE_NOT_KEPT || !node)
            return blame_missing_member(file, node);
        call_recover(call);
        edit.plan.whole = true;
        if (!apply(&edit, &changes))
            return false;
    }
    if (!confirm(&edit, &splice, changes))
        return false;
    if (node)
        layout_drop_empty_override(node);
    return !node || !json_get(properties, "unique_name_in_owner") || check_unique_name(node);
}

/* The script decides which other properties there are, so it is a step of its own. */
static bool set_script_from(ResourceFile *file, SceneNode *node, const Json *value)
{
    if (value->kind == JSON_NULL)
        return properties_set_script(file, node, NULL);
    const char *given = json_text(value) ? value->string : json_text(json_get(value, "path"));
    if (!given)
        return call_fail(file->call, ERR_INVALID_VALUE,
                         "script: that is not a script; give \"res://….gd\" or null");
    /* A script that is embedded in the file can only be the one that is there. */
    if (text_starts_with(given, text_format(file->call->arena, "%s::", file->source.path)))
        return true;
    const char *path = project_resolve(file->call, given, PATH_KIND_FILE, "gd cs");
    return path && properties_set_script(file, node, path);
}

bool properties_set(ResourceFile *file, SceneNode *node, const Json *properties)
{
    const Json *script = json_get(properties, "script");
    if (script && !set_script_from(file, node, script))
        return false;
    Json *others = json_object(file->call->arena);
    VEC_EACH (member, &properties->members) {
        if (!text_equal(member->key, "script"))
            json_put(file->call->arena, others, member->key, member->value);
    }
    return !others->members.count || run(file, node, others, (StringList){0});
}

static void remove_line(ResourceFile *file, Section *section, const char *key)
{
    resource_file_set(file, section, key, (Span){0}, 0);
    splice_mark_node_path(file->document, section, key, false);
}

/* Checks the script that the section now names, and drops the values of exports that it lacks. */
static bool adopt_script(ResourceFile *file, SceneNode *node, const char *path, bool had_script)
{
    Call *call = file->call;
    Section *section = splice_target(&(Splice){.file = file, .node = node});
    SlicePlan plan = plan_for(file, node);
    AdoptScriptRequest request = {
        .script = path, .lines = had_script ? keys_of(call->arena, section) : (StringList){0}};
    AdoptScriptReply reply;
    if (!slice_write(&plan, "before", &request.slice) ||
        !ask_adopt_script(call, file->worker, &request, &reply))
        return false;
    VEC_EACH (key, &reply.homeless) {
        resource_file_warn(
            file, "the value of %s was removed, since the script no longer exports it", *key);
        remove_line(file, section, *key);
    }
    if (!node)
        section_set_attribute_string(file->document, file->header, "script_class",
                                     reply.class_name);
    return true;
}

static size_t script_position(const Section *section)
{
    size_t position = section->properties.count;
    while (position && span_starts_with(section->properties.items[position - 1].key, "metadata/"))
        position--;
    return position;
}

bool properties_set_script(ResourceFile *file, SceneNode *node, const char *script_path)
{
    Splice splice = {.file = file, .node = node};
    const SceneNode *holder = node ? scene_property_holder(node, "script") : NULL;
    const ResourceFile *holder_file = holder ? holder->scene->file : file;
    Span current = section_property(holder ? holder->section : splice_target(&splice), "script");
    const Section *listed = resource_file_referent(holder_file, current);
    bool external = listed && span_is(listed->tag, "ext_resource");
    if (script_path
            ? external && text_equal(resource_file_external_path(holder_file, listed), script_path)
            : !listed)
        return true;

    /* Preparing the project may give the script its UID. */
    if (!resource_file_worker(file))
        return false;
    const char *id = script_path ? resource_file_add_external(file, script_path, "Script") : "";
    if (!id)
        return false;
    Section *section = node ? layout_override(node) : splice_target(&splice);
    const char *literal =
        text_format(file->call->arena, "ExtResource(%s)", literal_quote(file->call->arena, id));
    if (!script_path)
        literal = node && scene_property_holder(scene_source(node), "script") ? "null" : NULL;
    resource_file_set(file, section, "script", literal ? span_of(literal) : (Span){0},
                      script_position(section));
    remove_line(file, section, "metadata/_custom_type_script");
    return adopt_script(file, node, script_path, listed);
}

bool properties_reset(SceneNode *node, const StringList *names)
{
    ResourceFile *file = node->scene->file;
    StringList unwritten = {0};
    VEC_EACH (name, names) {
        if (!section_property(node->section, *name).data) {
            VEC_PUSH(file->call->arena, &unwritten, *name);
            continue;
        }
        remove_line(file, node->section, *name);
        if (text_equal(*name, "script") && !adopt_script(file, node, NULL, true))
            return false;
    }
    layout_drop_empty_override(node);
    /* A name without a line may be stored as another, as `position` is in `transform`. */
    return !unwritten.count || run(file, node, json_object(file->call->arena), unwritten);
}
