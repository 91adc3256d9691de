#include "mcp/tool_call.h"

#include "base/base64.h"
#include "mcp/dispatch.h"
#include "mcp/jobs.h"

typedef struct {
    Job job;
    Request *request;
    Invocation invocation;
    const Json *progress_token;
    int64_t progress;
} ToolCall;

static void send_progress(Call *call, const char *message)
{
    ToolCall *tool_call = call->owner;
    Json *params = json_object(call->arena);
    json_put(call->arena, params, "progressToken", tool_call->progress_token);
    json_put(call->arena, params, "progress", json_integer(call->arena, ++tool_call->progress));
    json_put(call->arena, params, "message", json_string(call->arena, message));
    rpc_notify(call->arena, "notifications/progress", params);
}

static const Json *image_block(Arena *arena, Span png)
{
    Json *block = json_object(arena);
    json_put(arena, block, "type", json_string(arena, "image"));
    json_put(arena, block, "mimeType", json_string(arena, "image/png"));
    json_put(arena, block, "data", json_string(arena, base64_encode(arena, png)));
    return block;
}

/* Some clients show the model only the text and others only the structured part, so each is whole.
 */
static const Json *build_response(Call *call, const Json *result, bool stateless)
{
    Arena *arena = call->arena;
    const char *serialised = result ? json_serialise(arena, result) : NULL;
    const char *text = !result ? dispatch_error_text(call) : call->text ? call->text : serialised;
    Json *block = json_object(arena), *content = json_array(arena), *response = json_object(arena);
    json_put(arena, block, "type", json_string(arena, "text"));
    json_put(arena, block, "text", json_string(arena, text));
    json_push(arena, content, block);
    for (size_t i = 0; result && i < call->images.count; i++)
        json_push(arena, content, image_block(arena, call->images.items[i]));
    json_put(arena, response, "content", content);
    /* Some clients drop the images of a result that has a structured part. */
    if (result && !call->images.count)
        json_put(arena, response, "structuredContent", json_raw(arena, serialised));
    if (!result || call->verdict_failed)
        json_put(arena, response, "isError", json_bool(true));
    if (stateless)
        json_put(arena, response, "resultType", json_string(arena, "complete"));
    return response;
}

static void run(Job *job)
{
    ToolCall *tool_call = (ToolCall *)job;
    Call *call = &job->call;
    const Json *result = call_continue(call, "waiting for earlier calls")
                             ? dispatch_run(call, &tool_call->invocation)
                             : NULL;
    const Json *response = build_response(call, result, tool_call->invocation.needs_handles);
    call_end(call);
    if (!atomic_load(&call->cancelled))
        rpc_respond(tool_call->request, response);
}

static void dispose(Job *job)
{
    rpc_finish(((ToolCall *)job)->request);
}

static bool submit(Request *request, const Policy *policy, const Tool *tool, bool stateless)
{
    Arena *arena = &request->arena;
    ToolCall *tool_call = ARENA_NEW(arena, ToolCall);
    tool_call->request = request;
    tool_call->invocation =
        dispatch_prepare(arena, policy, tool, json_get(request->params, "arguments"), stateless);
    tool_call->progress_token = json_get(json_get(request->params, "_meta"), "progressToken");

    Job *job = &tool_call->job;
    job->id = json_serialise(arena, request->id);
    job->lane = dispatch_lane(arena, &tool_call->invocation);
    job->run = run;
    job->dispose = dispose;
    call_begin(&job->call, arena);
    job->call.owner = tool_call;
    if (json_text(tool_call->progress_token) || json_is_numeric(tool_call->progress_token))
        job->call.send_progress = send_progress;
    return jobs_submit(job);
}

void tool_call_start(Request *request, const Policy *policy, bool stateless)
{
    const char *name = json_text(json_get(request->params, "name"));
    const char *problem = "params.name must be the name of a tool";
    const Tool *tool = name ? policy_find_tool(&request->arena, policy, name, &problem) : NULL;
    if (!tool)
        rpc_fail(request, RPC_INVALID_PARAMS, problem, NULL);
    else if (submit(request, policy, tool, stateless))
        return;
    else
        rpc_fail(request, RPC_INTERNAL_ERROR,
                 text_format(&request->arena, "%d calls are pending; wait for some to finish",
                             JOBS_MAX_PENDING),
                 NULL);
    rpc_finish(request);
}
