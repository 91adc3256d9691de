#include "live/profile.h"

#include <math.h>
#include <stdlib.h>

#include "generated/messages.h"
#include "live/stepping.h"

/* The engine prints a table every second, and one headed ACCUMULATED at the end. A row is
 * "3:res://a.gd::12::name", and then "\ttotal: 0.2/9 % \tself: 0.1/4 % tcalls: 7". */
typedef struct {
    Arena arena;
    bool in_table;
    bool is_final;
    StringList lines;
} Table;

static bool take_line(void *context, Span line)
{
    Table *table = context;
    bool opens_final = span_starts_with(line, "ACCUMULATED: total: ");
    if (opens_final || span_starts_with(line, "FRAME: total: ")) {
        table->is_final = opens_final;
        return table->in_table = true;
    }
    size_t digits = 0;
    while (digits < line.length && is_digit(line.data[digits]))
        digits++;
    Span rest = span_from(line, digits);
    bool is_name =
        digits && span_starts_with(rest, ":") && (rest.length <= 2 || span_find(rest, "::"));
    if (!table->in_table || !(is_name || span_starts_with(line, "\ttotal: ")))
        return span_starts_with(line, "BEGIN PROFILING");
    if (table->is_final)
        VEC_PUSH(&table->arena, &table->lines, span_copy(&table->arena, span_trim(rest)));
    return true;
}

static double number_after(const char *text, const char *label)
{
    const char *found = strstr(text, label);
    return found ? strtod(found + strlen(label), NULL) : 0;
}

static double milliseconds_after(const char *text, const char *label)
{
    return round(number_after(text, label) * 1e6) / 1e3;
}

/* The path of a script inside a scene has a "::" of its own, so this reads from the right. */
static bool read_row(Arena *arena, const char *signature, const char *figures,
                     ProfiledFunction *row)
{
    const char *before_line = NULL, *before_name = NULL;
    for (const char *at = signature; (at = strstr(at, "::")); at += 2) {
        before_line = before_name;
        before_name = at;
    }
    if (!text_starts_with(signature, ":res://") || !before_line)
        return false;
    *row = (ProfiledFunction){
        .file = span_copy(arena, span_between(signature + 1, before_line)),
        .line = strtoll(before_line + 2, NULL, 10),
        .name = text_copy(arena, before_name + 2),
        .calls = (int64_t)number_after(figures, "tcalls: "),
        .self_ms = milliseconds_after(figures, "self: "),
        .total_ms = milliseconds_after(figures, "total: "),
    };
    return row->calls > 0;
}

static int compare_by_own_time(const void *a, const void *b)
{
    const ProfiledFunction *left = a, *right = b;
    return (left->self_ms < right->self_ms) - (left->self_ms > right->self_ms);
}

static bool switch_profiler(Call *call, Game *game, bool enabled)
{
    return ask_switch_profiler(call, &game->channel, &(SwitchProfilerRequest){enabled},
                               &(SwitchProfilerReply){0});
}

/* Even for a cancelled call, or the engine would print its tables for good. */
static bool stop_profiler(Game *game)
{
    CLEANUP(arena_free) Arena arena = {0};
    CLEANUP(call_end) Call call;
    call_begin(&call, &arena);
    call_set_timeout(&call, (int64_t)game->channel.patience_ms);
    return switch_profiler(&call, game, false);
}

bool profile_frames(Call *call, Game *game, int64_t frames, AdvanceGameReply *done,
                    ProfiledFunctionList *functions)
{
    Table table = {0};
    process_filter_output(game->channel.process, take_line, &table);
    AdvanceGameRequest request = {.frames = frames, .has_timed = true, .timed = true};
    bool ran = switch_profiler(call, game, true) &&
               (stepping_advance(call, game, request, done) || stepping_ran_out(call, game));
    if (!stop_profiler(game) && ran)
        ran =
            call_fail(call, ERR_ENGINE_FAILED, "the game ended under the profiler; start it again");
    process_catch_up();
    process_filter_output(game->channel.process, NULL, NULL);

    for (size_t i = 0; i + 1 < table.lines.count; i++) {
        ProfiledFunction row;
        if (read_row(call->arena, table.lines.items[i], table.lines.items[i + 1], &row))
            VEC_PUSH(call->arena, functions, row);
    }
    arena_free(&table.arena);
    VEC_SORT(functions, compare_by_own_time);
    return ran;
}
