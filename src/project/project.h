/* A Godot project on disk, shared by the calls that name it. */
#pragma once

#include "base/call.h"
#include "platform/system.h"
#include "project/index.h"

#define PROJECT_SETTINGS "res://project.godot"

typedef enum {
    MEMO_VALIDATION,
    MEMO_LINT,
    MEMO_COUNT,
} MemoKind;

/* What a check has worked out about a project, kept for its next call. */
typedef struct {
    Arena arena;
    void *data;
    _Atomic(const Call *) user;
} Memo;

typedef struct Project {
    /* Absolute, with links resolved. */
    const char *root;

    /* The index, and what was last found true of it. All are guarded by the mutex. */
    uv_mutex_t mutex;
    Index *index;
    uint64_t caches_stamp;
    uint64_t imports_stamp;
    uint64_t classes_fingerprint;
    bool hides_data_folder;

    Memo memos[MEMO_COUNT];
    _Atomic(const Call *) lock_holder;
    size_t users;
    Arena arena;
} Project;

/* The canonical folder that a path argument names, whether or not it exists. */
const char *project_locate(Call *call, const char *given);
/* Refuses a resolved path with a name that this system cannot give a file. */
bool project_admit_names(Call *call, const char *given, const char *real);
/* Sets call->project for the rest of the call, and undoes a move that was cut short. */
bool project_open(Call *call, const char *root);
/* The same for a folder that is no project yet. */
void project_adopt(Call *call, const char *root);
/* Where a res:// path is on disk. */
const char *project_file(const Call *call, const char *path);

/* Gives `index`, up to date as of this call, to the rest of the block alone. */
#define INDEX_SCOPE(index, call)         \
    LOCK_SCOPE(&(call)->project->mutex); \
    Index *index = project_index(call)
Index *project_index(Call *call);
/* For a call that has changed files itself since it first used the index. */
void project_refresh(Call *call);
/* Whether any file has one of those extensions. */
bool project_has_file(Call *call, const char *extensions);
/* Fails past the index's limits, for work that must not overlook a file. */
bool project_is_fully_indexed(Call *call);

/* It is the call's alone until the call ends. Take it before the lock. NULL on failure. */
Memo *project_memo(Call *call, MemoKind kind);

/* Keeps other calls, and other servers, from writing to the project. */
typedef struct {
    Project *project;
    FolderLock *held;
} ProjectLock;

/* Does nothing if the call holds the lock already. Pair it with CLEANUP(project_unlock). */
bool project_lock(Call *call, ProjectLock *lock);
void project_unlock(ProjectLock *lock);
