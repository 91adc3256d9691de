#include "authoring/file_values.h"

#include "base/path.h"
#include "project/paths.h"

const char *file_resource_path(const ResourceFile *file, const Section *resource)
{
    if (span_is(resource->tag, "ext_resource"))
        return resource_file_stored_path(file, resource);
    Arena *arena = file->call->arena;
    return text_format(arena, "%s::%s", file->source.path,
                       section_attribute_string(arena, resource, "id"));
}

static const Json *resolve(ValueReader *reader, const Literal *reference)
{
    const ResourceFile *file = reader->context;
    const Section *section = resource_file_referent(file, reference->text);
    if (!section)
        return json_null();
    Arena *arena = reader->arena;
    Json *json = value_resource(arena, section_attribute_string(arena, section, "type"),
                                file_resource_path(file, section));
    if (span_is(section->tag, "ext_resource"))
        return json;

    Json *properties = json_object(arena);
    size_t shown = 0;
    for (; shown < MIN_OF(section->properties.count, (size_t)VALUE_MAX_ITEMS) && reader->budget;
         shown++) {
        const Entry *property = &section->properties.items[shown];
        reader->budget -= MIN_OF(reader->budget, property->key.length);
        json_put(arena, properties, span_copy(arena, property->key),
                 value_read(reader, property->value));
    }
    json_put(arena, json, "properties", properties);
    if (shown < section->properties.count)
        json_put(arena, json, "truncated", json_bool(true));
    return json;
}

const Json *file_value(const ResourceFile *file, Span literal, size_t *budget)
{
    ValueReader reader = {file->call->arena, *budget, resolve, file, 0};
    const Json *value = value_read(&reader, literal);
    *budget = reader.budget;
    return value;
}

bool file_follow(ResourceFile *file, Span reference, Map *opened, FoundResource *found)
{
    const Section *section = resource_file_referent(file, reference);
    bool external = section && span_is(section->tag, "ext_resource");
    *found = (FoundResource){file, external ? NULL : section};
    const char *path = external ? resource_file_external_path(file, section) : "";
    if (!path_has_extension(path, "tres res"))
        return true;
    ResourceFile *other = map_get(opened, path);
    const char *inside = other ? NULL : project_resolve(file->call, path, PATH_KIND_FILE, NULL);
    if (inside)
        other = resource_file_open(file->call, inside);
    if (!other)
        return false;
    map_put(file->call->arena, opened, path, other);
    *found = (FoundResource){other, document_find(other->document, "resource")};
    return true;
}
