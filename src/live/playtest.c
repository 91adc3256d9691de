#include "live/playtest.h"

#include <inttypes.h>

#include "base/png_codec.h"
#include "base/utf8.h"
#include "engine/display.h"
#include "live/capture.h"
#include "live/launch.h"
#include "live/playtest_private.h"
#include "live/stepping.h"

enum {
    MOST_FRAMES = 1000000,
    /* This much of the first run's states is kept to show what differs. The rest is hashed. */
    STATE_BYTES = 64 << 20,
    QUOTE_BYTES = 400,
    EVIDENCE_BYTES = 24000,
    MOST_DIAGNOSTICS = 20,
    OUTPUT_LINES = 20,
    LOG_BYTES = 8000,
    ERROR_BYTES = 4000,
};

/* What the first run was like after its launch and after each step. */
typedef struct {
    uint64_t fingerprint;
    const char *text;
} Trace;

typedef struct {
    Call *call;
    PlaytestOptions options;
    const StepList *steps;
    Map baselines;
    Survey survey;
    Launch launch;
    bool captures;
    VEC(Trace) traces;
    size_t trace_bytes;
    RunPlaytestResult *result;
} Playtest;

static bool load_baseline(Playtest *test, const char *path)
{
    Call *call = test->call;
    if (map_get(&test->baselines, path))
        return true;
    Source *source = ARENA_NEW(call->arena, Source);
    if (!source_read(call, path, source))
        return false;
    map_put(call->arena, &test->baselines, path, source);
    CLEANUP(arena_free) Arena scratch = {0};
    const char *problem = png_decode(&scratch, source->content, &(Image){0});
    return !problem ||
           call_fail(call, ERR_PARSE_ERROR,
                     "%s is not a sound PNG (%s); make it again with a screenshot step's savePath",
                     path, problem);
}

static bool check_assertion(Call *call, const Step *step)
{
    bool orders = step->comparison >= COMPARISON_LT && step->comparison <= COMPARISON_GTE;
    if (orders && !json_is_numeric(step->expected))
        return call_fail(call, ERR_INVALID_ARGUMENT, "%s orders numbers; give one as expected",
                         comparison_names[step->comparison]);
    return step->expected || (step->expression && step->comparison == COMPARISON_EQ) ||
           call_fail(call, ERR_INVALID_ARGUMENT,
                     "expected is missing; give the value to compare with");
}

static bool check_step(Playtest *test, const Step *step, bool *input_waits)
{
    Call *call = test->call;
    bool captures = step->op == STEP_OP_SCREENSHOT || step->op == STEP_OP_COMPARE_SCREENSHOT;
    if (step->has_frames || step->max_frames || step->op == STEP_OP_WAIT_UNTIL)
        *input_waits = false;
    else if (step->op == STEP_OP_INPUT)
        *input_waits = true;
    else if (*input_waits && step->op != STEP_OP_EVALUATE)
        return call_fail(
            call, ERR_INVALID_ARGUMENT,
            "the input step before it has not arrived yet; add frames:1 to that input step");
    test->captures |= captures;
    if (step->op == STEP_OP_ASSERT_SIGNAL)
        VEC_PUSH(call->arena, &test->launch.signals, playtest_signal_name(call->arena, step));
    return (step->op != STEP_OP_ASSERT || check_assertion(call, step)) &&
           (!step->baseline_path || load_baseline(test, step->baseline_path)) &&
           (!step->save_path || source_claim(call, step->save_path, step->overwrite, &(Source){0}));
}

/* Before the session's game is touched. */
static bool check_steps(Playtest *test)
{
    bool input_waits = false;
    int64_t frames = 0;
    VEC_EACH (step, test->steps) {
        frames += step->frames;
        if (!check_step(test, step, &input_waits))
            return call_fail_within(test->call, "steps[%td]", step - test->steps->items);
    }
    return frames <= MOST_FRAMES ||
           call_fail(test->call, ERR_LIMIT_EXCEEDED,
                     "the steps run %" PRId64 " frames; split them into playtests of at most %d",
                     frames, MOST_FRAMES);
}

static bool choose_mode(Playtest *test)
{
    Call *call = test->call;
    PlaytestOptions *options = &test->options;
    test->survey = survey_project(call);
    const char *need = test->captures ? "the steps capture" : test->survey.drawing_need;
    const char *reason = options->has_headless ? "as asked"
                         : need                ? need
                                               : "nothing in the game depends on drawing";
    if (test->captures && options->headless)
        return call_fail(call, ERR_INVALID_ARGUMENT,
                         "a headless game cannot be captured; leave headless out");
    if (!options->has_headless) {
        options->has_headless = true;
        options->headless = !need || (!test->captures && !display_is_available(call->arena));
        if (need && options->headless)
            reason = text_format(
                call->arena,
                "%s, but there is no display, so visibility is computed without the renderer",
                need);
    }
    test->result->mode = options->headless ? GAME_MODE_HEADLESS : GAME_MODE_DRAWN;
    test->result->mode_reason = reason;
    return true;
}

