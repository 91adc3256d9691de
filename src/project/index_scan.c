#include <stdatomic.h>
#include <stdlib.h>

#include "base/path.h"
#include "project/index_private.h"

#define SECOND INT64_C(1000000000)

struct IndexedFolder {
    Arena arena;
    const char *path;
    uint64_t inode;
    bool linked;
    const IndexedFolder *parent;

    int watch_id;
    uint64_t watch_version;
    /* It holds links, whose targets can change without the watch noticing. */
    bool needs_scan;

    /* Both sorted by path. */
    Arena lists_arena;
    IndexedFiles files;
    VEC(IndexedFolder *) folders;
};

void index_record(Index *index, const char *path, bool content_only)
{
    size_t slot = ++index->version % JOURNAL_LENGTH;
    arena_free(&index->journal[slot].arena);
    index->journal[slot].change =
        (IndexChange){text_copy(&index->journal[slot].arena, path), content_only};
    if (content_only)
        return;
    index->catalogue_version = index->version;
    arena_free(&index->tables.arena);
    memset(&index->tables, 0, sizeof index->tables);
}

static void drop_file(Index *index, IndexedFile *file)
{
    index_record(index, file->path, false);
    index->file_count--;
    arena_free(&file->arena);
    free(file);
}

static void drop_folder(Index *index, IndexedFolder *folder)
{
    if (!folder)
        return;
    VEC_EACH (file, &folder->files)
        drop_file(index, *file);
    VEC_EACH (child, &folder->folders)
        drop_folder(index, *child);
    arena_free(&folder->lists_arena);
    arena_free(&folder->arena);
    free(folder);
}

static IndexedFolder *new_folder(const IndexedFolder *parent, const char *path, uint64_t inode,
                                 bool linked)
{
    IndexedFolder *folder = heap_alloc(sizeof *folder);
    folder->path = text_copy(&folder->arena, path);
    folder->parent = parent;
    folder->inode = inode;
    folder->linked = linked;
    folder->needs_scan = true;
    return folder;
}

/* File times come from a clock that ticks every few milliseconds, or every two seconds on FAT. */
static bool is_unsettled(const FileStatus *status, int64_t now)
{
    int64_t tick = status->changed % SECOND ? SECOND / 50 : 2 * SECOND;
    return now - status->changed < tick && status->changed - now < tick;
}

static IndexedFile *update_file(Index *index, IndexedFile *file, IndexedFile seen)
{
    if (file && !file->unsettled && file_status_equal(&file->status, &seen.status))
        return file;
    bool rewritten = file && path_has_extension(seen.path, "tscn tres scn res");
    IndexedFile former = file ? *file : (IndexedFile){0};
    if (!file) {
        file = heap_alloc(sizeof *file);
        index->file_count++;
    }
    *file = seen;
    file->path = text_copy(&file->arena, seen.path);
    arena_free(&former.arena);
    index_record(index, file->path,
                 rewritten && former.has_uid && index_read_uid(index, file) == former.uid);
    file->version = index->version;
    return file;
}

static bool is_ignored(const IndexedFolder *folder, const StringList *names)
{
    return folder->parent &&
           (string_list_has(names, ".gdignore") || string_list_has(names, "project.godot"));
}

/* A link to a folder above would be followed for ever. */
static bool can_enter(const IndexedFolder *parent, const FileStatus *status, bool is_link)
{
    size_t depth = 0;
    for (; parent; parent = parent->parent, depth++) {
        if (is_link && parent->inode == status->inode)
            return false;
    }
    return depth <= INDEX_MAX_DEPTH;
}

/* Removes and returns the old entry at `path`. Entries sorted before it are gone from the disk. */
#define CLAIM(old, wanted, drop)                                              \
    __extension__({                                                           \
        while ((old).count && strcmp((*(old).items)->path, wanted) < 0) {     \
            drop(index, *(old).items++);                                      \
            (old).count--;                                                    \
        }                                                                     \
        bool found = (old).count && text_equal((*(old).items)->path, wanted); \
        (old).count -= found;                                                 \
        found ? *(old).items++ : NULL;                                        \
    })

