#include "authoring/resource_file.h"

#include <stdlib.h>

#include "authoring/binary.h"
#include "authoring/dependencies.h"
#include "authoring/pruning.h"
#include "base/path.h"
#include "engine/worker.h"
#include "format/uid.h"
#include "project/paths.h"

enum {
    OLDEST_FORMAT = 3,
    NEWEST_FORMAT = 4,
    MOST_WARNINGS = 30,
    ID_LENGTH = 5,
};

static bool check_header(ResourceFile *file)
{
    const char *path = file->source.path;
    const char *tag = path_has_extension(path, "tres res") ? "gd_resource" : "gd_scene";
    const Sections *sections = &file->document->sections;
    file->header = sections->count > 1 ? sections->items[1] : NULL;
    if (!file->header || sections->items[0]->properties.count || !span_is(file->header->tag, tag))
        return call_fail(file->call, ERR_PARSE_ERROR,
                         "%s:1: the file does not start with [%s …]; correct it", path, tag);
    Span format = section_attribute(file->header, "format");
    long number = format.data ? strtol(format.data, NULL, 10) : OLDEST_FORMAT;
    if (number >= OLDEST_FORMAT && number <= NEWEST_FORMAT)
        return true;
    return call_fail(file->call, ERR_UNSUPPORTED, "%s:%zu: format=%ld is from %s", path,
                     document_line(file->document, format), number,
                     number < OLDEST_FORMAT
                         ? "Godot 3; convert the project by opening it in Godot 4"
                         : "a newer Godot than this server knows; update godot-mcp");
}

static ResourceFile *parse(Call *call, Source source, Span text)
{
    ResourceFile *file = ARENA_NEW(call->arena, ResourceFile);
    *file = (ResourceFile){.call = call, .source = source, .text = text};
    file->document = document_parse(call, source.path, text, DIALECT_RESOURCE);
    if (!file->document || !check_header(file))
        return NULL;
    VEC_EACH (entry, &file->document->sections) {
        Section *section = *entry;
        Map *table = span_is(section->tag, "ext_resource")   ? &file->externals
                     : span_is(section->tag, "sub_resource") ? &file->embedded
                                                             : NULL;
        const char *id = table ? section_attribute_string(call->arena, section, "id") : NULL;
        if (id)
            map_put(call->arena, table, id, section);
    }
    if (file->document->has_bom)
        resource_file_warn(file,
                           "%s starts with a byte order mark, which Godot does not accept; save it "
                           "as UTF-8 without one",
                           source.path);
    return file;
}

ResourceFile *resource_file_parse(Call *call, const char *path, Span text)
{
    return parse(call, (Source){.path = path, .exists = true, .content = text}, text);
}

ResourceFile *resource_file_open(Call *call, const char *path)
{
    Source source;
    if (!source_read(call, path, &source))
        return NULL;
    Span text = source.content;
    return !is_binary_path(path) || binary_to_text(call, path, &text) ? parse(call, source, text)
                                                                      : NULL;
}

ResourceFile *resource_file_create(Call *call, const char *path, bool overwrite, Span text)
{
    Source source;
    ResourceFile *file =
        source_claim(call, path, overwrite, &source) ? parse(call, source, text) : NULL;
    if (!file)
        return NULL;
    file->text = is_binary_path(path) ? span_of("") : source.content;
    /* Other files know the one that is replaced by its UID. */
    int64_t uid = UID_NONE;
    if (source.exists && !binary_aware_uid(call, &source, &uid))
        return NULL;
    const char *spelled = uid_format(call->arena, uid == UID_NONE ? uid_generate() : uid);
    section_set_attribute_string(file->document, file->header, "uid", spelled);

    VEC_EACH (section, &file->document->sections) {
        if (span_is((*section)->tag, "ext_resource") &&
            !dependencies_refuse_cycle(call, path, resource_file_external_path(file, *section)))
            return NULL;
    }
    return file;
}

bool resource_file_save(ResourceFile *file, const Write *options, Written *written)
{
    Call *call = file->call;
    prune_released(file);
    Span text = document_render(file->document), content = text;
    const char *diff = NULL;
    if (is_binary_path(file->source.path)) {
        diff = source_diff(call, file->source.path, file->text, text);
        content = file->source.content;
        const char *uid = section_attribute_string(call->arena, file->header, "uid");
        if (*diff && !binary_from_text(call, &file->source, uid, text, &content))
            return false;
    }
    written->warnings = file->warnings;
    return source_save(call, &file->source, content, diff, options, written);
}

Channel *resource_file_worker(ResourceFile *file)
{
    if (!file->worker)
        file->worker = worker_for_project(file->call, PREPARE_ALL);
    return file->worker;
}

