/* JSON-RPC 2.0: requests as they arrive, singly or in a batch, and their responses. */
#pragma once

#include "base/json.h"

enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
};

/* One line of input. It lasts until all of its requests are finished. */
typedef struct Exchange Exchange;

typedef struct {
    Exchange *exchange;
    Arena arena;
    const Json *id; /* NULL for a notification */
    const char *method;
    const Json *params;
} Request;

/* Answers what is malformed, and passes on each request and notification. */
void rpc_receive(Span line, void (*handle)(Request *request));

void rpc_respond(Request *request, const Json *result);
/* `data` may be NULL. */
void rpc_fail(Request *request, int code, const char *message, const Json *data);
/* Every request must be finished, answered or not. This frees it. */
void rpc_finish(Request *request);
void rpc_notify(Arena *arena, const char *method, const Json *params);