static void scan_entry(Index *index, IndexedFolder *folder, IndexedFolder *old, const char *path,
                       const char *disk_path)
{
    int64_t now = file_clock();
    FileStatus status = file_link_status(disk_path);
    bool is_link = status.kind == FILE_LINK, linked = is_link || folder->linked;
    if (is_link)
        status = file_status(disk_path);
    folder->needs_scan |= is_link || (status.kind == FILE_REGULAR && status.links > 1);

    if (status.kind == FILE_REGULAR) {
        IndexedFile *file = CLAIM(old->files, path, drop_file);
        if (!file && index->file_count >= INDEX_MAX_FILES) {
            index->truncated = true;
            return;
        }
        IndexedFile seen = {.path = path,
                            .status = status,
                            .linked = linked,
                            .unsettled = is_unsettled(&status, now)};
        VEC_PUSH(&folder->lists_arena, &folder->files, update_file(index, file, seen));
    } else if (status.kind == FILE_FOLDER && can_enter(folder, &status, is_link)) {
        IndexedFolder *child = CLAIM(old->folders, path, drop_folder);
        if (!child || child->inode != status.inode) {
            drop_folder(index, child);
            child = new_folder(folder, path, status.inode, linked);
        }
        VEC_PUSH(&folder->lists_arena, &folder->folders, child);
    } else if (status.kind == FILE_FOLDER && !is_link) {
        index->truncated = true;
    }
}

static void scan(Index *index, IndexedFolder *folder)
{
    CLEANUP(arena_free) Arena scratch = {0};
    const char *disk_path = index_disk_path(&scratch, index, folder->path);
    /* Watch first, so that a change made during the scan is not lost. */
    folder->watch_id = watch_add(index->watch, disk_path);
    folder->watch_version = watch_version(index->watch, folder->watch_id);
    folder->needs_scan = folder->watch_id == WATCH_NONE;

    StringList names;
    folder_list(&scratch, disk_path, &names);
    if (is_ignored(folder, &names))
        names.count = 0;

    IndexedFolder old = *folder;
    folder->lists_arena = (Arena){0};
    memset(&folder->files, 0, sizeof folder->files);
    memset(&folder->folders, 0, sizeof folder->folders);
    VEC_EACH (name, &names) {
        if (**name != '.')
            scan_entry(index, folder, &old, path_join(&scratch, folder->path, *name),
                       path_join(&scratch, disk_path, *name));
    }
    VEC_EACH (file, &old.files)
        drop_file(index, *file);
    VEC_EACH (child, &old.folders)
        drop_folder(index, *child);
    arena_free(&old.lists_arena);
}

static void refresh(Index *index, IndexedFolder *folder)
{
    if (folder->needs_scan ||
        folder->watch_version != watch_version(index->watch, folder->watch_id))
        scan(index, folder);
    VEC_EACH (child, &folder->folders)
        refresh(index, *child);
}

void index_refresh(Index *index)
{
    watch_poll(index->watch);
    uint64_t inode = file_status(index->root).inode;
    if (!index->top || index->top->inode != inode) {
        drop_folder(index, index->top);
        index->top = new_folder(NULL, "res://", inode, false);
        index->truncated = false;
    }
    refresh(index, index->top);
}

Index *index_open(const char *root)
{
    static atomic_uint_least64_t opened;
    Index *index = heap_alloc(sizeof *index);
    index->root = text_copy(&index->arena, root);
    index->watch = watch_open();
    index->first_version = (atomic_fetch_add(&opened, 1) + 1) << 40;
    index->version = index->catalogue_version = index->first_version;
    return index;
}

void index_close(Index *index)
{
    drop_folder(index, index->top);
    watch_close(index->watch);
    for (size_t i = 0; i < JOURNAL_LENGTH; i++)
        arena_free(&index->journal[i].arena);
    arena_free(&index->tables.arena);
    arena_free(&index->arena);
    free(index);
}

void index_collect_files(Arena *arena, const IndexedFolder *folder, IndexedFiles *files)
{
    VEC_EACH (file, &folder->files)
        VEC_PUSH(arena, files, *file);
    VEC_EACH (child, &folder->folders)
        index_collect_files(arena, *child, files);
}
