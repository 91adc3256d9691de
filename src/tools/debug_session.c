/* Starting a game under control, and acting on it. */
#include "base/hash.h"
#include "generated/handlers.h"
#include "generated/messages.h"
#include "live/launch.h"
#include "live/stepping.h"
#include "live/survey.h"
#include "project/paths.h"

enum {
    /* Short enough to say, and exact in any client's numbers. */
    SEED_RANGE = 1000000,
    WATCH_BYTES = 16000,
    EMISSION_BYTES = 200,
    OUTPUT_BYTES = 12000,
};

static bool add_overlay(Call *call, Launch *launch)
{
    if (launch->headless)
        return call_fail(call, ERR_INVALID_ARGUMENT,
                         "annotations needs a window; leave out either that or headless");
    /* Nobody would see a private display. */
    if (system_display_problem())
        return call_fail(call, ERR_NO_DISPLAY, "there is no display to annotate on; %s",
                         system_display_problem());
    VEC_PUSH(call->arena, &launch->extensions, "game/annotating.gd");
    return true;
}

bool tool_start_debug_session(Call *call, const StartDebugSessionArgs *args,
                              StartDebugSessionResult *result)
{
    Launch launch = {
        .scene = args->scene_path ? args->scene_path : launch_main_scene(call),
        .headless = args->headless,
        .seed = args->has_seed ? args->seed : (int64_t)(random_bits() % SEED_RANGE),
        .in_session = true,
    };
    if (args->annotations && !add_overlay(call, &launch))
        return false;
    Game *game;
    if (!launch.scene || !launch_game(call, &launch, &game))
        return false;
    game->paused = args->paused;
    game_keep(game);
    *result = (StartDebugSessionResult){
        .running = true,
        .scene = launch.scene,
        .headless = game->headless,
        .private_display = game->private_display,
        .seed = game->seed,
        .ticks_per_second = game->ticks_per_second,
        .diagnostics = game_diagnostics(call, game, 0),
        .game_state = game_state(game),
    };
    return true;
}

bool tool_set_debug_pause(Call *call, const SetDebugPauseArgs *args, SetDebugPauseResult *result)
{
    Game *game = game_of_session(call);
    if (!game)
        return false;
    game->paused = args->paused;
    result->game_state = game_state(game);
    return true;
}

bool tool_simulate_input(Call *call, const SimulateInputArgs *args, SimulateInputResult *result)
{
    Game *game = game_of_session(call);
    QueueInputReply reply;
    if (!game ||
        !ask_queue_input(call, &game->channel,
                         &(QueueInputRequest){args->input_fields, game->picture_size}, &reply))
        return false;
    /* So that the next call finds what came of it. */
    int64_t since = game_log_cursor(game);
    if (!game->paused &&
        !stepping_advance(call, game,
                          (AdvanceGameRequest){.frames = reply.frames, .real_time = true},
                          &(AdvanceGameReply){0}))
        return call_fail_within(call, "after the input");
    result->queued = game->paused;
    result->target = reply.target;
    result->diagnostics = game_diagnostics(call, game, since);
    result->game_state = game_state(game);
    return true;
}

static bool report_watched(Call *call, Game *game, const StringList *expressions,
                           StepFramesResult *result)
{
    Json *values = json_object(call->arena);
    VEC_EACH (expression, expressions) {
        RunCodeRequest request = {.code = *expression, .has_reads = true, .reads = true};
        RunCodeReply reply;
        if (!ask_run_code(call, &game->channel, &request, &reply))
            return call_fail_within(call, "after the frames had run");
        json_put(call->arena, values, *expression,
                 game_value(call, reply.value, WATCH_BYTES / expressions->count));
    }
    result->watch = expressions->count ? values : NULL;
    return true;
}

static bool report_emissions(Call *call, Game *game, StepFramesResult *result)
{
    WatchSignalsReply reply;
    if (!ask_watch_signals(call, &game->channel, &(WatchSignalsRequest){0}, &reply))
        return false;
    VEC_EACH (emission, &reply.emissions)
        emission->args =
            json_get(game_value(call, json_text(emission->args), EMISSION_BYTES), "value");
    result->has_signals = true;
    result->signals = reply.emissions;
    return true;
}

