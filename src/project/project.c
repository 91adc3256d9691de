#include "project/project.h"

#include <stdlib.h>

#include "base/path.h"
#include "project/transaction.h"

enum {
    /* Beyond these, the index of the project that was used longest ago is dropped. */
    KEPT_PROJECTS = 8,
    LONGEST_LOCK_PAUSE_MS = 8,
};

static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t registry_mutex;
static Arena registry_arena;
/* The most recently used last. */
static VEC(Project *) registry;

static void initialise(void)
{
    uv_mutex_init(&registry_mutex);
}

static void destroy(Project *project)
{
    if (project->index)
        index_close(project->index);
    for (size_t i = 0; i < MEMO_COUNT; i++)
        arena_free(&project->memos[i].arena);
    uv_mutex_destroy(&project->mutex);
    arena_free(&project->arena);
    free(project);
}

static void release(void *resource)
{
    LOCK_SCOPE(&registry_mutex);
    ((Project *)resource)->users--;
    for (size_t i = 0; registry.count > KEPT_PROJECTS && i < registry.count; i++) {
        if (!registry.items[i]->users) {
            destroy(registry.items[i]);
            VEC_REMOVE(&registry, i);
        }
    }
}

static Project *acquire(const char *root)
{
    uv_once(&once, initialise);
    LOCK_SCOPE(&registry_mutex);
    Project *project = NULL;
    for (size_t i = 0; !project && i < registry.count; i++) {
        if (text_equal(registry.items[i]->root, root)) {
            project = registry.items[i];
            VEC_REMOVE(&registry, i);
        }
    }
    if (!project) {
        project = heap_alloc(sizeof *project);
        project->root = text_copy(&project->arena, root);
        uv_mutex_init(&project->mutex);
    }
    VEC_PUSH(&registry_arena, &registry, project);
    project->users++;
    return project;
}

bool project_admit_names(Call *call, const char *given, const char *real)
{
    const char *problem = system_name_problem(real);
    return !problem ||
           call_fail(call, ERR_INVALID_PATH, "'%s': %s; choose another name", given, problem);
}

const char *project_locate(Call *call, const char *given)
{
    const char *path = system_normalise_path(call->arena, given);
    if (text_equal(path_name(path), "project.godot"))
        path = path_parent(call->arena, path);
    const char *root = file_future_path(call->arena, path);
    if (!root)
        call_set_error(call, ERR_INVALID_PATH, "'%s' leads nowhere; give an absolute path", given);
    return root && project_admit_names(call, given, root) ? root : NULL;
}

void project_adopt(Call *call, const char *root)
{
    call->project = acquire(root);
    call_defer(call, release, call->project);
}

bool project_open(Call *call, const char *root)
{
    if (!file_exists(path_join(call->arena, root, "project.godot")))
        return call_fail(call, ERR_PROJECT_NOT_FOUND,
                         "%s '%s'; list_projects finds projects, and create_project starts one",
                         file_status(root).kind == FILE_FOLDER ? "there is no project.godot in"
                                                               : "there is no folder",
                         root);
    project_adopt(call, root);
    return transaction_recover(call);
}

const char *project_file(const Call *call, const char *path)
{
    return path_join(call->arena, call->project->root, path + strlen("res://"));
}

static void mark_refreshed(void *project)
{
    (void)project;
}

Index *project_index(Call *call)
{
    Project *project = call->project;
    if (!project->index)
        project->index = index_open(project->root);
    if (!call_holds(call, mark_refreshed, project)) {
        call_defer(call, mark_refreshed, project);
        index_refresh(project->index);
    }
    return project->index;
}

void project_refresh(Call *call)
{
    INDEX_SCOPE(index, call);
    index_refresh(index);
}

bool project_has_file(Call *call, const char *extensions)
{
    INDEX_SCOPE(index, call);
    VEC_EACH (file, index_files(index)) {
        if (path_has_extension((*file)->path, extensions))
            return true;
    }
    return false;
}

bool project_is_fully_indexed(Call *call)
{
    INDEX_SCOPE(index, call);
    return !index_is_truncated(index) ||
           call_fail(call, ERR_LIMIT_EXCEEDED,
                     "the project has over %d files or %d levels of folders; put a .gdignore in "
                     "those that Godot does not need",
                     INDEX_MAX_FILES, INDEX_MAX_DEPTH);
}

static void release_memo(void *memo)
{
    atomic_store(&((Memo *)memo)->user, NULL);
}

Memo *project_memo(Call *call, MemoKind kind)
{
    Memo *memo = &call->project->memos[kind];
    bool waited = false;
    for (const Call *user = NULL; !atomic_compare_exchange_strong(&memo->user, &user, call);
         user = NULL) {
        if (user == call)
            return memo;
        if (!call_continue(call, "waiting for another check of the project to finish"))
            return NULL;
        uv_sleep(1);
        waited = true;
    }
    call_defer(call, release_memo, memo);
    if (waited)
        project_refresh(call);
    return memo;
}

bool project_lock(Call *call, ProjectLock *lock)
{
    Project *project = call->project;
    if (atomic_load(&project->lock_holder) == call)
        return true;
    for (unsigned pause = 1; !(lock->held = folder_lock_try(project->root)); pause *= 2) {
        if (!call_continue(call, "waiting for another edit of the project to finish"))
            return false;
        pause = MIN_OF(pause, (unsigned)LONGEST_LOCK_PAUSE_MS);
        uv_sleep(pause);
    }
    lock->project = project;
    atomic_store(&project->lock_holder, call);
    /* Whoever held it may have died in the middle of a move. */
    return transaction_recover(call);
}

void project_unlock(ProjectLock *lock)
{
    if (!lock->held)
        return;
    atomic_store(&lock->project->lock_holder, NULL);
    folder_lock_release(lock->held);
}
