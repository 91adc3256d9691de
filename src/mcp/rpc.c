#include "mcp/rpc.h"

#include <stdlib.h>

#include "base/call.h"
#include "base/utf8.h"
#include "mcp/transport.h"

struct Exchange {
    atomic_size_t references;
    /* For a batch, the responses so far. The mutex guards them and the arena. */
    uv_mutex_t mutex;
    Arena arena;
    Json *responses;
};

static void release(Exchange *exchange)
{
    if (atomic_fetch_sub(&exchange->references, 1) > 1)
        return;
    if (exchange->responses && exchange->responses->members.count)
        transport_send(exchange->responses);
    uv_mutex_destroy(&exchange->mutex);
    arena_free(&exchange->arena);
    free(exchange);
}

static Json *envelope(Arena *arena)
{
    Json *message = json_object(arena);
    json_put(arena, message, "jsonrpc", json_string(arena, "2.0"));
    return message;
}

/* An error about a request whose id is unknown has no id, as MCP's schema has it. */
static void answer(Request *request, const char *key, const Json *content)
{
    Json *message = envelope(&request->arena);
    if (request->id)
        json_put(&request->arena, message, "id", request->id);
    json_put(&request->arena, message, key, content);
    Exchange *exchange = request->exchange;
    if (!exchange->responses) {
        transport_send(message);
        return;
    }
    LOCK_SCOPE(&exchange->mutex);
    Arena *arena = &exchange->arena;
    json_push(arena, exchange->responses, json_raw(arena, json_serialise(arena, message)));
}

void rpc_respond(Request *request, const Json *result)
{
    answer(request, "result", result);
}

void rpc_fail(Request *request, int code, const char *message, const Json *data)
{
    Arena *arena = &request->arena;
    Json *error = json_object(arena);
    json_put(arena, error, "code", json_integer(arena, code));
    json_put(arena, error, "message", json_string(arena, message));
    if (data)
        json_put(arena, error, "data", data);
    answer(request, "error", error);
}

void rpc_notify(Arena *arena, const char *method, const Json *params)
{
    Json *message = envelope(arena);
    json_put(arena, message, "method", json_string(arena, method));
    json_put(arena, message, "params", params);
    transport_send(message);
}

static Request *new_request(Exchange *exchange)
{
    Request *request = heap_alloc(sizeof *request);
    request->exchange = exchange;
    atomic_fetch_add(&exchange->references, 1);
    return request;
}

void rpc_finish(Request *request)
{
    release(request->exchange);
    arena_free(&request->arena);
    free(request);
}

static const char *read_request(Request *request, const Json *message)
{
    const Json *id = json_get(message, "id");
    if (json_is(id, JSON_STRING) || json_is_numeric(id))
        request->id = id;
    request->method = json_text(json_get(message, "method"));
    request->params = json_get(message, "params");
    if (!text_equal(json_text(json_get(message, "jsonrpc")), "2.0"))
        return "expected an object with \"jsonrpc\":\"2.0\"";
    if (id && !request->id)
        return "the id must be a string or a number";
    if (!request->method)
        return "the method must be a string";
    bool has_params = request->params && request->params->kind != JSON_NULL;
    return has_params && request->params->kind != JSON_OBJECT ? "params must be an object" : NULL;
}

static void take_message(Exchange *exchange, const Json *message, void (*handle)(Request *))
{
    /* We send no requests, and to answer a response could start an endless exchange. */
    if (!json_get(message, "method") && (json_get(message, "result") || json_get(message, "error")))
        return;
    Request *request = new_request(exchange);
    const char *problem = read_request(request, message);
    if (!problem) {
        handle(request);
        return;
    }
    rpc_fail(request, RPC_INVALID_REQUEST, problem, NULL);
    rpc_finish(request);
}

void rpc_receive(Span line, void (*handle)(Request *request))
{
    Exchange *exchange = heap_alloc(sizeof *exchange);
    atomic_init(&exchange->references, 1);
    uv_mutex_init(&exchange->mutex);

    const char *problem = NULL;
    const Json *json =
        line.data ? json_parse(&exchange->arena, utf8_without_bom(line), &problem) : NULL;
    if (!json) {
        Request *request = new_request(exchange);
        if (!problem)
            problem = text_format(&request->arena, "the line is longer than %d MiB",
                                  TRANSPORT_MAX_LINE_BYTES >> 20);
        rpc_fail(request, RPC_PARSE_ERROR, problem, NULL);
        rpc_finish(request);
    } else if (json->kind == JSON_ARRAY && json->members.count) {
        exchange->responses = json_array(&exchange->arena);
        VEC_EACH (member, &json->members)
            take_message(exchange, member->value, handle);
    } else {
        take_message(exchange, json, handle);
    }
    release(exchange);
}
