/* What each kind of step does. */
#include "base/png_codec.h"
#include "generated/messages.h"
#include "live/capture.h"
#include "live/playtest_private.h"
#include "live/stepping.h"

#define SET(evidence, field, value) ((evidence)->has_##field = true, (evidence)->field = (value))

enum {
    VALUE_BYTES = 2000,
    DEFAULT_WAIT_FRAMES = 600,
    /* More would each be too small to read. Half of the room is kept for failed comparisons. */
    MOST_PICTURES = 12,
};

static bool advance(Run *run, AdvanceGameRequest request, Evidence *evidence, bool *reached)
{
    AdvanceGameReply done;
    bool advanced = stepping_advance(run->call, run->game, request, &done);
    SET(evidence, frames, done.frames);
    if (reached)
        *reached = done.reached;
    return advanced;
}

static bool run_frames(Run *run, const Step *step, Evidence *evidence)
{
    evidence->kind = frame_kind_names[step->kind];
    AdvanceGameRequest request = {.frames = step->frames,
                                  .physics = step->kind == FRAME_KIND_PHYSICS};
    return advance(run, request, evidence, NULL);
}

static bool send_input(Run *run, const Step *step, Evidence *evidence)
{
    QueueInputRequest request = {step->event->input_fields, run->game->picture_size};
    QueueInputReply reply;
    if (!ask_queue_input(run->call, &run->game->channel, &request, &reply))
        return false;
    evidence->node_path = reply.target;
    SET(evidence, queued, true);
    return !step->has_frames || run_frames(run, step, evidence);
}

static bool wait_until(Run *run, const Step *step, Evidence *evidence)
{
    evidence->expression = step->expression;
    evidence->has_passed = true;
    AdvanceGameRequest request = {.frames =
                                      step->has_max_frames ? step->max_frames : DEFAULT_WAIT_FRAMES,
                                  .until = step->expression,
                                  .node_path = step->node_path};
    return advance(run, request, evidence, &evidence->passed);
}

static bool evaluate(Run *run, const Step *step, Evidence *evidence)
{
    const char *value;
    if (!stepping_evaluate(run->call, run->game, step->code, step->node_path, &value))
        return false;
    evidence->value = game_value(run->call, value, VALUE_BYTES);
    return true;
}

static bool assert_value(Run *run, const Step *step, Evidence *evidence)
{
    CheckValueReply reply;
    if (!ask_check_value(run->call, &run->game->channel, &(CheckValueRequest){*step}, &reply))
        return false;
    SET(evidence, passed, reply.passed);
    evidence->node_path = step->node_path;
    evidence->property = step->property;
    evidence->expression = step->expression;
    evidence->comparison = step->expected ? comparison_names[step->comparison] : NULL;
    evidence->expected = step->expected;
    evidence->actual = game_value(run->call, reply.actual, VALUE_BYTES);
    if (step->comparison == COMPARISON_APPROX)
        SET(evidence, tolerance, step->tolerance);
    return true;
}

const char *playtest_signal_name(Arena *arena, const Step *step)
{
    return text_format(arena, "%s:%s", step->node_path ? step->node_path : ".", step->signal);
}

static bool assert_signal(Run *run, const Step *step, Evidence *evidence)
{
    const char *name = playtest_signal_name(run->call->arena, step);
    /* That there is none can only be known at the end of the wait. */
    AdvanceGameRequest wait = {.frames = step->max_frames,
                               .until_signal = name,
                               .has_count = true,
                               .count = MAX_OF(step->count, 1)};
    CountSignalReply reply;
    if ((step->max_frames && !advance(run, wait, evidence, NULL)) ||
        !ask_count_signal(run->call, &run->game->channel, &(CountSignalRequest){name}, &reply))
        return false;
    evidence->node_path = step->node_path;
    evidence->signal = step->signal;
    evidence->expected = step->has_count ? json_integer(run->call->arena, step->count) : NULL;
    SET(evidence, count, reply.count);
    SET(evidence, passed, step->has_count ? reply.count == step->count : reply.count > 0);
    return true;
}

static void keep_picture(Run *run, const Image *image, const Evidence *evidence, bool is_diff)
{
    bool failed = evidence->has_passed && !evidence->passed;
    if (!run->is_first || run->pictures.count >= (failed ? MOST_PICTURES : MOST_PICTURES / 2))
        return;
    Image copy = image_from_raw(run->call->arena, image->pixels, image->width, image->height,
                                IMAGE_CHANNELS, true);
    VEC_PUSH(run->call->arena, &run->pictures, (Picture){copy, (size_t)evidence->index, is_diff});
}

