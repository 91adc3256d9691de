#include "mcp/dispatch.h"

#include <inttypes.h>

#include "base/environment.h"
#include "base/path.h"
#include "base/utf8.h"
#include "engine/session.h"
#include "mcp/fit.h"
#include "project/paths.h"

enum {
    LONGEST_ERROR = 12000,
};

Invocation dispatch_prepare(Arena *arena, const Policy *policy, const Tool *tool,
                            const Json *arguments, bool needs_handles)
{
    const Json *parsed =
        json_text(arguments) ? json_parse(arena, span_of(arguments->string), NULL) : NULL;
    if (parsed)
        arguments = parsed;
    if (!arguments || arguments->kind == JSON_NULL)
        arguments = json_object(arena);
    return (Invocation){policy, tool, arguments, needs_handles};
}

/* For the two arguments that decide when a call may run, which is before they are decoded. */
static const char *peek(const Invocation *invocation, const char *name, const char *snake_name)
{
    const char *text = json_text(json_get(invocation->arguments, name));
    if (!text || !*text)
        text = json_text(json_get(invocation->arguments, snake_name));
    return text && *text ? text : NULL;
}

const char *dispatch_lane(Arena *arena, const Invocation *invocation)
{
    const Tool *tool = invocation->tool;
    const char *handle = peek(invocation, "sessionId", "session_id");
    if (tool->session == SESSION_START || tool->session == SESSION_USE)
        return handle || !invocation->needs_handles
                   ? text_format(arena, "session %s", handle ? handle : "")
                   : NULL;
    const char *project = peek(invocation, "projectPath", "project_path");
    return tool->access == ACCESS_WRITE && project ? text_format(arena, "project %s", project)
                                                   : NULL;
}

static bool find_session(Call *call, const Invocation *invocation)
{
    const char *handle = peek(invocation, "sessionId", "session_id");
    if (handle)
        return session_find(call, handle);
    /* Some tools work on a project in place of a session. */
    if (invocation->tool->session == SESSION_USE && peek(invocation, "projectPath", "project_path"))
        return true;
    if (invocation->needs_handles && invocation->tool->session == SESSION_USE)
        return call_fail(call, ERR_SESSION_NOT_FOUND,
                         "sessionId is missing; pass the one that the launch returned");
    if (!invocation->needs_handles && invocation->tool->session != SESSION_NONE)
        session_use_default(call);
    return true;
}

static bool admit_outer_path(Call *call, const Policy *policy, const PathArgument *path)
{
    const char *given = *path->value;
    if (path->kind == PATH_KIND_DIRECTORY &&
        path_climbs(text_replace(call->arena, given, "\\", "/")))
        return call_fail(call, ERR_INVALID_PATH, "'%s' has a '..'; give the path without it",
                         given);
    const char *real = project_locate(call, given);
    if (!real || !policy_admit_path(call, policy, real))
        return false;
    if (path->kind == PATH_KIND_DIRECTORY)
        return true;
    *path->value = real;
    return project_open(call, real);
}

static bool is_outer(const PathArgument *path)
{
    return path->kind == PATH_KIND_PROJECT || path->kind == PATH_KIND_DIRECTORY;
}

static bool confine_paths(Call *call, const Invocation *invocation, const Decoder *decoder,
                          ProjectLock *lock)
{
    VEC_EACH (path, &decoder->paths) {
        if (is_outer(path) && !admit_outer_path(call, invocation->policy, path))
            return false;
    }
    if (invocation->tool->access == ACCESS_WRITE && call->project && !project_lock(call, lock))
        return false;
    VEC_EACH (path, &decoder->paths) {
        if (!is_outer(path) && !call->project)
            return call_fail(call, ERR_INVALID_ARGUMENT,
                             "'%s' is a path in a project; give projectPath too", *path->value);
        if (!is_outer(path) &&
            !(*path->value = project_resolve(call, *path->value, path->kind, path->extensions)))
            return false;
        if (path->kind == PATH_KIND_DESTINATION &&
            !policy_admit_path(call, invocation->policy, *path->value))
            return false;
    }
    return true;
}

static Json *run_in_session(Call *call, const Tool *tool, const void *arguments)
{
    bool opens = tool->session == SESSION_START && !call->session;
    if (opens && !session_open(call))
        return NULL;
    Json *result = tool->run(call, arguments);
    /* Nobody would ever learn the handle of a session whose launch failed. */
    if (opens && (!result || call->verdict_failed || atomic_load(&call->cancelled)))
        session_close(call->session);
    else if (result && tool->session != SESSION_NONE && call->session &&
             session_handle(call->session))
        json_put(call->arena, result, "sessionId",
                 json_string(call->arena, text_copy(call->arena, session_handle(call->session))));
    return result;
}

static const Json *run(Call *call, const Invocation *invocation)
{
    const Tool *tool = invocation->tool;
    if (!find_session(call, invocation) || !policy_admit_tool(call, invocation->policy, tool))
        return NULL;
    Decoder decoder = {.arena = call->arena, .lenient = true};
    const void *arguments = tool->decode(&decoder, invocation->arguments);
    if (!arguments) {
        call_set_error(call, ERR_INVALID_ARGUMENT, "%s", decode_failure(&decoder));
        return NULL;
    }
    CLEANUP(project_unlock) ProjectLock lock = {0};
    Json *result = confine_paths(call, invocation, &decoder, &lock)
                       ? run_in_session(call, tool, arguments)
                       : NULL;
    if (result)
        fit_result(call->arena, result, CALL_RESULT_BYTES);
    return result;
}

const Json *dispatch_run(Call *call, const Invocation *invocation)
{
    const Json *result = run(call, invocation);
    debug_log("%s took %" PRIu64 " ms%s%s", invocation->tool->name, clock_ms() - call->started_ms,
              result ? "" : ": ", result ? "" : call->error);
    return result;
}

const char *dispatch_error_text(Call *call)
{
    return text_format(call->arena, "Error: %s: %s", error_code_names[call->error_code],
                       utf8_abbreviate(call->arena, call->error, LONGEST_ERROR));
}
