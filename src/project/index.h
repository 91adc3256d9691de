/* The files of a project as Godot sees them, and what has changed among them.
 * Dot-entries, nested projects and folders with a .gdignore are left out. */
#pragma once

#include "base/files.h"
#include "format/script_header.h"

enum {
    INDEX_MAX_FILES = 500000,
    INDEX_MAX_DEPTH = 64,
};

#define BINARY_RESOURCE_EXTENSIONS \
    "scn res material mesh multimesh meshlib shape anim theme lmbake occ"

typedef struct {
    const char *path; /* in res:// form, but not followed through its UID */
    const char *uid;  /* may be NULL */
} FileReference;

typedef struct {
    VEC(FileReference) list;
    /* False for a binary file, and for one that does not parse. */
    bool complete;
} FileReferences;

typedef struct {
    Arena arena;
    const char *path; /* res://… */
    FileStatus status;
    /* It, or a folder above it, is a symbolic link. */
    bool linked;
    /* Seen so soon after a write that another write might leave the same times. */
    bool unsettled;
    /* The index's version when it last changed. */
    uint64_t version;

    /* Read on first use, and forgotten when the file changes. */
    bool has_uid;
    int64_t uid;
    const ScriptHeader *header;
    const FileReferences *references;
    const struct Usages *usages;
    uint64_t import_stamp;
} IndexedFile;

typedef VEC(IndexedFile *) IndexedFiles;

typedef struct {
    const char *path;
    /* A scene or resource was rewritten in place. No name, class or UID has changed. */
    bool content_only;
} IndexChange;

typedef VEC(IndexChange) IndexChanges;

typedef struct Index Index;

Index *index_open(const char *root);
void index_close(Index *index);
/* Brings the index up to date with the disk. */
void index_refresh(Index *index);

/* Sorted by path. These last until the next refresh. */
const IndexedFiles *index_files(Index *index);
IndexedFile *index_find(Index *index, const char *path);
bool index_is_truncated(const Index *index);

/* Grows with every change, and is never the same for two indexes. */
uint64_t index_version(const Index *index);
/* The version of the last change that was not content only. */
uint64_t index_catalogue_version(const Index *index);
/* False if there were too many to remember. */
bool index_changes_since(Arena *arena, const Index *index, uint64_t version, IndexChanges *changes);

const char *index_disk_path(Arena *arena, const Index *index, const char *path);
/* From the file's header or its sidecar. UID_NONE if it has none. */
int64_t index_uid(Index *index, IndexedFile *file);
/* For a compressed resource, whose UID only an engine can read. */
void index_learn_uid(Index *index, IndexedFile *file, int64_t uid);
/* NULL if no file has it. */
IndexedFile *index_find_uid(Index *index, int64_t uid);
/* The file that Godot would load: that of the UID, if any has it, or else that of the path. */
IndexedFile *index_follow(Index *index, FileReference reference);
/* A scene's or resource's external resources. */
const FileReferences *index_references(Index *index, IndexedFile *file);
/* For a .gd file. */
const ScriptHeader *index_script_header(Index *index, IndexedFile *file);
