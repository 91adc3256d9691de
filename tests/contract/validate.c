/* Reads lines of "TOOL JSON", and answers each with "valid" or the validator's complaint.
 * The step that normalises what clients send is left out. */
#include "mcp/policy.h"
#include "mcp/transport.h"

static void validate(Span line)
{
    CLEANUP(arena_free) Arena arena = {0};
    const char *problem = "";
    const Tool *tool = policy_find_tool(&arena, &(Policy){0},
                                        span_copy(&arena, span_take_until(&line, ' ')), &problem);
    const Json *json = json_parse(&arena, line, &problem);
    Decoder decoder = {.arena = &arena};
    if (tool && json)
        problem = tool->decode(&decoder, json) ? "valid" : decode_failure(&decoder);
    transport_send(json_string(&arena, problem));
}

int main(void)
{
    transport_read(validate);
    return 0;
}
