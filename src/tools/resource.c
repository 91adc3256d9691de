/* .tres and .res files. */
#include "authoring/binary.h"
#include "authoring/properties.h"
#include "authoring/slice_edit.h"
#include "authoring/structure.h"
#include "content/clip_reading.h"
#include "engine/worker.h"
#include "format/value.h"
#include "generated/handlers.h"
#include "generated/messages.h"
#include "tools/page.h"

enum {
    PROPERTY_BYTES = 16000,
};

static const char *class_of(const ResourceFile *file)
{
    return section_attribute_string(file->call->arena, file->header, "type");
}

static bool refuse_special(Call *call, const char *class_name)
{
    if (text_equal(class_name, "PackedScene"))
        return call_fail(call, ERR_INVALID_VALUE,
                         "a PackedScene is not edited as a resource; use the scene tools");
    return !text_ends_with(class_name, "Script") ||
           call_fail(call, ERR_INVALID_VALUE,
                     "a %s is not edited as a resource; write the script's file", class_name);
}

static ResourceFile *open_resource(Call *call, const char *path)
{
    ResourceFile *file = resource_file_open(call, path);
    if (!file)
        return NULL;
    if (class_of(file) && document_find(file->document, "resource"))
        return refuse_special(call, class_of(file)) ? file : NULL;
    call_set_error(call, ERR_PARSE_ERROR,
                   "%s lacks a type or a [resource] section; correct the file", path);
    return NULL;
}

static bool save(ResourceFile *file, const Write *options, ResourceEdited *result)
{
    result->success = true;
    result->resource_path = file->source.path;
    result->class_name = class_of(file);
    return resource_file_save(file, options, &result->written);
}

bool tool_create_resource(Call *call, const CreateResourceArgs *args, ResourceEdited *result)
{
    ResourceFile *file = resource_file_create(call, args->resource_path, args->overwrite,
                                              span_of("[gd_resource format=3]\n\n[resource]\n"));
    ResolveClassReply class;
    if (!file || !structure_resolve_class(file, args->class_name, "Resource", &class) ||
        !refuse_special(call, class.native))
        return false;
    section_set_attribute_string(file->document, file->header, "type", class.native);
    return (!class.script || properties_set_script(file, NULL, class.script)) &&
           (!args->properties || properties_set(file, NULL, args->properties)) &&
           save(file, &args->write, result);
}

bool tool_set_resource_properties(Call *call, const SetResourcePropertiesArgs *args,
                                  ResourceEdited *result)
{
    ResourceFile *file = open_resource(call, args->resource_path);
    return file && source_expect(call, &file->source, args->write.expected_hash) &&
           properties_set(file, NULL, args->properties) && save(file, &args->write, result);
}

static ResourceFile *open_tile_set(Call *call, const char *path)
{
    if (!file_exists(project_file(call, path)))
        return resource_file_create(
            call, path, false, span_of("[gd_resource type=\"TileSet\" format=3]\n\n[resource]\n"));
    ResourceFile *file = open_resource(call, path);
    if (!file || text_equal(class_of(file), "TileSet"))
        return file;
    call_set_error(call, ERR_INVALID_PATH, "%s is a %s; give a TileSet or a new path", path,
                   class_of(file));
    return NULL;
}

bool tool_set_tileset(Call *call, const SetTilesetArgs *args, SetTilesetResult *result)
{
    ResourceFile *file = open_tile_set(call, args->resource_path);
    SliceEdit edit;
    if (!file || !source_expect(call, &file->source, args->write.expected_hash) ||
        !slice_edit_begin(&edit, file, NULL))
        return false;
    slice_edit_offer(&edit, tile_set_change_encode(call->arena, &args->tile_set_change));
    ChangeTilesetReply reply;
    if (!slice_edit_cut(&edit) ||
        !ask_change_tileset(call, file->worker,
                            &(ChangeTilesetRequest){edit.request, args->tile_set_change}, &reply))
        return false;
    result->has_source = reply.has_source;
    result->source = reply.source;
    result->tile_count = reply.tile_count;
    return slice_edit_finish(&edit, reply.slice_changes) &&
           save(file, &args->write, &result->resource_edited);
}

/* Our own parser says more of what is wrong with a text file than the engine does. */
static bool read_checked(Call *call, const char *path, Source *source, ResourceFile **file)
{
    if (is_binary_path(path))
        return source_read(call, path, source);
    *file = open_resource(call, path);
    if (*file)
        *source = (*file)->source;
    return *file;
}

bool tool_get_resource_info(Call *call, const GetResourceInfoArgs *args,
                            GetResourceInfoResult *result)
{
    Source source;
    ResourceFile *file = NULL;
    Channel *worker = read_checked(call, args->resource_path, &source, &file)
                          ? worker_for_project(call, PREPARE_ALL)
                          : NULL;
    if (!worker)
        return false;
    worker_note_use(call, worker, args->resource_path);
    DescribeResourceRequest request = {args->resource_path, MIN_OF(args->offset, INT32_MAX),
                                       args->max_properties};
    DescribeResourceReply reply;
    if (!ask_describe_resource(call, worker, &request, &reply))
        return false;

    Page page = page_start(0, args->max_properties);
    if (clips_are_in(reply.class_name)) {
        if (!file && !(file = resource_file_open(call, args->resource_path)))
            return false;
        ClipReader clips = {.only = args->animation};
        result->animations = clips_of_resource(&clips, file);
        page.bytes_left -= clips.bytes;
    }
    VEC_EACH (property, &reply.properties) {
        bool shown = result->animations.count && clips_are_under(span_of(property->name));
        ValueReader values = {.arena = call->arena, .budget = shown ? 0 : PROPERTY_BYTES};
        property->value = value_read(&values, span_of(property->value->string));
        if (page_takes(&page, json_size(stored_property_encode(call->arena, property))))
            VEC_PUSH(call->arena, &result->properties, *property);
    }
    if (reply.broken_script)
        VEC_PUSH(call->arena, &result->warnings,
                 text_format(call->arena, "%s does not compile, so its properties are not shown",
                             reply.broken_script));
    result->resource_path = args->resource_path;
    result->class_name = reply.class_name;
    result->source_hash = source_hash(call, &source);
    result->next_offset = request.offset + page.taken;
    result->truncated = result->has_next_offset = result->next_offset < reply.total;
    return true;
}
