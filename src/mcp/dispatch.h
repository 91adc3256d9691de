/* One tool call, from its arguments to its result, for MCP and the command line alike. */
#pragma once

#include "mcp/policy.h"

typedef struct {
    const Policy *policy;
    const Tool *tool;
    const Json *arguments;
    /* The protocol keeps no state, so there is no default session. */
    bool needs_handles;
} Invocation;

/* `arguments` may be NULL, or JSON in a string. */
Invocation dispatch_prepare(Arena *arena, const Policy *policy, const Tool *tool,
                            const Json *arguments, bool needs_handles);
/* Calls with the same lane run one at a time, in order. NULL for a call that need not wait. */
const char *dispatch_lane(Arena *arena, const Invocation *invocation);
/* NULL with the call's error set, or the result. */
const Json *dispatch_run(Call *call, const Invocation *invocation);
/* "Error: CODE: what failed; what to do" */
const char *dispatch_error_text(Call *call);
