/* .tres and .res files. */
#include "authoring/binary.h"
#include "authoring/properties.h"
#include "authoring/structure.h"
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

/* Our own parser says more of what is wrong with a text file than the engine does. */
static bool read_checked(Call *call, const char *path, Source *source)
{
    if (is_binary_path(path))
        return source_read(call, path, source);
    const ResourceFile *file = open_resource(call, path);
    if (file)
        *source = file->source;
    return file;
}

bool tool_get_resource_info(Call *call, const GetResourceInfoArgs *args,
                            GetResourceInfoResult *result)
{
    Source source;
    Channel *worker = read_checked(call, args->resource_path, &source)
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
    VEC_EACH (property, &reply.properties) {
        ValueReader values = {.arena = call->arena, .budget = PROPERTY_BYTES};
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
