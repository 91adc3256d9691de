/* The person's editor, which is never ended implicitly. */
#include "engine/editor.h"

#include "base/base64.h"
#include "base/png_codec.h"
#include "generated/handlers.h"
#include "generated/messages.h"
#include "live/capture.h"
#include "project/paths.h"
#include "project/settings.h"
#include "tools/logs.h"

enum {
    REPORT_LINES = 50,
};

static void report_briefly(Call *call, Process *editor, Report *report)
{
    LogQuery query = logs_query(&(LogFilter){0});
    query.most_lines = REPORT_LINES;
    process_report(call->arena, editor, &query, report);
}

static bool start(Call *call, bool force, Process **editor, LaunchEditorResult *result)
{
    Settings settings;
    Godot godot;
    if (!settings_read(call, &settings) || !godot_find(call, &godot))
        return false;
    if (system_display_problem())
        return call_fail(call, ERR_NO_DISPLAY, "there is no display for the editor; %s",
                         system_display_problem());
    *editor = editor_end(call, force) ? editor_launch(call, &godot, &result->loaded) : NULL;
    result->started = *editor;
    return result->started;
}

bool tool_launch_editor(Call *call, const LaunchEditorArgs *args, LaunchEditorResult *result)
{
    result->project_path = args->project_path;
    /* Two editors on one project save over each other. */
    bool is_own = text_equal(editor_project(call), args->project_path);
    if (!is_own && mailbox_list(call).count) {
        result->loaded = result->report.running = true;
        result->note = "An editor that is not this session's has the project open already. "
                       "control_editor reaches it by projectPath.";
        return true;
    }
    uint64_t started_ms = clock_ms();
    Process *editor = NULL;
    if (!(is_own && args->force) && !editor_await(call, &editor, &result->loaded))
        return false;
    if (!editor && !start(call, args->force, &editor, result))
        return false;
    report_briefly(call, editor, &result->report);
    result->startup_observation_ms = (int64_t)(clock_ms() - started_ms);
    result->note = result->loaded
                       ? "The project is loaded. control_editor sees and steers the editor."
                       : "The editor is running and may still be loading; control_editor waits.";
    return true;
}

bool tool_quit_godot(Call *call, const QuitGodotArgs *args, QuitGodotResult *result)
{
    if (!editor_end(call, args->force))
        return false;
    Process *editor = session_process(call, SLOT_EDITOR);
    if (editor)
        report_briefly(call, editor, &result->report);
    return true;
}

bool tool_close_session(Call *call, const CloseSessionArgs *args, CloseSessionResult *result)
{
    if (!editor_end(call, args->force))
        return false;
    session_close(call->session);
    result->closed = true;
    return true;
}

static bool open_project(Call *call)
{
    if (call->project)
        return true;
    const char *root = editor_project(call);
    if (!root)
        return call_fail(call, ERR_NOT_RUNNING,
                         "the session has no open editor; pass projectPath, or use launch_editor");
    return project_open(call, root);
}

/* The paths are confined here, because with a sessionId the dispatcher knows no project. */
static bool confine(Call *call, const char **path, const char *extensions)
{
    return !*path || (*path = project_resolve(call, *path, PATH_KIND_FILE, extensions));
}

static bool open_script(Call *call, Mailbox *editor, const ControlEditorArgs *args)
{
    EditorOpenScriptRequest request = {
        .path = args->script_path,
        .has_line = args->has_line,
        .line = args->line,
    };
    return ask_editor_open_script(call, editor, &request, &(EditorOpenScriptReply){0});
}

static bool take_screenshot(Call *call, Mailbox *editor, const ControlEditorArgs *args,
                            ControlEditorResult *result)
{
    EditorScreenshotReply reply = {0};
    if (!ask_editor_screenshot(call, editor, &(EditorScreenshotRequest){.view = args->view},
                               &reply))
        return false;
    Span png;
    Image image;
    if (!base64_decode(call->arena, span_of(reply.png), &png) ||
        png_decode(call->arena, png, &image))
        return call_fail(call, ERR_ENGINE_FAILED,
                         "the editor's picture is unreadable; check for a full disk");
    size_t side = capture_attach(call, &image, (size_t)args->max_size, CAPTURE_RESULT_BYTES);
    result->has_width = result->has_height = result->has_scale = true;
    result->width = (int64_t)image.width;
    result->height = (int64_t)image.height;
    result->scale = (double)side / (double)image_longest_side(&image);
    return true;
}

static bool save(Call *call, Mailbox *editor, ControlEditorResult *result)
{
    CLEANUP(project_unlock) ProjectLock lock = {0};
    EditorSaveReply reply = {0};
    if (!project_lock(call, &lock) ||
        !ask_editor_save(call, editor, &(EditorSaveRequest){0}, &reply))
        return false;
    result->has_saved_files = true;
    result->saved_files = reply.saved;
    return true;
}

static bool act(Call *call, Mailbox *editor, const ControlEditorArgs *args,
                ControlEditorResult *result)
{
    if (args->scene_path &&
        !ask_editor_open_scene(call, editor, &(EditorOpenSceneRequest){args->scene_path},
                               &(EditorOpenSceneReply){0}))
        return false;
    switch (args->action) {
    case EDITOR_ACTION_STATUS:
    case EDITOR_ACTION_OPEN_SCENE:
        break;
    case EDITOR_ACTION_OPEN_SCRIPT:
        return open_script(call, editor, args);
    case EDITOR_ACTION_SELECT:
        return ask_editor_select(call, editor, &(EditorSelectRequest){args->node_paths},
                                 &(EditorSelectReply){0});
    case EDITOR_ACTION_SCREENSHOT:
        return take_screenshot(call, editor, args, result);
    case EDITOR_ACTION_SAVE:
        return save(call, editor, result);
    }
    return true;
}

bool tool_control_editor(Call *call, const ControlEditorArgs *args, ControlEditorResult *result)
{
    Mailbox editor;
    ControlEditorArgs confined = *args;
    if (!open_project(call) || !confine(call, &confined.scene_path, "tscn scn") ||
        !confine(call, &confined.script_path, "gd cs") || !editor_find(call, &editor) ||
        !act(call, &editor, &confined, result))
        return false;
    result->project_path = call->project->root;
    return ask_editor_status(call, &editor, &(EditorStatusRequest){0}, &result->editor_state);
}
