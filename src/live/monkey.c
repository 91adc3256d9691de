/* The random_input step. It plays by ordinary input steps, which reproduce what it finds. */
#include "generated/messages.h"
#include "live/playtest_private.h"
#include "live/scenario.h"

enum {
    LONGEST_HOLD_FRAMES = 20,
    /* One move in this many is a click, where there is a button. */
    CLICK_ODDS = 4,
};

typedef struct {
    uint64_t state;
    StringList held;
    StepList moves;
} Monkey;

/* SplitMix64. Scenario files rely on its sequence. */
static size_t pick(Monkey *monkey, size_t count)
{
    uint64_t bits = monkey->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (size_t)((bits ^ bits >> 31) % count);
}

static Json *event_of(Arena *arena, InputKind kind, const char *key, const char *subject)
{
    Json *event = json_object(arena);
    json_put(arena, event, "kind", json_string(arena, input_kind_names[kind]));
    json_put(arena, event, key, json_string(arena, subject));
    return event;
}

/* Presses the action, or releases it if it is held. */
static Step toggle(Arena *arena, Monkey *monkey, const char *action)
{
    size_t place = 0;
    while (place < monkey->held.count && !text_equal(monkey->held.items[place], action))
        place++;
    bool pressed = place == monkey->held.count;
    if (pressed)
        VEC_PUSH(arena, &monkey->held, action);
    else
        VEC_REMOVE(&monkey->held, place);
    Json *event = event_of(arena, INPUT_KIND_ACTION, "action", action);
    json_put(arena, event, "pressed", json_bool(pressed));
    return scenario_input_step(arena, event);
}

static bool choose(Run *run, Monkey *monkey, const Step *step, Step *move)
{
    Arena *arena = run->call->arena;
    ListInputsReply offer = {.actions = step->actions};
    if (!step->actions.count &&
        !ask_list_inputs(run->call, &run->game->channel, &(ListInputsRequest){0}, &offer))
        return false;
    if (offer.buttons.count && (!offer.actions.count || !pick(monkey, CLICK_ODDS))) {
        const char *button = offer.buttons.items[pick(monkey, offer.buttons.count)];
        *move = scenario_input_step(arena, event_of(arena, INPUT_KIND_CLICK, "nodePath", button));
    } else if (offer.actions.count) {
        *move = toggle(arena, monkey, offer.actions.items[pick(monkey, offer.actions.count)]);
    } else {
        *move = (Step){.op = STEP_OP_FRAMES};
    }
    move->has_frames = true;
    move->frames = 1 + (int64_t)pick(monkey, LONGEST_HOLD_FRAMES);
    return true;
}

static bool play(Run *run, Monkey *monkey, Step move)
{
    VEC_PUSH(run->call->arena, &monkey->moves, move);
    return playtest_take_step(run, &move, &(Evidence){0});
}

/* Where the moves would not fit in a result, the step itself stands for them, cut short. */
static void note_reproduction(Run *run, const Monkey *monkey, Step step, const Evidence *evidence)
{
    Arena *arena = run->call->arena;
    Scenario *scenario = run->reproduction = scenario_for(arena, run->game);
    scenario->playtest_options = *run->options;
    scenario->playtest_options.has_repeat = false;
    for (const Step *before = run->steps->items; before < run->steps->items + evidence->index;
         before++) {
        if (before->op != STEP_OP_SCREENSHOT && before->op != STEP_OP_COMPARE_SCREENSHOT)
            VEC_PUSH(arena, &scenario->steps, *before);
    }
    size_t prelude = scenario->steps.count;
    VEC_EACH (move, &monkey->moves)
        VEC_PUSH(arena, &scenario->steps, *move);
    if (scenario_fits_result(arena, scenario))
        return;
    step.frames = MIN_OF(evidence->frames + 1, step.frames);
    step.has_seed = true;
    step.seed = evidence->seed;
    scenario->steps.count = prelude;
    VEC_PUSH(arena, &scenario->steps, step);
    if (!scenario_fits_result(arena, scenario))
        run->reproduction = NULL;
}

/* Until the last frame, which lets go of all that is held. */
static bool play_next(Run *run, Monkey *monkey, const Step *step, Evidence *evidence)
{
    int64_t left = step->frames - 1 - evidence->frames;
    Step move = {.op = STEP_OP_FRAMES, .has_frames = true, .frames = 1};
    while (!left && monkey->held.count) {
        if (!play(run, monkey, toggle(run->call->arena, monkey, monkey->held.items[0])))
            return false;
    }
    if (left && !choose(run, monkey, step, &move))
        return false;
    move.frames = MIN_OF(move.frames, MAX_OF(left, 1));
    evidence->frames += move.frames;
    return play(run, monkey, move);
}

bool monkey_play(Run *run, const Step *step, Evidence *evidence)
{
    Call *call = run->call;
    evidence->has_seed = evidence->has_frames = evidence->has_passed = true;
    evidence->seed = step->has_seed ? step->seed : run->game->seed ^ evidence->index;
    Monkey monkey = {.state = (uint64_t)evidence->seed};
    while (evidence->frames < step->frames) {
        int64_t since = game_log_cursor(run->game);
        bool played = play_next(run, &monkey, step, evidence);
        const char *error = played ? game_first_error(call, run->game, since) : NULL;
        if (played && !error)
            continue;
        if (error || !process_is_running(run->game->channel.process))
            note_reproduction(run, &monkey, *step, evidence);
        return error && call_fail(call, ERR_SCRIPT_ERROR, "the input led to an error: %s", error);
    }
    return evidence->passed = true;
}
