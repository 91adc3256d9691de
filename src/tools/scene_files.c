/* The tools that make a new file of or from a scene. */
#include "authoring/properties.h"
#include "authoring/scene_layout.h"
#include "authoring/slice.h"
#include "authoring/structure.h"
#include "base/path.h"
#include "generated/handlers.h"
#include "generated/messages.h"
#include "project/paths.h"

static bool make_root(SceneNode *root, const CreateSceneArgs *args)
{
    ResourceFile *file = root->scene->file;
    Godot godot;
    if (!godot_find(file->call, &godot))
        return false;
    if (godot.version_number >= GODOT_VERSION(4, 6, 0))
        section_set_attribute(file->document, root->section, "unique_id",
                              layout_fresh_unique_id(root));
    if (args->inherits)
        return structure_set_instance(root, args->inherits);
    ResolveClassReply class;
    if (!structure_resolve_class(file, args->root_node_type ? args->root_node_type : "Node2D",
                                 "Node", &class))
        return false;
    section_set_attribute_string(file->document, root->section, "type", class.native);
    return !class.script || properties_set_script(file, root, class.script);
}

bool tool_create_scene(Call *call, const CreateSceneArgs *args, SceneEdited *result)
{
    const char *text = text_format(call->arena, "[gd_scene format=3]\n\n[node name=%s]\n",
                                   literal_quote(call->arena, args->root_name));
    Scene *scene = scene_from_file(
        resource_file_create(call, args->scene_path, args->overwrite, span_of(text)));
    result->success = true;
    result->scene_path = args->scene_path;
    return scene && make_root(scene->root, args) &&
           resource_file_save(scene->file, &args->write, &result->written);
}

/* The scene's text as it must read in another folder. */
static Span portable_text(const ResourceFile *file)
{
    VEC_EACH (section, &file->document->sections) {
        if (span_is((*section)->tag, "ext_resource"))
            section_set_attribute_string(file->document, *section, "path",
                                         resource_file_stored_path(file, *section));
    }
    return document_render(file->document);
}

bool tool_save_scene(Call *call, const SaveSceneArgs *args, SceneEdited *result)
{
    Scene *scene = scene_open(call, args->scene_path);
    if (!scene)
        return false;
    ResourceFile *file = scene->file;
    result->success = true;
    result->scene_path = args->new_path ? args->new_path : args->scene_path;
    if (text_equal(result->scene_path, args->scene_path))
        return resource_file_save(file, &args->write, &result->written);

    /* For a copy, the hash is that of the scene that was read. */
    if (!source_expect(call, &file->source, args->write.expected_hash))
        return false;
    file = resource_file_create(call, args->new_path, args->overwrite, portable_text(file));
    return file &&
           resource_file_save(file, &(Write){.dry_run = args->write.dry_run}, &result->written);
}

/* What the engine saves outside the editor names its external resources by path alone. */
static void add_uids(ResourceFile *file)
{
    VEC_EACH (section, &file->document->sections) {
        if (span_is((*section)->tag, "ext_resource"))
            section_set_attribute_string(
                file->document, *section, "uid",
                project_uid_of(file->call, resource_file_stored_path(file, *section)));
    }
}

bool tool_export_mesh_library(Call *call, const ExportMeshLibraryArgs *args,
                              ExportMeshLibraryResult *result)
{
    Source existing;
    Scene *scene = source_claim(call, args->output_path, args->overwrite, &existing)
                       ? scene_open(call, args->scene_path)
                       : NULL;
    if (!scene)
        return false;
    SlicePlan plan = slice_plan(scene->root, DETAIL_FULL);
    plan.whole = true;
    BuildMeshLibraryRequest request = {.names = args->mesh_item_names};
    BuildMeshLibraryReply reply;
    if (!slice_write(&plan, "before", &request.slice))
        return false;
    request.to = path_join(call->arena, scene->file->worker->folder, "library.tres");
    Span text;
    if (!ask_build_mesh_library(call, scene->file->worker, &request, &reply) ||
        !channel_take_file(call, request.to, &text))
        return false;

    ResourceFile *library = resource_file_create(call, args->output_path, args->overwrite, text);
    if (!library)
        return false;
    add_uids(library);
    result->success = true;
    result->output_path = args->output_path;
    result->items = reply.items;
    return resource_file_save(library, &args->write, &result->written);
}
