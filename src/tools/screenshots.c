#include "base/png_codec.h"
#include "generated/handlers.h"
#include "live/capture.h"
#include "live/launch.h"
#include "live/stepping.h"
#include "project/paths.h"
#include "project/source.h"

enum {
    ERROR_LINES = 40,
    LOG_BYTES = 16000,
};

static bool claim_file(Call *call, const CaptureOptions *options, Captured *result)
{
    if (!options->save_path)
        return true;
    result->saved_path = project_resolve(call, options->save_path, PATH_KIND_OUTPUT, "png");
    return result->saved_path &&
           source_claim(call, result->saved_path, options->overwrite, &(Source){0});
}

static bool capture(Call *call, Game *game, const CaptureOptions *options, Captured *result)
{
    Image frame;
    if (!capture_frame(call, game, call->arena, &frame))
        return false;
    if (result->saved_path && !capture_save(call, result->saved_path, options->overwrite,
                                            png_encode(call->arena, &frame, true)))
        return false;
    size_t side = capture_attach(call, &frame, (size_t)options->max_size, CAPTURE_RESULT_BYTES);
    game->picture_size = (int64_t)side;
    result->width = (int64_t)frame.width;
    result->height = (int64_t)frame.height;
    result->scale = (double)side / (double)image_longest_side(&frame);
    return true;
}

bool tool_capture_screenshot(Call *call, const CaptureScreenshotArgs *args,
                             CaptureScreenshotResult *result)
{
    Game *game = game_of_session(call);
    if (!game || (args->capture_options.save_path && !project_open(call, game->root)))
        return false;
    result->game_state = game_state(game);
    return claim_file(call, &args->capture_options, &result->captured) &&
           capture(call, game, &args->capture_options, &result->captured);
}

bool tool_capture_scene_screenshot(Call *call, const CaptureSceneScreenshotArgs *args,
                                   CaptureSceneScreenshotResult *result)
{
    call_set_timeout(call, args->timeout_ms);
    Launch launch = {.scene = args->scene_path,
                     .unattended = true,
                     .copies_user_data = args->user_data == USER_DATA_COPY};
    Game *game;
    if (!claim_file(call, &args->capture_options, &result->captured) ||
        !launch_game(call, &launch, &game) ||
        !stepping_advance(call, game, (AdvanceGameRequest){.frames = args->frames - game->frame},
                          &(AdvanceGameReply){0}) ||
        !capture(call, game, &args->capture_options, &result->captured))
        return false;
    Report report;
    process_report(call->arena, game->channel.process,
                   &(LogQuery){.most_lines = ERROR_LINES, .most_bytes = LOG_BYTES}, &report);
    result->scene = args->scene_path;
    result->frames = game->frame;
    result->errors = report.errors;
    result->diagnostics = game_diagnostics(call, game, 0);
    return true;
}
