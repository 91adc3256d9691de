/* UIDs. They are written as text: resaving in the engine would drop those that are there. */
#include "authoring/binary.h"
#include "authoring/resource_file.h"
#include "base/path.h"
#include "base/utf8.h"
#include "engine/prepare.h"
#include "format/uid.h"
#include "generated/handlers.h"
#include "project/paths.h"

#define SIDECAR_EXTENSIONS "gd cs gdshader gdshaderinc"

enum {
    LISTING_BYTES = 8000,
};

bool tool_get_uid(Call *call, const GetUidArgs *args, GetUidResult *result)
{
    result->uid = project_uid_of(call, args->file_path);
    if (!result->uid && is_binary_path(args->file_path)) {
        Source source;
        int64_t uid;
        if (!source_read(call, args->file_path, &source) || !binary_aware_uid(call, &source, &uid))
            return false;
        result->uid = uid_format(call->arena, uid);
    }
    result->file = args->file_path;
    result->absolute_path = project_file(call, args->file_path);
    result->exists = result->uid;
    result->message =
        result->uid
            ? NULL
            : "The file has no UID; update_project_uids gives one to each file that can have one.";
    return true;
}

typedef struct {
    Source source;
    Span content;
} PendingWrite;

typedef struct {
    Call *call;
    StringList texts;
    /* By path, the UIDs that this call gives. */
    Map given;
    VEC(PendingWrite) writes;
    UpdateProjectUidsResult *result;
} Update;

static void survey(Update *update)
{
    Call *call = update->call;
    INDEX_SCOPE(index, call);
    VEC_EACH (file, index_files(index)) {
        bool is_text = path_has_extension((*file)->path, "tscn tres");
        if ((*file)->linked || (!is_text && !path_has_extension((*file)->path, SIDECAR_EXTENSIONS)))
            continue;
        const char *path = text_copy(call->arena, (*file)->path);
        if (is_text)
            VEC_PUSH(call->arena, &update->texts, path);
        if (index_uid(index, *file) != UID_NONE)
            continue;
        const char *uid = uid_format(call->arena, uid_generate());
        map_put(call->arena, &update->given, path, uid);
        if (!is_text) {
            Source sidecar = {.path = text_format(call->arena, "%s.uid", path)};
            VEC_PUSH(call->arena, &update->writes,
                     (PendingWrite){sidecar, span_of(text_format(call->arena, "%s\n", uid))});
        }
    }
    update->result->script_uids_missing = (int64_t)update->writes.count;
}

static const char *uid_for(Update *update, const char *path)
{
    const char *given = map_get(&update->given, path);
    return given ? given : project_uid_of(update->call, path);
}

static bool update_text(Update *update, const char *path)
{
    ResourceFile *file = resource_file_open(update->call, path);
    if (!file)
        return false;
    section_set_attribute_string(file->document, file->header, "uid", uid_for(update, path));
    VEC_EACH (section, &file->document->sections) {
        if (!span_is((*section)->tag, "ext_resource"))
            continue;
        const char *target = resource_file_external_path(file, *section),
                   *uid = uid_for(update, target);
        if (uid)
            section_set_attribute_string(file->document, *section, "uid", uid);
        if (!text_equal(target, resource_file_stored_path(file, *section)))
            section_set_attribute_string(file->document, *section, "path", target);
    }
    Span content = document_render(file->document);
    bool is_scene = path_has_extension(path, "tscn");
    update->result->scenes_processed += is_scene;
    if (!span_equal(content, file->source.content)) {
        VEC_PUSH(update->call->arena, &update->writes, (PendingWrite){file->source, content});
        ++*(is_scene ? &update->result->scenes_saved : &update->result->resources_saved);
    }
    return true;
}

static bool write_each(Update *update, bool dry_run)
{
    Call *call = update->call;
    Buffer paths = {.arena = call->arena}, diff = {.arena = call->arena};
    VEC_EACH (write, &update->writes) {
        /* A sidecar can exist with no UID in it, and an import may have made one by now. */
        if (!write->source.exists && !source_claim(call, write->source.path, true, &write->source))
            return false;
        if (!dry_run && !source_replace_permitted(call, &write->source, write->content))
            return false;
        if (paths.length <= LISTING_BYTES)
            buffer_format(&paths, "%s\n", write->source.path);
        if (diff.length <= LISTING_BYTES)
            buffer_add_text(&diff, source_diff(call, write->source.path, write->source.content,
                                               write->content));
    }
    update->result->output = utf8_abbreviate(call->arena, buffer_text(&paths), LISTING_BYTES);
    update->result->diff = utf8_abbreviate(call->arena, buffer_text(&diff), LISTING_BYTES);
    return true;
}

static bool write_all(Update *update, bool dry_run)
{
    Call *call = update->call;
    FileChanges changes = {0};
    for (size_t i = 0; !dry_run && i < update->writes.count; i++)
        VEC_PUSH(call->arena, &changes.paths, update->writes.items[i].source.path);
    if (!source_permit_all(call, &changes) || !write_each(update, dry_run))
        return false;
    source_announce_all(call, &changes);
    return true;
}

bool tool_update_project_uids(Call *call, const UpdateProjectUidsArgs *args,
                              UpdateProjectUidsResult *result)
{
    Godot godot;
    if (!godot_find(call, &godot))
        return false;
    if (godot.version_number < GODOT_VERSION(4, 4, 0))
        return call_fail(
            call, ERR_UNSUPPORTED,
            "scripts have UIDs from Godot 4.4 on, and this is %s; set GODOT_PATH to a newer one",
            godot.version);
    Update before = {.call = call, .result = result}, update = before;
    survey(&before);
    int64_t missing = result->script_uids_missing;
    /* Assets get their UIDs by being imported, which gives scripts theirs as well. */
    if (!args->dry_run && !prepare_project(call, &godot, PREPARE_ALL))
        return false;
    survey(&update);
    VEC_EACH (path, &update.texts) {
        if (!call_continue(call, "reading the project's scenes") || !update_text(&update, *path))
            return false;
    }
    result->success = true;
    result->saved = !args->dry_run;
    result->resource_root = "res://";
    result->script_uids_missing = result->script_uids_generated = missing;
    return write_all(&update, args->dry_run);
}
