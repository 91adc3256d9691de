#include "authoring/properties.h"

#include "authoring/blame.h"
#include "authoring/scene_layout.h"
#include "authoring/slice_edit.h"
#include "authoring/splice.h"
#include "generated/messages.h"
#include "project/paths.h"

const Json *properties_one(Arena *arena, const char *key, const Json *value)
{
    Json *object = json_object(arena);
    json_put(arena, object, key, value);
    return object;
}

static bool check_unique_name(SceneNode *node)
{
    const SceneNode *first = scene_is_unique(node) ? scene_unique_rival(node, node->name) : NULL;
    return !first || call_fail(node->scene->call, ERR_NAME_TAKEN,
                               "'%s' has the unique name %%%s already; rename one of them",
                               scene_path(first), node->name);
}

static bool apply(SliceEdit *edit, ApplyRequest request, SliceChanges *changes)
{
    if (!slice_edit_cut(edit))
        return false;
    request.edit = edit->request;
    return ask_apply(edit->plan.file->call, edit->plan.file->worker, &request, changes);
}

static bool run(ResourceFile *file, SceneNode *node, const Json *properties, StringList reset)
{
    SliceEdit edit;
    if (!slice_edit_begin(&edit, file, node))
        return false;
    VEC_EACH (member, &properties->members)
        slice_edit_offer(&edit, member->value);

    ApplyRequest request = {.properties = properties, .reset = reset};
    SliceChanges changes;
    if (!apply(&edit, request, &changes)) {
        /* The setter may have wanted children or siblings. */
        if (file->call->error_code != ERR_VALUE_NOT_KEPT || !node)
            return blame_missing_member(file, node);
        call_recover(file->call);
        edit.plan.whole = true;
        if (!apply(&edit, request, &changes))
            return false;
    }
    return slice_edit_finish(&edit, changes) &&
           (!node || !json_get(properties, "unique_name_in_owner") || check_unique_name(node));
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
    SliceEdit edit;
    if (!slice_edit_begin(&edit, file, node) || !slice_edit_cut(&edit))
        return false;
    AdoptScriptRequest request = {edit.request.slice, path,
                                  had_script ? edit.request.lines : (StringList){0}};
    AdoptScriptReply reply;
    if (!ask_adopt_script(call, file->worker, &request, &reply))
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
                      splice_script_position(section));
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