void resource_file_warn(ResourceFile *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *warning = text_format_list(file->call->arena, format, arguments);
    va_end(arguments);
    if (file->warnings.count == MOST_WARNINGS)
        warning = "there are more warnings than are shown";
    if (file->warnings.count <= MOST_WARNINGS && !string_list_has(&file->warnings, warning))
        VEC_PUSH(file->call->arena, &file->warnings, warning);
}

Section *resource_file_referent(const ResourceFile *file, Span literal)
{
    bool external = span_starts_with(literal, "ExtResource");
    if (!external && !span_starts_with(literal, "SubResource"))
        return NULL;
    LiteralMentions mentions =
        literal_mentions(file->call->arena, literal, external ? "ExtResource" : "SubResource");
    return mentions.count
               ? map_get(external ? &file->externals : &file->embedded, mentions.items[0].argument)
               : NULL;
}

const char *resource_file_stored_path(const ResourceFile *file, const Section *external)
{
    const char *path = section_attribute_string(file->call->arena, external, "path");
    return path_rebase(file->call->arena, file->source.path, path ? path : "");
}

const char *resource_file_external_path(const ResourceFile *file, const Section *external)
{
    return project_follow(file->call, resource_file_stored_path(file, external),
                          section_attribute_string(file->call->arena, external, "uid"));
}

uint64_t resource_file_derive_id(const ResourceFile *file, const char *subject, unsigned attempt)
{
    const char *seed = text_format(file->call->arena, "%u %s %s %zu", attempt, file->source.path,
                                   subject, file->text.length);
    return span_fingerprint(span_of(seed)) >> 8;
}

/* In the editor's form: a prefix, an underscore and five letters or digits. */
static const char *fresh_id(const ResourceFile *file, const Map *table, const char *prefix,
                            const char *subject)
{
    static const char alphabet[] = "abcdefghijklmnopqrstuvwxy012345678";
    for (unsigned attempt = (unsigned)table->count;; attempt++) {
        uint64_t bits = resource_file_derive_id(file, subject, attempt);
        char suffix[ID_LENGTH + 1] = "";
        for (size_t i = 0; i < ID_LENGTH; i++, bits /= sizeof alphabet - 1)
            suffix[i] = alphabet[bits % (sizeof alphabet - 1)];
        const char *id = text_format(file->call->arena, "%s_%s", prefix, suffix);
        if (!map_get(table, id))
            return id;
    }
}

/* The position after the header and the run of sections with these tags that follows it. */
static size_t past_sections(const ResourceFile *file, bool embedded_too)
{
    const Sections *sections = &file->document->sections;
    size_t position = 2;
    while (position < sections->count &&
           (span_is(sections->items[position]->tag, "ext_resource") ||
            (embedded_too && span_is(sections->items[position]->tag, "sub_resource"))))
        position++;
    return position;
}

const char *resource_file_add_external(ResourceFile *file, const char *path, const char *type)
{
    Call *call = file->call;
    size_t end = past_sections(file, false);
    for (size_t i = 2; i < end; i++) {
        const Section *listed = file->document->sections.items[i];
        if (text_equal(resource_file_external_path(file, listed), path))
            return section_attribute_string(call->arena, listed, "id");
    }
    if (!dependencies_refuse_cycle(call, file->source.path, path))
        return NULL;
    const char *id =
        fresh_id(file, &file->externals, text_format(call->arena, "%zu", end - 1), path);
    Section *section = document_new_section(file->document, "ext_resource");
    section_set_attribute_string(file->document, section, "type", type);
    section_set_attribute_string(file->document, section, "uid", project_uid_of(call, path));
    section_set_attribute_string(file->document, section, "path", path);
    section_set_attribute_string(file->document, section, "id", id);
    document_insert(file->document, end, section);
    map_put(call->arena, &file->externals, id, section);
    return id;
}

Section *resource_file_add_embedded(ResourceFile *file, const char *type, const Section *user)
{
    const char *id = fresh_id(file, &file->embedded, type, type);
    Section *section = document_new_section(file->document, "sub_resource");
    section_set_attribute_string(file->document, section, "type", type);
    section_set_attribute_string(file->document, section, "id", id);
    bool nested = user && span_is(user->tag, "sub_resource");
    document_insert(file->document,
                    nested ? document_position(file->document, user) : past_sections(file, true),
                    section);
    map_put(file->call->arena, &file->embedded, id, section);
    return section;
}

static void release(ResourceFile *file, Span value)
{
    if (value.data && span_find(value, "Resource"))
        VEC_PUSH(file->call->arena, &file->released, value);
}

void resource_file_set(ResourceFile *file, Section *section, const char *key, Span value,
                       size_t position)
{
    release(file, section_property(section, key));
    if (value.data)
        section_set_property(file->document, section, key, value, position);
    else
        section_remove_property(file->document, section, key);
}

void resource_file_discard(ResourceFile *file, Section *section)
{
    section->marked = true;
    VEC_EACH (attribute, &section->attributes)
        release(file, attribute->value);
    VEC_EACH (property, &section->properties)
        release(file, property->value);
}
