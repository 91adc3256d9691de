#include "mcp/server.h"

#include "generated/version.h"
#include "mcp/jobs.h"
#include "mcp/tool_call.h"
#include "mcp/transport.h"

#define STATELESS_VERSION "2026-07-28"
#define META "io.modelcontextprotocol/"
#define SERVER_INFO "{\"name\":\"godot-mcp\",\"version\":\"" GODOT_MCP_VERSION "\"}"
#define CAPABILITIES "{\"tools\":{}}"

enum {
    UNSUPPORTED_VERSION = -32022,
    /* The tool list is fixed for the life of the process. */
    CACHE_MS = 3600000,
    /* After stdin ends: for requests that were piped in, and then for the cancelled ones. */
    FINISH_MS = 2000,
    CANCEL_MS = 5000,
};

/* The newest first. */
static const char *const handshake_versions[] = {"2025-11-25", "2025-06-18", "2025-03-26",
                                                 "2024-11-05"};

static const char instructions[] =
    "Builds, runs and tests Godot 4 games. Start with create_project, or with "
    "get_project_overview and get_scene_info. Write .gd scripts and assets with your own file "
    "tools; new files and class_names are picked up and imported automatically. Change scenes, "
    "resources and project.godot with these tools rather than by hand: Godot checks each edit, "
    "only the lines concerned change, and a failed call changes nothing. modify_scene makes many "
    "changes in one call. Every writer returns a diff and takes dryRun, and expectedHash (an "
    "earlier sourceHash or newHash) to refuse if the file has changed. Node paths start at the "
    "scene root, which is \".\". Values: vectors, rects and transforms as [1,2] or \"Vector2(1, "
    "2)\"; colours as \"#rrggbb\" or a name; enums by name; files as \"res://a.png\"; a new "
    "embedded resource as {\"type\":\"CircleShape2D\",\"properties\":{\"radius\":8}}, nested as "
    "needed (a GradientTexture2D makes placeholder art); a part of a value by a key such as "
    "\"shape:radius\"; a node export as the node's path. get_class_info gives a class's members "
    "and documentation. After changes, validate_project compiles the scripts and lint_project "
    "finds broken paths and wiring. To test, run_playtest plays input, assertions and screenshots "
    "in a fresh game, repeatably and far faster than real time; expressions are GDScript with the "
    "current scene as self, as in \"$Player.position.x > 10\". To explore, start_debug_session, "
    "then step_frames, simulate_input, evaluate_script and capture_screenshot. To let a person "
    "play, run_project, with get_debug_output and stop_project. If a launch returns a sessionId, "
    "pass it to the later calls.";

static const Policy *policy;

static void put_raw(Request *request, Json *object, const char *key, const char *serialised)
{
    json_put(&request->arena, object, key, json_raw(&request->arena, serialised));
}

static void respond_cacheable(Request *request, Json *result)
{
    put_raw(request, result, "resultType", "\"complete\"");
    put_raw(request, result, "cacheScope", "\"private\"");
    json_put(&request->arena, result, "ttlMs", json_integer(&request->arena, CACHE_MS));
    rpc_respond(request, result);
}

static Json *introduction(Request *request)
{
    Json *result = json_object(&request->arena);
    put_raw(request, result, "capabilities", CAPABILITIES);
    json_put(&request->arena, result, "instructions", json_string(&request->arena, instructions));
    return result;
}

static void initialize(Request *request)
{
    const char *wanted = json_text(json_get(request->params, "protocolVersion"));
    StringList known = string_list_of(handshake_versions, COUNT_OF(handshake_versions));
    const char *version = string_list_has(&known, wanted) ? wanted : handshake_versions[0];
    Json *result = introduction(request);
    json_put(&request->arena, result, "protocolVersion", json_string(&request->arena, version));
    put_raw(request, result, "serverInfo", SERVER_INFO);
    rpc_respond(request, result);
}

static void discover(Request *request)
{
    Json *result = introduction(request);
    put_raw(request, result, "supportedVersions", "[\"" STATELESS_VERSION "\"]");
    put_raw(request, result, "_meta", "{\"" META "serverInfo\":" SERVER_INFO "}");
    respond_cacheable(request, result);
}

static void list_tools(Request *request, bool stateless)
{
    Arena *arena = &request->arena;
    Json *listed = json_array(arena), *result = json_object(arena);
    for (const Tool *tool = tools; tool < tools + tool_count; tool++) {
        if (policy_lists(policy, tool))
            json_push(arena, listed, json_raw(arena, tool->listing));
    }
    json_put(arena, result, "tools", listed);
    if (stateless)
        respond_cacheable(request, result);
    else
        rpc_respond(request, result);
}

static bool accept_metadata(Request *request, const Json *meta, const Json *version)
{
    if (json_text(version) && !text_equal(version->string, STATELESS_VERSION)) {
        Json *data = json_object(&request->arena);
        put_raw(request, data, "supported", "[\"" STATELESS_VERSION "\"]");
        json_put(&request->arena, data, "requested", version);
        rpc_fail(request, UNSUPPORTED_VERSION,
                 "unsupported protocol version; use " STATELESS_VERSION
                 ", or initialize for older ones",
                 data);
        return false;
    }
    if (json_text(version) && json_is(json_get(meta, META "clientCapabilities"), JSON_OBJECT))
        return true;
    rpc_fail(request, RPC_INVALID_PARAMS,
             "_meta needs a string " META "protocolVersion and an object " META
             "clientCapabilities",
             NULL);
    return false;
}

static void answer(Request *request, bool stateless)
{
    if (text_equal(request->method, "initialize"))
        initialize(request);
    else if (text_equal(request->method, "server/discover"))
        discover(request);
    else if (text_equal(request->method, "tools/list"))
        list_tools(request, stateless);
    else if (text_equal(request->method, "ping") && !stateless)
        rpc_respond(request, json_object(&request->arena));
    else
        rpc_fail(request, RPC_METHOD_NOT_FOUND,
                 text_format(&request->arena,
                             "there is no method '%.64s'; this server has only tools",
                             request->method),
                 NULL);
}

static void notice(Request *notification)
{
    const Json *id = json_get(notification->params, "requestId");
    if (id && text_equal(notification->method, "notifications/cancelled"))
        jobs_cancel(json_serialise(&notification->arena, id));
}

static void handle_request(Request *request)
{
    const Json *meta = json_get(request->params, "_meta");
    const Json *version = json_get(meta, META "protocolVersion");
    if (!request->id) {
        notice(request);
    } else if (!version || accept_metadata(request, meta, version)) {
        if (text_equal(request->method, "tools/call")) {
            tool_call_start(request, policy, version != NULL);
            return;
        }
        answer(request, version != NULL);
    }
    rpc_finish(request);
}

static void handle_line(Span line)
{
    rpc_receive(line, handle_request);
}

void server_run(const Policy *given_policy)
{
    policy = given_policy;
    transport_read(handle_line);
    if (jobs_finish_within(FINISH_MS))
        return;
    jobs_cancel(NULL);
    jobs_finish_within(CANCEL_MS);
}
