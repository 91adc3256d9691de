#include "engine/output.h"
#include "unit.h"

static Output *output;

static void free_log(void *log)
{
    log_free(log);
}

static void start(void)
{
    output = ARENA_NEW(&arena, Output);
    output->log = log_new();
    output->secret = "s3cr3t";
    call_defer(&call, free_log, output->log);
}

static void say(LogStream stream, const char *text)
{
    output_add(output, stream, span_of(text));
}

static Report report(LogQuery query)
{
    Report result = {0};
    query.most_bytes = query.most_bytes ? query.most_bytes : 30000;
    log_report(&arena, output->log, &query, &result);
    return result;
}

static const char *const pushed_error =
    "ERROR: two\nlines\n"
    "   at: push_error (core/variant/variant_utility.cpp:1024)\n"
    "   GDScript backtrace (most recent call first):\n"
    "       [0] hurt (res://a b/é.gd:7)\n"
    "       [1] _process (res://main.gd:3)\n";

TEST(repeats_fold_and_keep_their_place_and_backtrace)
{
    start();
    for (int i = 0; i < 3; i++)
        say(LOG_STDERR, pushed_error);
    Report result = report((LogQuery){0});
    assert_int_equal(result.diagnostics.count, 1);
    const Diagnostic *error = result.diagnostics.items;
    assert_string_equal(error->message, "two\nlines");
    assert_string_equal(error->file, "res://a b/é.gd");
    assert_int_equal(error->line, 7);
    assert_int_equal(error->count, 3);
    assert_int_equal(error->backtrace.count, 2);
    assert_int_equal(result.counts.errors, 3);
}

TEST(the_engines_own_noise_is_shown_but_not_counted)
{
    start();
    say(LOG_STDERR,
        "ERROR: 2 resources still in use at exit.\n   at: clear (core/io/resource.cpp:810)\n");
    say(LOG_STDOUT, "Errors: 0\n\x1b[1;33mWARNING:\x1b[0m low fuel\r\n");
    Report result = report((LogQuery){0});
    assert_int_equal(result.counts.errors, 0);
    assert_int_equal(result.counts.warnings, 1);
    assert_string_equal(result.diagnostics.items[0].message, "low fuel");
    assert_true(result.diagnostics.items[1].noise);
    assert_null(result.diagnostics.items[1].file);
}

TEST(a_flood_keeps_the_newest_lines_and_an_early_error)
{
    start();
    say(LOG_STDERR, pushed_error);
    for (int i = 0; i < 3 * LOG_MAX_LINES; i++) {
        char line[64];
        snprintf(line, sizeof line, i % 2 ? "frame %d\n" : "WARNING: number %d\n", i);
        say(LOG_STDOUT, line);
    }
    Report result = report((LogQuery){0});
    assert_true(result.truncated);
    assert_string_equal(result.output.items[result.output.count - 1], "frame 59999");
    assert_string_equal(result.diagnostics.items[0].message, "two\nlines");
    assert_in_range(json_size(report_encode(&arena, &result)), 20000, 31000);
}

TEST(paging_forward_gives_every_line_once)
{
    start();
    for (int i = 0; i < 500; i++)
        say(LOG_STDOUT, text_format(&arena, "%d\n", i));
    LogQuery query = {.has_since = true, .most_bytes = 200};
    int next = 0;
    for (Report page = {.truncated = true}; page.truncated; query.since = page.cursor) {
        page = report(query);
        VEC_EACH (line, &page.output)
            assert_string_equal(*line, text_format(&arena, "%d", next++));
    }
    assert_int_equal(next, 500);
    assert_int_equal(report(query).output.count, 0);
}

TEST(a_reply_is_found_across_reads_and_stays_out_of_the_log)
{
    start();
    say(LOG_STDOUT, "s3cr3tprinted\n");
    say(LOG_STDERR, "unfinished s3c");
    assert_false(output->has_reply);
    say(LOG_STDERR, "r3tQUJD\r\nlast");
    output_finish(output);
    assert_span_is(((Span){output->reply, output->reply_length}), "QUJD");
    Report result = report((LogQuery){0});
    assert_string_equal(string_list_join(&arena, &result.errors, "|"), "unfinished |last");
}

TEST(a_reply_that_death_cuts_short_is_none)
{
    start();
    say(LOG_STDERR, "last words s3cr3tQU");
    output_finish(output);
    assert_false(output->has_reply);
    assert_string_equal(report((LogQuery){0}).errors.items[0], "last words ");
}

TEST(an_endless_line_is_cut)
{
    start();
    for (int i = 0; i < 100000; i++)
        say(LOG_STDOUT, "0123456789");
    say(LOG_STDOUT, "\nnext\n");
    Report result = report((LogQuery){0});
    assert_int_equal(strlen(result.output.items[0]), LOG_MAX_LINE_BYTES + strlen("…"));
    assert_string_equal(result.output.items[1], "next");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(repeats_fold_and_keep_their_place_and_backtrace),
        RUN(the_engines_own_noise_is_shown_but_not_counted),
        RUN(a_flood_keeps_the_newest_lines_and_an_early_error),
        RUN(paging_forward_gives_every_line_once),
        RUN(a_reply_is_found_across_reads_and_stays_out_of_the_log),
        RUN(a_reply_that_death_cuts_short_is_none),
        RUN(an_endless_line_is_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
