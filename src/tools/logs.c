#include "tools/logs.h"

#include "generated/handlers.h"

enum {
    /* For the rest of the result. */
    RESERVED_BYTES = 6000,
};

LogQuery logs_query(const LogFilter *filter)
{
    return (LogQuery){
        .has_since = filter->has_since,
        .since = filter->since,
        .has_severity = filter->has_severity,
        .severity = filter->severity,
        .most_bytes = CALL_RESULT_BYTES - RESERVED_BYTES,
    };
}

Process *logs_process(Call *call, SessionSlot slot)
{
    Process *process = session_process(call, slot);
    if (!process)
        call_set_error(call, ERR_NOT_RUNNING, "this session has started no %s",
                       slot == SLOT_GAME ? "game; call run_project first"
                                         : "editor; call launch_editor first");
    return process;
}

bool tool_get_debug_output(Call *call, const GetDebugOutputArgs *args, GetDebugOutputResult *result)
{
    Process *game = logs_process(call, SLOT_GAME);
    LogQuery query = logs_query(&args->log_filter);
    if (game)
        process_report(call->arena, game, &query, &result->report);
    return game;
}

bool tool_view_log(Call *call, const ViewLogArgs *args, ViewLogResult *result)
{
    Process *editor = logs_process(call, SLOT_EDITOR);
    LogQuery query = logs_query(&args->log_filter);
    query.most_lines = (size_t)args->line_count;
    if (editor)
        process_report(call->arena, editor, &query, &result->report);
    return editor;
}
