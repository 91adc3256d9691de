#include "engine/worker.h"

#include <stdlib.h>

#include "base/environment.h"
#include "base/path.h"
#include "format/uid.h"
#include "generated/messages.h"
#include "project/project.h"

enum {
    /* Each takes over 100 MB. Beyond these, the one that was used longest ago is replaced. */
    MOST_WORKERS = 6,
    DEFAULT_IDLE_SECONDS = 300,
};

typedef enum {
    ROLE_AUTHOR,
    ROLE_COMPILER,
} Role;

typedef struct {
    Channel channel;
    /* Guarded by the pool's mutex. The root is "" for the worker without a project. */
    char *root;
    const Call *user;
    uint64_t last_used_ms;
    Role role;

    bool retired;
    /* What the engine was started on, and the index's version when it last caught up. */
    uint64_t engine_stamp;
    uint64_t classes_fingerprint;
    uint64_t index_version;
} Worker;

static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t pool_mutex;
static uv_cond_t pool_changed;
static Worker pool[MOST_WORKERS];
static uint64_t idle_ms;

static void initialise(void)
{
    uv_mutex_init(&pool_mutex);
    uv_cond_init(&pool_changed);
    CLEANUP(arena_free) Arena scratch = {0};
    const char *given = environment_get(&scratch, "GODOT_WORKER_IDLE_SECONDS");
    long seconds = given ? strtol(given, NULL, 10) : 0;
    idle_ms = (uint64_t)(seconds > 0 ? seconds : DEFAULT_IDLE_SECONDS) * 1000;
}

static Worker *leased_to(const Call *call)
{
    LOCK_SCOPE(&pool_mutex);
    for (Worker *worker = pool; worker < pool + MOST_WORKERS; worker++) {
        if (worker->user == call)
            return worker;
    }
    return NULL;
}

static void give_back(void *call)
{
    uv_once(&once, initialise);
    Worker *worker = leased_to(call);
    if (!worker)
        return;
    /* One that has not answered may be in a project's endless loop. */
    if (worker->channel.pending)
        channel_close(&worker->channel);
    if (worker->channel.process)
        process_limit_time(worker->channel.process, idle_ms);
    LOCK_SCOPE(&pool_mutex);
    worker->user = NULL;
    worker->last_used_ms = clock_ms();
    uv_cond_broadcast(&pool_changed);
}

/* The root's own worker, busy or not; or else the free one that has been idle longest. */
static Worker *choose(const char *root, Role role)
{
    Worker *spare = NULL;
    for (Worker *worker = pool; worker < pool + MOST_WORKERS; worker++) {
        if (text_equal(worker->root, root) && worker->role == role)
            return worker;
        if (!worker->user && (!spare || worker->last_used_ms < spare->last_used_ms))
            spare = worker;
    }
    return spare;
}

static Worker *lease(Call *call, const char *root, Role role)
{
    LOCK_SCOPE(&pool_mutex);
    Worker *worker;
    while (!(worker = choose(root, role)) || worker->user) {
        if (!call_wait(call, &pool_changed, &pool_mutex,
                       "waiting for another call to finish with Godot"))
            return NULL;
    }
    if (!text_equal(worker->root, root) || worker->role != role) {
        worker->role = role;
        free(worker->root);
        worker->root = memcpy(heap_alloc(strlen(root) + 1), root, strlen(root) + 1);
        worker->retired = true;
    }
    call_defer(call, give_back, call);
    worker->user = call;
    return worker;
}

static bool is_usable(Worker *worker, const Godot *godot)
{
    return worker->channel.process && !worker->retired && worker->engine_stamp == godot->stamp &&
           process_limit_time(worker->channel.process, 0);
}

static Channel *restart(Call *call, Worker *worker, const Godot *godot)
{
    /* A fixed frame rate turns off the engine's sleeping between frames, and so requests. */
    static const char *const flags[] = {
        "--headless", "--no-header",          "--xr-mode", "off", "--fixed-fps",
        "1000",       "--disable-render-loop"};
    StringList arguments = string_list_of(flags, COUNT_OF(flags));
    /* Only under a debugger does the engine report script warnings. */
    if (worker->role == ROLE_COMPILER && godot_debugs_unattended(call, godot)) {
        VEC_PUSH(call->arena, &arguments, "-d");
        VEC_PUSH(call->arena, &arguments, "--ignore-error-breaks");
    }
    channel_close(&worker->channel);
    worker->retired = false;
    worker->engine_stamp = godot->stamp;
    const char *project = *worker->root ? worker->root : NULL;
    bool open = channel_open(call, &worker->channel, godot, project, "worker/main.gd", &arguments);
    worker->channel.strict = true;
    return open ? &worker->channel : NULL;
}

