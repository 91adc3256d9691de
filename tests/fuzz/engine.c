/* What comes from an engine: replies, log lines, and the markup of its class reference. */
#include "base/base64.h"
#include "engine/log.h"
#include "format/bbcode.h"
#include "format/value.h"
#include "format/wire.h"
#include "fuzz.h"

static void exercise(Call *call, Span input)
{
    Arena *arena = call->arena;
    Span bytes = input;
    base64_decode(arena, input, &bytes);
    const Json *reply = wire_decode(arena, bytes);
    if (reply) {
        REQUIRE(json_parse(arena, span_of(json_serialise(arena, reply)), NULL) ||
                input.length > JSON_MAX_DEPTH);
        slice_changes_decode(&(Decoder){.arena = arena},
                             json_get(reply, "ok") ? json_get(reply, "ok") : reply,
                             &(SliceChanges){0});
    }
    value_read(&(ValueReader){.arena = arena, .budget = 2000}, input);
    bbcode_first_sentence(arena, bbcode_to_text(arena, input.data));

    Log *log = log_new();
    for (Span rest = input; rest.length;) {
        Span line = span_take_until(&rest, '\n');
        log_add_line(log, line.length % 7 ? LOG_STDERR : LOG_STDOUT, line);
    }
    Report report = {0};
    log_report(arena, log, &(LogQuery){.has_since = input.length % 2, .most_bytes = 1000}, &report);
    REQUIRE(report.cursor <= log_cursor(log));
    log_diagnostics(arena, log, 1);
    log_free(log);
}