static void fail(Playtest *test, PlaytestCode code, const char *error)
{
    test->result->has_code = true;
    test->result->code = code;
    test->result->error = utf8_abbreviate(test->call->arena, error, ERROR_BYTES);
}

static const char *quote(Arena *arena, Span line)
{
    return line.length ? utf8_abbreviate(arena, span_copy(arena, line), QUOTE_BYTES)
                       : "nothing more";
}

static void note_divergence(Playtest *test, int64_t step, const char *first, const char *then)
{
    Arena *arena = test->call->arena;
    Divergence *divergence = test->result->divergence = ARENA_NEW(arena, Divergence);
    *divergence =
        (Divergence){test->result->runs, step, "a state that was too large to keep", "another"};
    for (Span a = span_of(first ? first : ""), b = span_of(then);
         first && (a.length || b.length);) {
        Span was = span_take_until(&a, '\n'), is = span_take_until(&b, '\n');
        if (!span_equal(was, is)) {
            divergence->first = quote(arena, was);
            divergence->then = quote(arena, is);
            break;
        }
    }
    const char *where =
        step < 0 ? "the first frame" : text_format(arena, "steps[%" PRId64 "]", step);
    fail(test, PLAYTEST_CODE_NOT_REPEATABLE,
         text_format(arena,
                     "run %" PRId64 " differs from the first after %s; look for reads of the "
                     "clock, threads and waits on audio",
                     divergence->run, where));
}

/* The state takes memory in proportion to the game, so it goes with each step. */
static const char *describe_moment(Run *run, Arena *arena, const Evidence *evidence)
{
    Call *call = run->call;
    Arena *own = call->arena;
    call->arena = arena;
    const char *state = stepping_state(call, run->game);
    call->arena = own;
    if (!state) {
        call->error = text_copy(own, call->error);
        return NULL;
    }
    return text_format(arena, "%s\n%s\npixels that hash to %016" PRIx64, state,
                       evidence ? json_serialise(arena, evidence_encode(arena, evidence)) : "",
                       run->pixels_fingerprint);
}

/* False after a failure, or at a difference from the first run. */
static bool trace(Playtest *test, Run *run, const Evidence *evidence)
{
    if (test->options.repeat <= 1)
        return true;
    CLEANUP(arena_free) Arena scratch = {0};
    const char *text = describe_moment(run, &scratch, evidence);
    if (!text)
        return false;
    Trace now = {span_fingerprint(span_of(text)), NULL};
    if (run->is_first) {
        test->trace_bytes += strlen(text);
        now.text = test->trace_bytes < STATE_BYTES ? text_copy(test->call->arena, text) : NULL;
        VEC_PUSH(test->call->arena, &test->traces, now);
        return true;
    }
    const Trace *first = &test->traces.items[run->evidence.count];
    if (first->fingerprint != now.fingerprint)
        note_divergence(test, (int64_t)run->evidence.count - 1, first->text, text);
    return !test->result->divergence;
}

static bool take_steps(Playtest *test, Run *run)
{
    if (!trace(test, run, NULL))
        return false;
    VEC_EACH (step, test->steps) {
        Evidence evidence = {.index = (int64_t)run->evidence.count};
        run->pixels_fingerprint = 0;
        if (!playtest_take_step(run, step, &evidence))
            return call_fail_within(run->call, "steps[%" PRId64 "]", evidence.index);
        VEC_PUSH(run->call->arena, &run->evidence, evidence);
        if (!trace(test, run, &evidence))
            return false;
    }
    const char *state = run->is_first ? stepping_state(run->call, run->game) : "";
    if (state && run->is_first)
        test->result->state_hash = stepping_state_hash(run->call->arena, state);
    return state;
}

/* False if there is no game to report on. */
static bool play(Playtest *test, Run *run)
{
    Call *call = test->call;
    *run = (Run){call, &test->options, test->steps, &test->baselines,
                 .is_first = ++test->result->runs == 1};
    bool played = launch_game(call, &test->launch, &run->game);
    if (played && test->options.has_max_size)
        run->game->picture_size = test->options.max_size;
    if (!(played && take_steps(test, run)) && !test->result->divergence) {
        const char *which =
            run->is_first ? "" : text_format(call->arena, "run %" PRId64 ": ", test->result->runs);
        fail(test,
             call->error_code == ERR_TIMEOUT ? PLAYTEST_CODE_TIMEOUT : PLAYTEST_CODE_RUNTIME_ERROR,
             text_format(call->arena, "%s%s", which, call->error));
    }
    if (run->game)
        process_stop(run->game->channel.process);
    return run->game;
}