Channel *worker_without_project(Call *call)
{
    give_back(call);
    Godot godot;
    Worker *worker = godot_find(call, &godot) ? lease(call, "", ROLE_AUTHOR) : NULL;
    if (!worker)
        return NULL;
    return is_usable(worker, &godot) ? &worker->channel : restart(call, worker, &godot);
}

/* A load that failed is remembered, and may succeed after the change. */
static bool may_mend_an_error(const DiagnosticList *diagnostics, const IndexChange *change)
{
    VEC_EACH (diagnostic, diagnostics) {
        if (diagnostic->severity == SEVERITY_ERROR && !diagnostic->noise &&
            (!change->content_only || strstr(diagnostic->message, change->path)))
            return true;
    }
    return false;
}

/* What changed since the worker last caught up. False if only a new engine would see it. */
static bool take_changes(Call *call, Worker *worker, Index *index, IndexChanges *changes)
{
    bool known = worker->classes_fingerprint == call->project->classes_fingerprint &&
                 index_changes_since(call->arena, index, worker->index_version, changes);
    worker->classes_fingerprint = call->project->classes_fingerprint;
    worker->index_version = index_version(index);
    return known;
}

static bool list_changes(Call *call, Worker *worker, ChangedFileList *files)
{
    INDEX_SCOPE(index, call);
    IndexChanges changes = {0};
    bool known = take_changes(call, worker, index, &changes);
    if (!known || !changes.count || !worker->channel.process)
        return known;

    DiagnosticList diagnostics = process_diagnostics(call->arena, worker->channel.process, 0);
    VEC_EACH (change, &changes) {
        const char *path = change->path;
        if (path_has_extension(path, "godot cfg gdextension so dll dylib") ||
            may_mend_an_error(&diagnostics, change))
            return false;
        if (path_has_extension(path, "import uid"))
            path = span_copy(call->arena, span_between(path, strrchr(path, '.')));
        IndexedFile *file = index_find(index, path);
        const char *uid = file ? uid_format(call->arena, index_uid(index, file)) : NULL;
        /* A copy of a file does not take the original's UID over. */
        if (uid && !change->content_only && index_find_uid(index, uid_parse(uid)) != file)
            uid = NULL;
        VEC_PUSH(call->arena, files, (ChangedFile){.path = path, .exists = file, .uid = uid});
    }
    return true;
}

static Worker *lease_prepared(Call *call, Godot *godot, Preparation preparation, Role role)
{
    /* Preparing may wait for the project's lock, whose holder may be waiting for the worker. */
    give_back(call);
    if (!godot_find(call, godot) || !prepare_project(call, godot, preparation))
        return NULL;
    return lease(call, call->project->root, role);
}

Channel *worker_for_project(Call *call, Preparation preparation)
{
    Godot godot;
    Worker *worker = lease_prepared(call, &godot, preparation, ROLE_AUTHOR);
    if (!worker)
        return NULL;
    ForgetRequest request = {0};
    ForgetReply reply = {0};
    if (!list_changes(call, worker, &request.files) || !is_usable(worker, &godot))
        return restart(call, worker, &godot);
    if (request.files.count &&
        (!ask_forget(call, &worker->channel, &request, &reply) || reply.stale)) {
        call_recover(call);
        return restart(call, worker, &godot);
    }
    return &worker->channel;
}

/* Whether settings, classes, UIDs and imports are all as they were when it started. */
static bool has_same_catalogue(Call *call, Worker *worker)
{
    INDEX_SCOPE(index, call);
    IndexChanges changes = {0};
    bool same = take_changes(call, worker, index, &changes);
    VEC_EACH (change, &changes) {
        same &= change->content_only ||
                (path_has_extension(change->path, "gd gdshader gdshaderinc json md txt") &&
                 index_find(index, change->path));
    }
    return same;
}

Channel *worker_for_compiling(Call *call, const StringList *outdated)
{
    Godot godot;
    Worker *worker = lease_prepared(call, &godot, PREPARE_ALL, ROLE_COMPILER);
    if (!worker)
        return NULL;
    if (!has_same_catalogue(call, worker) || !outdated || !is_usable(worker, &godot))
        return restart(call, worker, &godot);
    EvictReply reply = {0};
    if (outdated->count &&
        (!ask_evict(call, &worker->channel, &(EvictRequest){*outdated}, &reply) || reply.stale)) {
        call_recover(call);
        return restart(call, worker, &godot);
    }
    return &worker->channel;
}

void worker_note_use(Call *call, Channel *channel, const char *path)
{
    INDEX_SCOPE(index, call);
    if (!index_find(index, path) &&
        (!text_starts_with(path, "res://") || file_exists(project_file(call, path))))
        ((Worker *)channel)->retired = true;
}
