/* tools/call: from the request, through a thread, to the response. */
#pragma once

#include "mcp/policy.h"
#include "mcp/rpc.h"

/* Takes the request over. `stateless` is for the protocol without a handshake. */
void tool_call_start(Request *request, const Policy *policy, bool stateless);
