#include "project/caches.h"

#include "base/map.h"
#include "base/path.h"
#include "format/document.h"
#include "format/uid.h"
#include "project/classes.h"
#include "project/source.h"

#define CLASS_CACHE "global_script_class_cache.cfg"
#define UID_CACHE "uid_cache.bin"

static bool read_cache(Call *call, const char *data_folder, const char *name, Source *source)
{
    return source_claim(call, path_join(call->arena, data_folder, name), true, source);
}

static const char *field_of(const Literal *entry, const char *key)
{
    const Literal *value = literal_get(entry, key);
    return value && value->string ? value->string : "";
}

static uint64_t class_fingerprint(Arena *arena, const char *name, const char *base,
                                  const char *path)
{
    return span_fingerprint(span_of(text_format(arena, "%s %s %s", name, base, path)));
}

static const char *class_entry(Arena *arena, const ProjectClass *class)
{
    const ScriptHeader *header = class->header;
    return text_format(arena,
                       "{\n\"base\": &%s,\n\"class\": &%s,\n\"icon\": %s,\n\"is_abstract\": %s,\n"
                       "\"is_tool\": %s,\n\"language\": &\"GDScript\",\n\"path\": %s\n}",
                       literal_quote(arena, class->base), literal_quote(arena, class->name),
                       literal_quote(arena, header->icon ? header->icon : ""),
                       header->is_abstract ? "true" : "false", header->is_tool ? "true" : "false",
                       literal_quote(arena, class->path));
}

static const Literal *cached_classes(Call *call, const Source *source)
{
    Document *document = document_parse(call, source->path, source->content, DIALECT_CONFIG);
    if (!document) {
        call_recover(call);
        return NULL;
    }
    Span list = section_property(document->sections.items[0], "list");
    return literal_parse(call->arena, list, SIZE_MAX);
}

bool caches_update_classes(Call *call, Index *index, const char *data_folder, uint64_t *fingerprint)
{
    Arena *arena = call->arena;
    Source source;
    if (!read_cache(call, data_folder, CLASS_CACHE, &source))
        return false;

    /* Sums of fingerprints, because the order does not matter. Other languages' classes stay. */
    StringList entries = {0};
    uint64_t cached = 0;
    const Literal *list = cached_classes(call, &source);
    for (size_t i = 0; list && i < list->items.count; i++) {
        const Literal *entry = &list->items.items[i];
        if (text_equal(field_of(entry, "language"), "GDScript"))
            cached += class_fingerprint(arena, field_of(entry, "class"), field_of(entry, "base"),
                                        field_of(entry, "path"));
        else
            VEC_PUSH(arena, &entries, span_copy(arena, entry->text));
    }
    *fingerprint = 0;
    ProjectClasses classes = project_classes(arena, index);
    VEC_EACH (class, &classes) {
        *fingerprint += class_fingerprint(arena, class->name, class->base, class->path);
        VEC_PUSH(arena, &entries, class_entry(arena, class));
    }
    if (*fingerprint == cached && (list || !source.exists))
        return true;
    const char *text = text_format(arena, "list=[%s]\n", string_list_join(arena, &entries, ", "));
    return source_replace(call, &source, span_of(text));
}

/* The file is a count, then for each entry a 64-bit UID and a path with its length. */
enum {
    COUNT_SIZE = 4,
    UID_SIZE = 8,
    ENTRY_HEAD = UID_SIZE + 4,
};

static void add_uid_entry(Buffer *out, int64_t uid, const char *path)
{
    buffer_add_unsigned(out, (uint64_t)uid, UID_SIZE);
    buffer_add_unsigned(out, strlen(path), 4);
    buffer_add_text(out, path);
}

/* A file whose UID we cannot read, such as a compressed resource, is taken on trust. */
static bool is_current(Call *call, Index *index, int64_t uid, const char *path)
{
    IndexedFile *file = index_find(index, path);
    int64_t own = file ? index_uid(index, file) : UID_NONE;
    if (own != UID_NONE)
        return own == uid;
    return !index_find_uid(index, uid) && text_starts_with(path, "res://") &&
           file_exists(project_file(call, path));
}

bool caches_update_uids(Call *call, Index *index, const char *data_folder)
{
    Arena *arena = call->arena;
    Source source;
    if (!read_cache(call, data_folder, UID_CACHE, &source))
        return false;

    Buffer entries = {.arena = arena};
    Map listed = {0};
    bool stale = false;
    Span rest = span_from(source.content, MIN_OF(source.content.length, (size_t)COUNT_SIZE));
    while (rest.length >= ENTRY_HEAD) {
        size_t length = MIN_OF(read_unsigned(rest.data + UID_SIZE, 4), rest.length - ENTRY_HEAD);
        int64_t uid = (int64_t)read_unsigned(rest.data, UID_SIZE);
        const char *path = span_copy(arena, (Span){rest.data + ENTRY_HEAD, length});
        if (is_current(call, index, uid, path) &&
            map_add(arena, &listed, uid_format(arena, uid & INT64_MAX)))
            add_uid_entry(&entries, uid, path);
        else
            stale = true;
        rest = span_from(rest, ENTRY_HEAD + length);
    }
    VEC_EACH (file, index_files(index)) {
        int64_t uid = index_uid(index, *file);
        if (uid != UID_NONE && map_add(arena, &listed, uid_format(arena, uid))) {
            add_uid_entry(&entries, uid, (*file)->path);
            stale = true;
        }
    }
    if (!stale)
        return true;
    Buffer out = {.arena = arena};
    buffer_add_unsigned(&out, listed.count, COUNT_SIZE);
    buffer_add(&out, buffer_span(&entries));
    return source_replace(call, &source, buffer_span(&out));
}

uint64_t caches_stamp(Call *call, const char *data_folder)
{
    static const char *const names[] = {CLASS_CACHE, UID_CACHE, "imported"};
    uint64_t stamp = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        FileStatus status =
            file_status(project_file(call, path_join(call->arena, data_folder, names[i])));
        stamp = file_stamp(stamp, &status);
    }
    return stamp;
}
