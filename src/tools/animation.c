/* set_animation. */
#include "authoring/slice_edit.h"
#include "generated/handlers.h"
#include "generated/messages.h"

/* The node that a player's track paths start at. NULL on failure. */
static SceneNode *find_origin(SceneNode *player)
{
    Call *call = player->scene->call;
    const SceneNode *holder = scene_property_holder(player, "root_node");
    const char *path =
        holder ? section_property_string(call->arena, holder->section, "root_node") : "..";
    SceneNode *origin = path ? scene_resolve(player, path) : NULL;
    if (!origin)
        call_set_error(call, ERR_NODE_NOT_FOUND,
                       "the root_node of '%s' is not in this scene; set it to the node that track "
                       "paths start at",
                       scene_path(player));
    return origin;
}

/* Puts the animated nodes in the slice. A path from the scene's root becomes one from the origin.
 */
static bool include_animated(SliceEdit *edit, TrackList *tracks)
{
    SceneNode *origin = find_origin(edit->plan.target);
    if (!origin)
        return false;
    Call *call = origin->scene->call;
    slice_include(&edit->plan, origin, DETAIL_PLACE);
    for (size_t i = 0; i < tracks->count; i++) {
        Track *track = &tracks->items[i];
        size_t length = strcspn(track->path, ":");
        const char *path = span_copy(call->arena, (Span){track->path, length});
        SceneNode *node = scene_resolve(origin, path);
        if (!node || !length) {
            if (!node && !(node = scene_find(origin->scene, path)))
                return call_fail_within(call, "tracks[%zu].path", i);
            track->path = text_format(call->arena, "%s%s", scene_relative_path(origin, node),
                                      track->path + length);
        }
        slice_include(&edit->plan, node, DETAIL_FULL);
    }
    return true;
}

static bool change(SliceEdit *edit, ChangeClipRequest *request, ChangeClipReply *reply)
{
    ResourceFile *file = edit->plan.file;
    slice_edit_offer(edit, clip_encode(file->call->arena, &request->clip));
    if (!slice_edit_cut(edit))
        return false;
    request->edit = edit->request;
    return ask_change_clip(file->call, file->worker, request, reply) &&
           slice_edit_finish(edit, reply->slice_changes);
}

/* NULL on failure. */
static ResourceFile *change_other_file(SliceEdit *scene_edit, ChangeClipRequest request,
                                       const char *path)
{
    ResourceFile *file = resource_file_open(scene_edit->plan.file->call, path);
    SliceEdit edit;
    Slice scene;
    if (!file || !slice_edit_begin(&edit, file, NULL))
        return NULL;
    scene_edit->plan.file->worker = file->worker;
    request.file = path;
    request.scene = &scene;
    return slice_write(&scene_edit->plan, "scene", &scene) &&
                   change(&edit, &request, &(ChangeClipReply){0})
               ? file
               : NULL;
}

typedef VEC(ResourceFile *) ResourceFiles;

/* The scene comes last, so that it never names a clip that is not there. */
static bool save_all(ResourceFile *scene, const ResourceFiles *others, const Write *options,
                     SetAnimationResult *result)
{
    Call *call = scene->call;
    if (others->count && !options->dry_run && !source_permit(call, scene->source.path))
        return false;
    Buffer diffs = {.arena = call->arena};
    VEC_EACH (file, others) {
        Written written = {0};
        if (!resource_file_save(*file, &(Write){.dry_run = options->dry_run}, &written))
            return false;
        if (written.changed)
            VEC_PUSH(call->arena, &result->other_files, (*file)->source.path);
        buffer_add_text(&diffs, written.diff);
        VEC_EACH (warning, &written.warnings)
            resource_file_warn(scene, "%s", *warning);
    }
    Written *written = &result->scene_edited.written;
    if (!resource_file_save(scene, options, written))
        return result->other_files.count && !options->dry_run &&
               call_fail_within(call, "%s has been saved, but not the scene",
                                result->other_files.items[0]);
    buffer_add_text(&diffs, written->diff);
    written->diff = buffer_text(&diffs);
    written->changed |= result->other_files.count > 0;
    return true;
}

bool tool_set_animation(Call *call, const SetAnimationArgs *args, SetAnimationResult *result)
{
    Scene *scene = scene_open(call, args->scene_path);
    if (!scene || !source_expect(call, &scene->file->source, args->write.expected_hash))
        return false;
    SceneNode *node = scene_find(scene, args->node_path);
    SliceEdit edit;
    if (!node || !slice_edit_begin(&edit, scene->file, node))
        return false;
    ChangeClipRequest request = {.clip = args->clip, .remove = args->remove};
    bool is_sprite = text_starts_with(scene_node_type(node), "AnimatedSprite");
    if (request.clip.tracks.count && !is_sprite && !include_animated(&edit, &request.clip.tracks))
        return false;
    ChangeClipReply reply;
    if (!change(&edit, &request, &reply))
        return false;
    VEC_EACH (warning, &reply.warnings)
        resource_file_warn(scene->file, "%s", *warning);

    ResourceFiles others = {0};
    VEC_EACH (path, &reply.other_files) {
        ResourceFile *file = change_other_file(&edit, request, *path);
        if (!file)
            return false;
        VEC_PUSH(call->arena, &others, file);
    }
    result->scene_edited.success = true;
    result->scene_edited.scene_path = args->scene_path;
    return save_all(scene->file, &others, &args->write, result);
}
