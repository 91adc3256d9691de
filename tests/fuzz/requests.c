/* "TOOL JSON": the JSON layer, every tool's decoder, and the cutting of results. */
#include "base/utf8.h"
#include "format/wire.h"
#include "fuzz.h"
#include "mcp/fit.h"
#include "schema/tool.h"

static void exercise(Call *call, Span input)
{
    Arena *arena = call->arena;
    Span name = span_take_until(&input, ' ');
    const Tool *tool = NULL;
    for (size_t i = 0; i < tool_count; i++)
        tool = span_is(name, tools[i].name) ? &tools[i] : tool;
    const Json *json = json_parse(arena, input, NULL);
    if (!json)
        return;
    Span written = span_of(json_serialise(arena, json));
    Json *again = (Json *)json_parse(arena, written, NULL);
    REQUIRE(again && !utf8_find_invalid(written));
    for (int lenient = 0; tool && lenient < 2; lenient++) {
        Decoder decoder = {.arena = arena, .lenient = lenient};
        REQUIRE(tool->decode(&decoder, json) || *decode_failure(&decoder));
    }
    Buffer sent = {.arena = arena};
    wire_encode(&sent, again);
    REQUIRE(wire_decode(arena, buffer_span(&sent)));
    if (again->kind == JSON_OBJECT)
        fit_result(arena, again, written.length / 2);
}
