#include <stdlib.h>

#include "base/files.h"
#include "base/utf8.h"
#include "cli/commands.h"
#include "engine/session.h"
#include "mcp/dispatch.h"

enum {
    FOLLOW_MS = 50,
};

static bool read_arguments(Arena *arena, const char *word, Span *text)
{
    *text = span_of(word);
    if (*word != '@')
        return true;
    if (!text_equal(word, "@-"))
        return file_read(arena, word + 1, text) == 0;
    Buffer all = {.arena = arena};
    for (size_t length; (length = fread(buffer_reserve(&all, BUFSIZ), 1, BUFSIZ, stdin));)
        all.length += length;
    *text = buffer_span(&all);
    return true;
}

/* The game would die with this process, so wait for it. stdout is kept for the result alone. */
static void follow(Process *game)
{
    LogQuery query = {.has_since = true, .most_bytes = SIZE_MAX};
    for (bool ended = false; !ended;) {
        ended = process_ends_within(game, FOLLOW_MS);
        CLEANUP(arena_free) Arena scratch = {0};
        Report report;
        process_report(&scratch, game, &query, &report);
        query.since = report.cursor;
        VEC_EACH (line, &report.output)
            fprintf(stderr, "%s\n", *line);
        VEC_EACH (line, &report.errors)
            fprintf(stderr, "%s\n", *line);
    }
}

static int invoke(Arena *arena, const Invocation *invocation)
{
    CLEANUP(call_end) Call call;
    call_begin(&call, arena);
    const Json *result = dispatch_run(&call, invocation);
    if (!result) {
        fprintf(stderr, "%s\n", dispatch_error_text(&call));
        return EXIT_FAILURE;
    }
    puts(json_serialise(arena, result));
    fflush(stdout);
    Process *game = call.session ? session_process(&call, SLOT_GAME) : NULL;
    /* A playtest has ended its game, and has the output in its result. */
    if (game && invocation->tool->session == SESSION_START && !json_get(result, "stopped") &&
        !call.verdict_failed)
        follow(game);
    return call.verdict_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

int command_call(Arena *arena, const Policy *policy, const StringList *words)
{
    if (words->count < 1 || words->count > 2)
        return usage_error("expected: call TOOL [JSON|@FILE]");
    const char *problem;
    const Tool *tool = policy_find_tool(arena, policy, words->items[0], &problem);
    if (!tool)
        return usage_error(problem);
    const char *word = words->count == 2 ? words->items[1] : "{}";
    Span text;
    if (!read_arguments(arena, word, &text))
        return usage_error(text_format(arena, "cannot read %s", word + 1));
    const Json *arguments = json_parse(arena, utf8_without_bom(text), &problem);
    if (!arguments)
        return usage_error(
            text_format(arena, "in the arguments, %s; give one JSON object", problem));
    Invocation invocation = dispatch_prepare(arena, policy, tool, arguments, false);
    return invoke(arena, &invocation);
}
