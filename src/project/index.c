#include <stdlib.h>

#include "base/path.h"
#include "format/document.h"
#include "format/uid.h"
#include "project/index_private.h"

enum {
    HEADER_BYTES = 2048,
    FIRST_TOP_BYTES = 16 << 10,
};

static int compare_files(const void *a, const void *b)
{
    return strcmp((*(IndexedFile *const *)a)->path, (*(IndexedFile *const *)b)->path);
}

const IndexedFiles *index_files(Index *index)
{
    if (!index->tables.has_files) {
        index_collect_files(&index->tables.arena, index->top, &index->tables.files);
        VEC_SORT(&index->tables.files, compare_files);
        index->tables.has_files = true;
    }
    return &index->tables.files;
}

IndexedFile *index_find(Index *index, const char *path)
{
    const IndexedFiles *files = index_files(index);
    const IndexedFile wanted = {.path = path}, *key = &wanted;
    IndexedFile **found =
        files->count ? bsearch(&key, files->items, files->count, sizeof(void *), compare_files)
                     : NULL;
    return found ? *found : NULL;
}

bool index_is_truncated(const Index *index)
{
    return index->truncated;
}

uint64_t index_version(const Index *index)
{
    return index->version;
}

uint64_t index_catalogue_version(const Index *index)
{
    return index->catalogue_version;
}

bool index_changes_since(Arena *arena, const Index *index, uint64_t version, IndexChanges *changes)
{
    if (version < index->first_version || index->version - version > JOURNAL_LENGTH)
        return false;
    while (version++ < index->version) {
        IndexChange change = index->journal[version % JOURNAL_LENGTH].change;
        VEC_PUSH(arena, changes, (IndexChange){text_copy(arena, change.path), change.content_only});
    }
    return true;
}

const char *index_disk_path(Arena *arena, const Index *index, const char *path)
{
    return path_join(arena, index->root, path + strlen("res://"));
}

int64_t index_read_uid(Index *index, IndexedFile *file)
{
    if (!file->has_uid) {
        CLEANUP(arena_free) Arena scratch = {0};
        Span start = span_of("");
        file_read_start(&scratch, index_disk_path(&scratch, index, file->path), HEADER_BYTES,
                        &start);
        bool sidecar = path_has_extension(file->path, "uid import");
        file->uid = sidecar ? uid_in_sidecar(start) : uid_in_header(start);
        file->has_uid = true;
    }
    return file->uid;
}

int64_t index_uid(Index *index, IndexedFile *file)
{
    if (path_has_extension(file->path, "uid import"))
        return UID_NONE;
    if (path_has_extension(file->path, "tscn tres " BINARY_RESOURCE_EXTENSIONS))
        return index_read_uid(index, file);
    CLEANUP(arena_free) Arena scratch = {0};
    IndexedFile *sidecar = index_find(index, text_format(&scratch, "%s.import", file->path));
    if (!sidecar)
        sidecar = index_find(index, text_format(&scratch, "%s.uid", file->path));
    return sidecar ? index_read_uid(index, sidecar) : UID_NONE;
}

void index_learn_uid(Index *index, IndexedFile *file, int64_t uid)
{
    if (index_read_uid(index, file) == uid)
        return;
    file->uid = uid;
    index_record(index, file->path, false);
}

IndexedFile *index_find_uid(Index *index, int64_t uid)
{
    Arena *arena = &index->tables.arena;
    if (!index->tables.has_uids) {
        const IndexedFiles *files = index_files(index);
        int64_t *uids = ARENA_ARRAY(arena, int64_t, files->count);
        /* Backwards, so that of two files with one UID the first is found. */
        for (size_t i = files->count; i--;) {
            uids[i] = index_uid(index, files->items[i]);
            if (uids[i] != UID_NONE)
                map_store(arena, &index->tables.by_uid, (Span){(char *)&uids[i], sizeof uid},
                          files->items[i]);
        }
        index->tables.has_uids = true;
    }
    return map_find(&index->tables.by_uid, (Span){(char *)&uid, sizeof uid});
}

IndexedFile *index_follow(Index *index, FileReference reference)
{
    int64_t uid = uid_parse(reference.uid ? reference.uid : reference.path);
    IndexedFile *file = reference.path ? index_find(index, reference.path) : NULL;
    if (uid == UID_NONE || (file && index_uid(index, file) == uid))
        return file;
    IndexedFile *moved = index_find_uid(index, uid);
    return moved ? moved : file;
}

/* The text before the first section that has properties, which is where the references are. */
static Span read_top(Arena *arena, const char *disk_path)
{
    static const char *const body_starts[] = {"\n[sub_resource", "\n[node", "\n[resource"};
    Span text = span_of("");
    for (size_t most = FIRST_TOP_BYTES; file_read_start(arena, disk_path, most, &text) == 0;
         most *= 8) {
        bool complete = text.length < most;
        for (size_t i = 0; i < COUNT_OF(body_starts); i++) {
            const char *body = span_find(text, body_starts[i]);
            complete = complete || body;
            text = body ? span_between(text.data, body + 1) : text;
        }
        if (complete)
            break;
    }
    return text;
}

const FileReferences *index_references(Index *index, IndexedFile *file)
{
    if (file->references)
        return file->references;
    FileReferences *references = ARENA_NEW(&file->arena, FileReferences);
    file->references = references;
    if (!path_has_extension(file->path, "tscn tres"))
        return references;

    CLEANUP(arena_free) Arena scratch = {0};
    Span top = read_top(&scratch, index_disk_path(&scratch, index, file->path));
    const Document *document =
        document_parse(&(Call){.arena = &scratch}, file->path, top, DIALECT_RESOURCE);
    references->complete = document && top.length;
    for (size_t i = 0; document && i < document->sections.count; i++) {
        const Section *section = document->sections.items[i];
        const char *path = section_attribute_string(&scratch, section, "path");
        if (path)
            VEC_PUSH(
                &file->arena, &references->list,
                (FileReference){text_copy(&file->arena, path_rebase(&scratch, file->path, path)),
                                section_attribute_string(&file->arena, section, "uid")});
    }
    return references;
}

const ScriptHeader *index_script_header(Index *index, IndexedFile *file)
{
    if (!file->header) {
        CLEANUP(arena_free) Arena scratch = {0};
        Span source = span_of("");
        file_read(&scratch, index_disk_path(&scratch, index, file->path), &source);
        ScriptHeader *header = ARENA_NEW(&file->arena, ScriptHeader);
        *header = script_header_read(&file->arena, source);
        file->header = header;
    }
    return file->header;
}