static bool has_failed(const Evidence *evidence)
{
    return evidence->has_passed && !evidence->passed;
}

static void attach_pictures(Playtest *test, Run *run)
{
    VEC_EACH (picture, &run->pictures) {
        if (picture->step >= run->evidence.count)
            continue;
        Evidence *evidence = &run->evidence.items[picture->step];
        int64_t index = (int64_t)test->call->images.count;
        size_t side = capture_attach(test->call, &picture->image, (size_t)run->game->picture_size,
                                     CAPTURE_RESULT_BYTES / run->pictures.count);
        if (picture->is_diff) {
            evidence->has_diff_image_index = true;
            evidence->diff_image_index = index;
            test->result->diff_count++;
        } else {
            evidence->has_image_index = evidence->has_scale = true;
            evidence->image_index = index;
            evidence->scale = (double)side / (double)image_longest_side(&picture->image);
            test->result->screenshot_count++;
        }
    }
}

/* What a reader would miss most: failures, then images, values and verdicts. */
static int importance(const Evidence *evidence)
{
    return has_failed(evidence)        ? 3
           : evidence->has_image_index ? 2
                                       : evidence->has_passed || evidence->value;
}

static void report_evidence(Playtest *test, const Run *run)
{
    Arena *arena = test->call->arena;
    RunPlaytestResult *result = test->result;
    size_t room = result->reproduction ? EVIDENCE_BYTES / 4 : EVIDENCE_BYTES;
    bool *kept = ARENA_ARRAY(arena, bool, run->evidence.count + 1), full = false;
    for (int level = 3; level >= 0; level--) {
        for (size_t i = 0; i < run->evidence.count && !full; i++) {
            if (importance(&run->evidence.items[i]) != level)
                continue;
            size_t size = json_size(evidence_encode(arena, &run->evidence.items[i])) + 1;
            full = size > room;
            kept[i] = !full;
            room -= MIN_OF(size, room);
        }
    }
    for (size_t i = 0; i < run->evidence.count; i++) {
        result->passed = result->passed && !has_failed(&run->evidence.items[i]);
        if (kept[i])
            VEC_PUSH(arena, &result->steps, run->evidence.items[i]);
    }
    result->has_steps_truncated = result->steps_truncated = full;
    result->completed_steps = (int64_t)run->evidence.count;
}

static void report_logs(Playtest *test, const Run *run)
{
    RunPlaytestResult *result = test->result;
    Report report;
    process_report(test->call->arena, run->game->channel.process,
                   &(LogQuery){.most_lines = OUTPUT_LINES, .most_bytes = LOG_BYTES}, &report);
    result->counts = report.counts;
    result->output = report.output;
    result->logs_truncated = report.truncated;
    DiagnosticList all = channel_diagnostics(test->call, &run->game->channel, 0);
    for (int noise = 0; noise < 2; noise++) {
        VEC_EACH (diagnostic, &all) {
            if (diagnostic->noise == noise && result->diagnostics.count < MOST_DIAGNOSTICS)
                VEC_PUSH(test->call->arena, &result->diagnostics, *diagnostic);
        }
    }
    result->diagnostics_truncated = all.count > MOST_DIAGNOSTICS;
    result->stopped = !report.running;
}

bool playtest_run(Call *call, const PlaytestOptions *options, const StepList *steps,
                  RunPlaytestResult *result)
{
    Playtest test = {call, *options, steps, .result = result};
    call_set_timeout(call, options->timeout_ms);
    result->scene_path = options->scene_path ? options->scene_path : launch_main_scene(call);
    if (!result->scene_path || !check_steps(&test) || !choose_mode(&test))
        return false;
    test.launch = (Launch){
        .scene = result->scene_path,
        .headless = test.options.headless,
        .seed = options->seed,
        .unattended = true,
        .copies_user_data = options->user_data == PLAYTEST_USER_DATA_COPY,
        .in_session = true,
        .signals = test.launch.signals,
        .survey = &test.survey,
    };
    Run first, later = {0};
    if (!play(&test, &first))
        return false;
    /* The logs are those of the run that went wrong, if any did. */
    const Run *logged = &first;
    while (result->runs < options->repeat && !result->has_code &&
           !game_first_error(call, logged->game, 0)) {
        call_progress(call, text_format(call->arena, "run %" PRId64, result->runs + 1));
        logged = play(&test, &later) ? &later : &first;
    }

    result->seed = options->seed;
    result->frame = first.game->frame;
    result->requested_steps = (int64_t)steps->count;
    result->reproduction = first.reproduction;
    report_logs(&test, logged);
    result->passed = !result->has_code && !result->counts.errors;
    attach_pictures(&test, &first);
    report_evidence(&test, &first);
    call->verdict_failed = !result->passed;
    return true;
}
