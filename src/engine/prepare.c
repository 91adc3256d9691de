#include "engine/prepare.h"

#include "engine/process.h"
#include "project/caches.h"
#include "project/imports.h"
#include "project/settings.h"

static const char *data_folder(const Project *project)
{
    return project->hides_data_folder ? "res://.godot" : "res://godot";
}

static uint64_t current_stamp(Call *call, Index *index)
{
    return caches_stamp(call, data_folder(call->project)) + index_catalogue_version(index);
}

static bool is_prepared(Call *call, Preparation preparation)
{
    INDEX_SCOPE(index, call);
    uint64_t stamp = current_stamp(call, index);
    return call->project->caches_stamp == stamp &&
           (preparation == PREPARE_CACHES || call->project->imports_stamp == stamp);
}

static bool read_settings(Call *call)
{
    Settings settings;
    if (!settings_read(call, &settings))
        return false;
    Span hidden =
        settings_get(&settings, "application", "config/use_hidden_project_data_directory");
    LOCK_SCOPE(&call->project->mutex);
    call->project->hides_data_folder = !span_is(hidden, "false");
    return true;
}

const char *prepare_data_folder(Call *call)
{
    if (!read_settings(call))
        return NULL;
    LOCK_SCOPE(&call->project->mutex);
    return data_folder(call->project);
}

static StringList find_pending(Call *call)
{
    INDEX_SCOPE(index, call);
    return imports_pending(call, index, data_folder(call->project));
}

static bool run_import(Call *call, const Godot *godot, const StringList *pending)
{
    VEC_EACH (path, pending) {
        if (!imports_allow_retry(call, *path))
            return false;
    }
    call_progress(call, text_format(call->arena, "importing %zu assets", pending->count));
    const char *arguments[] = {"--headless", "--path", call->project->root, "--import"};
    ProcessSpec spec = {.program = godot->path,
                        .arguments = string_list_of(arguments, COUNT_OF(arguments))};
    Process *process = process_run(call, &spec, "importing the project's assets");
    if (!process && call->error_code == ERR_TIMEOUT)
        return call_fail(call, ERR_TIMEOUT,
                         "%s; call again to go on, or give validate_project a long timeoutMs, or "
                         "open the project in the editor once",
                         call->error);
    if (!process)
        return false;

    Report report;
    process_report(call->arena, process, &(LogQuery){0}, &report);
    project_refresh(call);
    /* The editor sometimes crashes on its way out, with the work done. */
    bool failed = !report.has_exit_code || report.exit_code;
    if (failed && find_pending(call).count == pending->count)
        return call_fail(call, ERR_ENGINE_FAILED,
                         "importing %s failed; open the project in the editor to see why. %s",
                         pending->items[0], process_obituary(call->arena, process));
    INDEX_SCOPE(index, call);
    imports_give_up(call, index, data_folder(call->project));
    return true;
}

static bool update_caches(Call *call, bool imported)
{
    Project *project = call->project;
    INDEX_SCOPE(index, call);
    if (!caches_update_classes(call, index, data_folder(project), &project->classes_fingerprint) ||
        !caches_update_uids(call, index, data_folder(project)))
        return false;
    project->caches_stamp = current_stamp(call, index);
    if (imported)
        project->imports_stamp = project->caches_stamp;
    return true;
}

bool prepare_project(Call *call, const Godot *godot, Preparation preparation)
{
    if (is_prepared(call, preparation))
        return true;
    CLEANUP(project_unlock) ProjectLock lock = {0};
    if (!project_lock(call, &lock) || !read_settings(call))
        return false;
    /* Whoever held the lock may have done the work. */
    if (lock.held)
        project_refresh(call);
    if (preparation == PREPARE_CACHES)
        return update_caches(call, false);
    StringList pending = find_pending(call);
    if (pending.count && !run_import(call, godot, &pending))
        return false;
    return update_caches(call, true);
}
