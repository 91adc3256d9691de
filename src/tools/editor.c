/* The person's editor, which is never ended implicitly. */
#include "engine/godot.h"
#include "generated/handlers.h"
#include "project/settings.h"
#include "tools/logs.h"

enum {
    WATCH_MS = 1500,
    REPORT_LINES = 50,
};

static bool may_end_editor(Call *call, bool force)
{
    Process *editor = session_process(call, SLOT_EDITOR);
    return force || !editor || !process_is_running(editor) ||
           call_fail(call, ERR_UNSAVED_WORK,
                     "this session's editor is open and may hold unsaved work; have it saved and "
                     "closed, or pass force:true");
}

static void report_briefly(Call *call, Process *editor, Report *report)
{
    LogQuery query = logs_query(&(LogFilter){0});
    query.most_lines = REPORT_LINES;
    process_report(call->arena, editor, &query, report);
}

bool tool_launch_editor(Call *call, const LaunchEditorArgs *args, LaunchEditorResult *result)
{
    Settings settings;
    Godot godot;
    if (!may_end_editor(call, args->force) || !settings_read(call, &settings) ||
        !godot_find(call, &godot))
        return false;
    if (system_display_problem())
        return call_fail(call, ERR_NO_DISPLAY, "there is no display for the editor; %s",
                         system_display_problem());

    const char *arguments[] = {"--editor", "--path", args->project_path};
    ProcessSpec spec = {.program = godot.path,
                        .arguments = string_list_of(arguments, COUNT_OF(arguments)),
                        .folder = args->project_path,
                        .outlives_server = true};
    Process *editor = session_launch(call, SLOT_EDITOR, &spec);
    if (!editor)
        return false;
    /* Errors in the project do not fail the launch: the editor is where they get mended. */
    if (process_ends_within(editor, WATCH_MS))
        return call_fail(call, ERR_ENGINE_FAILED,
                         "the editor ended at once; mend the cause and launch it again. %s",
                         process_obituary(call->arena, editor));
    report_briefly(call, editor, &result->report);
    result->project_path = args->project_path;
    result->started = true;
    result->startup_observation_ms = WATCH_MS;
    result->note =
        "The editor is running and may still be loading the project; view_log has its output.";
    return true;
}

bool tool_quit_godot(Call *call, const QuitGodotArgs *args, QuitGodotResult *result)
{
    (void)args;
    Process *editor = session_process(call, SLOT_EDITOR);
    if (editor) {
        process_stop(editor);
        report_briefly(call, editor, &result->report);
    }
    return true;
}

bool tool_close_session(Call *call, const CloseSessionArgs *args, CloseSessionResult *result)
{
    if (!may_end_editor(call, args->force))
        return false;
    session_close(call->session);
    result->closed = true;
    return true;
}
