#include "live/launch.h"

#include <inttypes.h>

#include "base/path.h"
#include "engine/display.h"
#include "engine/prepare.h"
#include "engine/scratch.h"
#include "engine/session.h"
#include "engine/user_data.h"
#include "generated/messages.h"
#include "project/paths.h"
#include "project/settings.h"

#define ENTRY_SCRIPT "game/main.gd"

enum {
    DEFAULT_TICKS_PER_SECOND = 60,
    /* A game that is this long over one frame or request, when the call's time is up, hangs. */
    PATIENCE_MS = 5000,
};

const char *launch_main_scene(Call *call)
{
    Settings settings;
    if (!settings_read(call, &settings))
        return NULL;
    const char *stored = settings_get_string(&settings, "application", "run/main_scene");
    if (!stored || !*stored) {
        call_set_error(
            call, ERR_FILE_NOT_FOUND,
            "the project has no main scene; name a scene, or set one with set_main_scene");
        return NULL;
    }
    const char *path = project_resolve(call, stored, PATH_KIND_FILE, NULL);
    if (!path)
        call_prefix_error(call, "the main scene");
    return path;
}

/* 0 unless it is stored as a positive number. */
static int64_t number_setting(const Settings *settings, const char *section, const char *key)
{
    Span stored = settings_get(settings, section, key);
    const Literal *literal =
        stored.data ? literal_parse(settings->document->arena, stored, 0) : NULL;
    return literal && literal->number >= 1 && literal->number < INT32_MAX ? (int64_t)literal->number
                                                                          : 0;
}

static int64_t window_side(const Settings *settings, const char *side)
{
    Arena *arena = settings->document->arena;
    int64_t override = number_setting(settings, "display",
                                      text_format(arena, "window/size/window_%s_override", side));
    return override ? override
                    : number_setting(settings, "display",
                                     text_format(arena, "window/size/viewport_%s", side));
}

/* --script takes the place of the project's own main loop, so ours has to extend that. */
static bool keep_main_loop(Call *call, const Settings *settings, ProcessSpec *spec)
{
    const char *loop = settings_get_string(settings, "application", "run/main_loop_type");
    if (!loop || check_identifier(loop) || text_equal(loop, "SceneTree"))
        return true;
    const EmbeddedScript *entry = embedded_scripts;
    while (!text_equal(entry->path, ENTRY_SCRIPT))
        entry++;
    const char *path = path_join(call->arena, spec->scratch_folder, path_name(ENTRY_SCRIPT));
    const char *source =
        text_format(call->arena, "extends %s%s", loop, strchr(entry->source, '\n'));
    spec->arguments.items[spec->arguments.count - 1] = path;
    int error = file_write(path, span_of(source));
    return !error ||
           call_fail(call, ERR_IO_ERROR, "cannot write %s: %s; point TMPDIR at a folder with room",
                     path, uv_strerror(error));
}

static void add_arguments(Call *call, const Launch *launch, const Godot *godot, const Game *game,
                          StringList *arguments)
{
    VEC_PUSH(call->arena, arguments, "--fixed-fps");
    VEC_PUSH(call->arena, arguments, text_format(call->arena, "%" PRId64, game->ticks_per_second));
    if (launch->headless)
        VEC_PUSH(call->arena, arguments, "--headless");
    if (launch->unattended || game->private_display) {
        VEC_PUSH(call->arena, arguments, "--audio-driver");
        VEC_PUSH(call->arena, arguments, "Dummy");
    }
    /* Script warnings and the profiler take a debugger. */
    if (!launch->unattended && godot_debugs_unattended(call, godot)) {
        VEC_PUSH(call->arena, arguments, "-d");
        VEC_PUSH(call->arena, arguments, "--ignore-error-breaks");
    }
    if (launch->scene)
        VEC_PUSH(call->arena, arguments, launch->scene);
}

static bool start_engine(Call *call, const Launch *launch, Game *game)
{
    Godot godot;
    Settings settings;
    ProcessSpec spec;
    if (!godot_find(call, &godot) || (!launch->headless && !display_require(call)) ||
        !prepare_project(call, &godot, PREPARE_ALL) || !settings_read(call, &settings) ||
        !channel_prepare(call, &game->channel, &godot, call->project->root, ENTRY_SCRIPT, &spec) ||
        !keep_main_loop(call, &settings, &spec))
        return false;
    if (launch->unattended &&
        !user_data_isolate(call, spec.scratch_folder, launch->copies_user_data, &spec))
        return false;
    if (launch->unattended && !launch->headless)
        user_data_share_shaders(call, spec.scratch_folder);
    if (!launch->headless && !display_provide(call, window_side(&settings, "width"),
                                              window_side(&settings, "height"), &spec))
        return false;

    int64_t ticks = number_setting(&settings, "physics", "common/physics_ticks_per_second");
    game->ticks_per_second = ticks ? ticks : DEFAULT_TICKS_PER_SECOND;
    game->private_display = spec.companion;
    add_arguments(call, launch, &godot, game, &spec.arguments);
    Process *process = launch->in_session ? session_launch(call, SLOT_GAME, &spec)
                                          : process_give_to_call(call, process_start(call, &spec));
    return process && channel_connect(call, &game->channel, process, &spec);
}

bool launch_game(Call *call, const Launch *launch, Game **started)
{
    *started = NULL;
    Game *game = game_new(call);
    if (!start_engine(call, launch, game))
        return false;
    *started = game;
    game->channel.patience_ms = PATIENCE_MS;
    game->root = text_copy(&game->channel.arena, call->project->root);
    game->scene = text_copy(&game->channel.arena, launch->scene);
    game->headless = launch->headless;
    game->seed = launch->seed;
    game->picture_size = GAME_PICTURE_SIZE;
    game->paused = true;
    game->frame = 1;

    /* Meanwhile the engine is starting. */
    Survey survey = launch->survey ? *launch->survey : survey_project(call);
    BeginGameRequest request = {
        .seed = launch->seed,
        .scripts = survey.rewritten_scripts,
        .draws_in_full = survey.reads_pixels,
        .unattended = launch->unattended || game->private_display,
        .moves_pointer = survey.reads_pointer || game->private_display,
        .signals = launch->signals,
        .extensions = launch->extensions,
    };
    return ask_begin_game(call, &game->channel, &request, &(BeginGameReply){0}) ||
           call_fail_within(call, "before the game's first frame");
}