static bool grab(Run *run, Arena *arena, Image *frame, Evidence *evidence)
{
    if (!capture_frame(run->call, run->game, arena, frame))
        return false;
    SET(evidence, width, (int64_t)frame->width);
    SET(evidence, height, (int64_t)frame->height);
    if (run->options->repeat > 1)
        run->pixels_fingerprint = span_fingerprint(
            (Span){(const char *)frame->pixels, frame->width * frame->height * IMAGE_CHANNELS});
    return true;
}

static bool take_screenshot(Run *run, const Step *step, Evidence *evidence)
{
    CLEANUP(arena_free) Arena scratch = {0};
    Image frame;
    if (!grab(run, &scratch, &frame, evidence))
        return false;
    keep_picture(run, &frame, evidence, false);
    if (step->save_path && run->is_first &&
        !capture_save(run->call, step->save_path, step->overwrite,
                      png_encode(&scratch, &frame, true)))
        return false;
    evidence->saved_path = step->save_path;
    return true;
}

static void describe_difference(Arena *arena, const Step *step, const Image *frame,
                                const ImageDifference *found, Evidence *evidence)
{
    size_t total = frame->width * frame->height;
    double ratio = (double)found->changed_pixels / (double)total;
    SET(evidence, passed, ratio <= step->max_changed_ratio);
    SET(evidence, total_pixels, (int64_t)total);
    SET(evidence, changed_pixels, (int64_t)found->changed_pixels);
    SET(evidence, changed_ratio, ratio);
    SET(evidence, changed_percentage, ratio * 100);
    SET(evidence, max_channel_delta, found->largest_delta);
    size_t area[] = {found->left, found->top, found->right - found->left,
                     found->bottom - found->top};
    for (size_t i = 0; found->changed_pixels && i < COUNT_OF(area); i++)
        VEC_PUSH(arena, &evidence->changed_rect, (int64_t)area[i]);
}

static bool compare_screenshot(Run *run, const Step *step, Evidence *evidence)
{
    CLEANUP(arena_free) Arena scratch = {0};
    Image frame, baseline;
    if (!grab(run, &scratch, &frame, evidence))
        return false;
    Source *source = map_get(run->baselines, step->baseline_path);
    png_decode(&scratch, source->content, &baseline);
    evidence->baseline_path = step->baseline_path;
    evidence->baseline_hash = source_hash(run->call, source);
    SET(evidence, pixel_tolerance, step->pixel_tolerance);
    SET(evidence, max_changed_ratio, step->max_changed_ratio);
    if (frame.width != baseline.width || frame.height != baseline.height) {
        SET(evidence, passed, false);
        SET(evidence, baseline_width, (int64_t)baseline.width);
        SET(evidence, baseline_height, (int64_t)baseline.height);
        evidence->code = "IMAGE_DIMENSION_MISMATCH";
        evidence->error =
            "the baseline is of another size; make it again with a screenshot step's savePath";
        keep_picture(run, &frame, evidence, false);
        return true;
    }
    ImageDifference found = image_compare(&frame, &baseline, (int)step->pixel_tolerance);
    describe_difference(run->call->arena, step, &frame, &found, evidence);
    keep_picture(run, &frame, evidence, false);
    if (found.changed_pixels) {
        Image marked = image_mark_changes(&scratch, &frame, &baseline, (int)step->pixel_tolerance);
        keep_picture(run, &marked, evidence, true);
    }
    return true;
}

bool playtest_take_step(Run *run, const Step *step, Evidence *evidence)
{
    static bool (*const takers[])(Run *, const Step *, Evidence *) = {
        [STEP_OP_INPUT] = send_input,           [STEP_OP_FRAMES] = run_frames,
        [STEP_OP_WAIT_UNTIL] = wait_until,      [STEP_OP_EVALUATE] = evaluate,
        [STEP_OP_ASSERT] = assert_value,        [STEP_OP_ASSERT_SIGNAL] = assert_signal,
        [STEP_OP_SCREENSHOT] = take_screenshot, [STEP_OP_COMPARE_SCREENSHOT] = compare_screenshot,
        [STEP_OP_RANDOM_INPUT] = monkey_play,
    };
    evidence->op = step_op_names[step->op];
    return call_continue(run->call, "taking the steps") && takers[step->op](run, step, evidence);
}
