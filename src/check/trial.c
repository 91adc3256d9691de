#include "check/trial.h"

#include "base/path.h"
#include "engine/prepare.h"
#include "engine/scratch.h"
#include "engine/user_data.h"
#include "project/settings.h"

enum {
    POLL_MS = 20,
    /* After a script has failed to load, the engine has this long to say more and to quit. */
    GRACE_MS = 1000,
    PROGRESS_MS = 1000,
};

static void remove_folder(void *folder)
{
    folder_remove_tree(folder);
}

void trial_add_argument(Call *call, Trial *trial, const char *argument)
{
    VEC_PUSH(call->arena, &trial->spec.arguments, argument);
}

bool trial_prepare(Call *call, Trial *trial, bool headless)
{
    *trial = (Trial){0};
    if (!godot_find(call, &trial->godot))
        return false;
    if (!headless && system_display_problem())
        return call_fail(call, ERR_NO_DISPLAY,
                         "there is no display for the window; pass headless:true, or %s",
                         system_display_problem());
    if (!prepare_project(call, &trial->godot, PREPARE_ALL) ||
        !(trial->folder = scratch_new_folder(call, trial->godot.path)))
        return false;
    call_defer(call, remove_folder, (void *)trial->folder);
    trial->spec = (ProcessSpec){.program = trial->godot.path, .folder = call->project->root};
    trial_add_argument(call, trial, "--path");
    trial_add_argument(call, trial, call->project->root);
    if (headless)
        trial_add_argument(call, trial, "--headless");
    return true;
}

bool trial_prepare_game(Call *call, Trial *trial, bool headless, UserData user_data)
{
    Settings settings;
    if (!settings_read(call, &settings))
        return false;
    if (span_is(settings_get(&settings, "application", "run/disable_stderr"), "true"))
        return call_fail(call, ERR_UNSUPPORTED,
                         "application/run/disable_stderr hides errors, so a test could not fail "
                         "on one; turn it off, or set it for release builds only");
    return trial_prepare(call, trial, headless) &&
           user_data_isolate(call, trial->folder, user_data == USER_DATA_COPY, &trial->spec);
}

static bool has_load_failure(Process *process, int64_t *cursor)
{
    CLEANUP(arena_free) Arena scratch = {0};
    int64_t since = *cursor;
    *cursor = process_log_cursor(process);
    DiagnosticList diagnostics = process_diagnostics(&scratch, process, since);
    VEC_EACH (diagnostic, &diagnostics) {
        if (text_starts_with(diagnostic->message, "Failed to load script"))
            return true;
    }
    return false;
}

bool trial_run(Call *call, Trial *trial, const char *activity, size_t most_bytes, Report *report)
{
    if (!call_continue(call, "preparing the project"))
        return false;
    Process *process = process_give_to_call(call, process_start(call, &trial->spec));
    if (!process)
        return false;
    trial->process = process;
    uint64_t now = clock_ms();
    process_limit_time(process, call->deadline_ms > now ? call->deadline_ms - now : 1);
    for (int64_t cursor = 0; !process_ends_within(process, POLL_MS);) {
        if (atomic_load(&call->cancelled)) {
            process_stop(process);
            return call_continue(call, activity);
        }
        if (clock_ms() - MAX_OF(now, call->progress_sent_ms) >= PROGRESS_MS)
            call_progress(call, activity);
        if (trial->stops_at_load_failure && has_load_failure(process, &cursor) &&
            !process_ends_within(process, GRACE_MS)) {
            trial->stopped_at_load_failure = true;
            process_stop(process);
        }
    }
    process_report(call->arena, process, &(LogQuery){.most_bytes = most_bytes}, report);
    return true;
}

bool trial_exited_well(const Report *report)
{
    return report->has_exit_code && !report->exit_code && !report->timed_out;
}
