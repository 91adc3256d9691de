/* Playing scenarios, and recording them. */
#include "live/playtest.h"

#include "generated/handlers.h"
#include "generated/messages.h"
#include "live/capture.h"
#include "live/scenario.h"
#include "live/stepping.h"
#include "project/paths.h"

#define OVERRIDE(options, given, field) \
    ((given)->has_##field ? ((options)->has_##field = true, (options)->field = (given)->field) : 0)

bool tool_run_playtest(Call *call, const RunPlaytestArgs *args, RunPlaytestResult *result)
{
    Scenario scenario = {.steps = args->steps};
    if (args->scenario_path && !scenario_read(call, args->scenario_path, &scenario))
        return false;
    PlaytestOptions *options = &scenario.playtest_options;
    const PlaytestOptions *given = &args->playtest_options;
    if (given->scene_path)
        options->scene_path = given->scene_path;
    OVERRIDE(options, given, headless);
    OVERRIDE(options, given, seed);
    OVERRIDE(options, given, repeat);
    OVERRIDE(options, given, user_data);
    OVERRIDE(options, given, max_size);
    OVERRIDE(options, given, timeout_ms);
    return playtest_run(call, options, &scenario.steps, result);
}

static Step step_of(Call *call, const JournalEntry *entry)
{
    if (entry->code)
        return (Step){.op = STEP_OP_EVALUATE, .code = entry->code, .node_path = entry->node_path};
    const Json *value = game_value(call, entry->event, CALL_RESULT_BYTES);
    Json *raw = json_object(call->arena), *event = json_object(call->arena);
    json_put(call->arena, raw, "type", json_get(value, "class"));
    json_put(call->arena, raw, "properties", json_get(value, "properties"));
    json_put(call->arena, event, "kind",
             json_string(call->arena, input_kind_names[INPUT_KIND_RAW]));
    json_put(call->arena, event, "raw", raw);
    return scenario_input_step(call->arena, event);
}

static Scenario *transcribe(Call *call, const Game *game, const JournalEntryList *entries,
                            int64_t *events)
{
    Scenario *scenario = scenario_for(call->arena, game);
    int64_t frame = 1;
    VEC_EACH (entry, entries) {
        scenario_add_frames(call->arena, &scenario->steps, entry->frame - frame);
        VEC_PUSH(call->arena, &scenario->steps, step_of(call, entry));
        frame = MAX_OF(frame, MAX_OF(entry->frame, entry->resumed));
        *events += !entry->code;
    }
    scenario_add_frames(call->arena, &scenario->steps, game->frame - frame);
    return scenario;
}

static bool deliver(Call *call, const Game *game, const RecordInputArgs *args, Scenario *scenario,
                    RecordInputResult *result)
{
    if (!scenario->steps.count)
        return call_fail(call, ERR_NOT_ALLOWED,
                         "nothing has happened in the game yet; resume it with set_debug_pause");
    if (!args->save_path) {
        result->scenario = scenario;
        return scenario_fits_result(call->arena, scenario) ||
               call_fail(call, ERR_LIMIT_EXCEEDED,
                         "the scenario is too long for a result; stop again with savePath");
    }
    if (project_open(call, game->root))
        result->saved_path = project_resolve(call, args->save_path, PATH_KIND_OUTPUT, "json");
    return result->saved_path && capture_save(call, result->saved_path, args->overwrite,
                                              scenario_write(call->arena, scenario));
}

bool tool_record_input(Call *call, const RecordInputArgs *args, RecordInputResult *result)
{
    result->recording = args->action == RECORD_INPUT_ARGS_ACTION_START;
    if (result->recording && args->save_path)
        return call_fail(call, ERR_INVALID_ARGUMENT,
                         "savePath is for the end of a recording; give it with stop");
    Game *game = game_of_session(call);
    ReadJournalReply reply;
    if (!game ||
        !ask_read_journal(call, &game->channel, &(ReadJournalRequest){result->recording}, &reply))
        return false;
    result->warnings = reply.warnings;
    game->paused = game->paused || !result->recording;
    result->game_state = game_state(game);
    if (result->recording)
        return true;
    const char *state = stepping_state(call, game);
    if (!state)
        return false;
    result->state_hash = stepping_state_hash(call->arena, state);
    result->has_events = true;
    return deliver(call, game, args, transcribe(call, game, &reply.entries, &result->events),
                   result);
}