bool tool_step_frames(Call *call, const StepFramesArgs *args, StepFramesResult *result)
{
    call_set_timeout(call, args->timeout_ms);
    Game *game = game_of_session(call);
    if (!game)
        return false;
    game->paused = true;
    WatchSignalsRequest signals = {.signals = args->signals};
    if (args->signals.count &&
        !ask_watch_signals(call, &game->channel, &signals, &(WatchSignalsReply){0}))
        return false;

    int64_t since = game_log_cursor(game);
    AdvanceGameRequest request = {
        .frames = args->frames, .physics = args->kind == FRAME_KIND_PHYSICS, .until = args->until};
    AdvanceGameReply done;
    if (!stepping_advance(call, game, request, &done)) {
        if (!stepping_ran_out(call, game))
            return false;
        result->has_timed_out = result->timed_out = true;
    }
    result->frames = done.frames;
    result->kind = frame_kind_names[args->kind];
    result->has_reached = args->until;
    result->reached = done.reached;
    result->diagnostics = game_diagnostics(call, game, since);
    result->game_state = game_state(game);
    return (!args->signals.count || report_emissions(call, game, result)) &&
           report_watched(call, game, &args->watch, result);
}

static Game *game_to_evaluate_in(Call *call, const EvaluateScriptArgs *args)
{
    if (call->session && args->scene_path) {
        call_set_error(call, ERR_INVALID_ARGUMENT,
                       "scenePath is for a fresh engine; give projectPath and no sessionId");
        return NULL;
    }
    if (call->session)
        return game_of_session(call);
    Launch launch = {.scene = args->scene_path,
                     .headless = true,
                     .unattended = true,
                     .copies_user_data = args->user_data == USER_DATA_COPY};
    Game *game;
    return launch_game(call, &launch, &game) ? game : NULL;
}

bool tool_evaluate_script(Call *call, const EvaluateScriptArgs *args, EvaluateScriptResult *result)
{
    call_set_timeout(call, args->timeout_ms);
    Game *game = game_to_evaluate_in(call, args);
    if (!game)
        return false;
    process_catch_up();
    LogQuery query = {
        .has_since = true, .since = game_log_cursor(game), .most_bytes = OUTPUT_BYTES};
    int64_t frame = game->frame;
    const char *value;
    if (!stepping_evaluate(call, game, args->code, args->node_path, &value))
        return false;
    process_catch_up();
    Report report;
    process_report(call->arena, game->channel.process, &query, &report);
    result->value = game_value(call, value, STEPPING_VALUE_BYTES);
    result->output = report.output;
    result->has_truncated = result->truncated = report.truncated;
    result->diagnostics = game_diagnostics(call, game, call->session ? query.since : 0);
    result->awaited_frames = game->frame - frame;
    result->has_awaited_frames = result->awaited_frames;
    return true;
}

bool tool_reload_scripts(Call *call, const ReloadScriptsArgs *args, ReloadScriptsResult *result)
{
    Game *game = game_of_session(call);
    if (!game || !project_open(call, game->root))
        return false;
    SwapScriptsRequest request = {.scripts = survey_scripts(call)};
    VEC_EACH (given, &args->scripts) {
        const char *path = project_resolve(call, *given, PATH_KIND_FILE, "gd");
        if (!path)
            return false;
        VEC_PUSH(call->arena, &request.chosen, path);
    }
    int64_t since = game_log_cursor(game);
    SwapScriptsReply reply;
    if (!ask_swap_scripts(call, &game->channel, &request, &reply))
        return false;
    *result =
        (ReloadScriptsResult){reply.reloaded, reply.failed, game_diagnostics(call, game, since),
                              .game_state = game_state(game)};
    call->verdict_failed = reply.failed.count;
    return true;
}
