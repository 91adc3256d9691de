/* Shared by the two halves of the index: scanning, and looking things up. */
#pragma once

#include "base/map.h"
#include "platform/watch.h"
#include "project/index.h"

enum {
    JOURNAL_LENGTH = 512,
};

typedef struct IndexedFolder IndexedFolder;

struct Index {
    Arena arena;
    const char *root;
    Watch *watch;
    IndexedFolder *top;
    size_t file_count;
    bool truncated;

    /* The change that made version v is at v % JOURNAL_LENGTH. */
    struct {
        Arena arena;
        IndexChange change;
    } journal[JOURNAL_LENGTH];
    uint64_t first_version;
    uint64_t version;
    uint64_t catalogue_version;

    /* Built on demand, and dropped when the catalogue changes. */
    struct {
        Arena arena;
        bool has_files;
        IndexedFiles files;
        bool has_uids;
        Map by_uid;
    } tables;
};

/* Notes a change, and drops the tables unless it is of content only. */
void index_record(Index *index, const char *path, bool content_only);
void index_collect_files(Arena *arena, const IndexedFolder *folder, IndexedFiles *files);
/* The UID that this very file holds, be it a header or a sidecar. */
int64_t index_read_uid(Index *index, IndexedFile *file);
