/* Games that run on their own, as under the editor's Play button. */
#include "engine/prepare.h"
#include "generated/handlers.h"
#include "live/launch.h"
#include "platform/system.h"
#include "project/project.h"
#include "tools/logs.h"

enum {
    /* An engine that cannot start has usually exited by then. */
    WATCH_MS = 500,
};

/* A NULL scene is the main one. A timeout of 0 is none. */
static bool launch(Call *call, const char *scene, bool headless, int64_t timeout_ms,
                   LaunchedGame *result)
{
    result->scene = scene ? scene : launch_main_scene(call);
    Godot godot;
    if (!result->scene || !godot_find(call, &godot))
        return false;
    if (!headless && system_display_problem())
        return call_fail(call, ERR_NO_DISPLAY,
                         "there is no display for the game's window; pass headless:true, or %s",
                         system_display_problem());
    if (!prepare_project(call, &godot, PREPARE_ALL))
        return false;

    ProcessSpec spec = {.program = godot.path, .folder = call->project->root};
    VEC_PUSH(call->arena, &spec.arguments, "--path");
    VEC_PUSH(call->arena, &spec.arguments, call->project->root);
    if (headless)
        VEC_PUSH(call->arena, &spec.arguments, "--headless");
    /* Only under a debugger does the engine report script warnings. */
    bool debugs = godot_debugs_unattended(call, &godot);
    if (debugs) {
        VEC_PUSH(call->arena, &spec.arguments, "-d");
        VEC_PUSH(call->arena, &spec.arguments, "--ignore-error-breaks");
    }
    if (scene)
        VEC_PUSH(call->arena, &spec.arguments, scene);
    Process *game = session_launch(call, SLOT_GAME, &spec);
    if (!game)
        return false;
    process_limit_time(game, (uint64_t)timeout_ms);

    process_ends_within(game, WATCH_MS);
    if (atomic_load(&call->cancelled))
        process_stop(game);
    Report report;
    process_report(call->arena, game, &(LogQuery){0}, &report);
    if (!report.timed_out && (report.signal || report.exit_code))
        return call_fail(call, ERR_ENGINE_FAILED,
                         "the game ended at once; mend the cause and run it again. %s",
                         process_obituary(call->arena, game));
    result->headless = headless;
    result->running = report.running;
    result->message = text_format(call->arena, "The game %s. get_debug_output has its output%s.",
                                  report.running ? "is running" : "has already ended",
                                  debugs ? "" : ", but this Godot cannot report script warnings");
    return true;
}

bool tool_run_project(Call *call, const RunProjectArgs *args, RunProjectResult *result)
{
    return launch(call, args->scene, args->headless, args->timeout_ms, &result->launched_game);
}

bool tool_run_scene(Call *call, const RunSceneArgs *args, RunSceneResult *result)
{
    return launch(call, args->scene_path, args->headless, args->timeout_ms, &result->launched_game);
}

bool tool_stop_project(Call *call, const StopProjectArgs *args, StopProjectResult *result)
{
    (void)args;
    Process *game = logs_process(call, SLOT_GAME);
    if (!game)
        return false;
    result->message =
        process_is_running(game) ? "The game was stopped." : "The game had already ended.";
    process_stop(game);
    /* The lines are in the result twice. */
    LogQuery query = logs_query(&(LogFilter){0});
    query.most_bytes /= 2;
    process_report(call->arena, game, &query, &result->report);
    result->final_output = result->report.output;
    result->final_errors = result->report.errors;
    return !result->report.running ||
           call_fail(call, ERR_ENGINE_FAILED,
                     "the game survived being killed; end it from the system's process list");
}
