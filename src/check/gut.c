#include "check/gut.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/path.h"
#include "base/utf8.h"
#include "check/trial.h"
#include "format/script_outline.h"
#include "project/source.h"

#define RUNNER "res://addons/gut/gut_cmdln.gd"
#define PROJECT_CONFIG "res://.gutconfig.json"
#define AT_LINE "      at line "

enum {
    /* The rest of the result is for the tests. */
    LOG_BYTES = 14000,
    LONGEST_MESSAGE = 1000,
};

static Json *own_options(Arena *arena, const RunGutTestsArgs *args, const char *results_file)
{
    Json *options = json_object(arena);
    StringList folders = string_list_of(&args->directory, args->directory != NULL);
    StringList files = string_list_of(&args->test_file, args->test_file != NULL);
    json_put(arena, options, "dirs", json_strings(arena, &folders));
    json_put(arena, options, "tests", json_strings(arena, &files));
    json_put(arena, options, "include_subdirs", json_bool(args->include_subdirs));
    json_put(arena, options, "unit_test_name",
             json_string(arena, args->test_name ? args->test_name : ""));
    json_put(arena, options, "selected", json_string(arena, ""));
    json_put(arena, options, "inner_class", json_string(arena, ""));
    json_put(arena, options, "log_level", json_integer(arena, args->log_level));
    json_put(arena, options, "should_exit", json_bool(true));
    json_put(arena, options, "ignore_pause", json_bool(true));
    json_put(arena, options, "disable_colors", json_bool(true));
    json_put(arena, options, "junit_xml_file", json_string(arena, results_file));
    json_put(arena, options, "junit_xml_timestamp", json_bool(false));
    return options;
}

/* The project's hooks and prefixes stay. On the command line, its choice of tests would too. */
static bool add_project_options(Call *call, Json *options)
{
    Source source;
    if (!source_claim(call, PROJECT_CONFIG, true, &source))
        return false;
    if (!source.exists)
        return true;
    const char *problem = "it is not an object";
    const Json *own = json_parse(call->arena, utf8_without_bom(source.content), &problem);
    if (!json_is(own, JSON_OBJECT))
        return call_fail(call, ERR_PARSE_ERROR, "%s: %s; correct the file", PROJECT_CONFIG,
                         problem);
    VEC_EACH (member, &own->members) {
        if (!json_get(options, member->key))
            json_put(call->arena, options, member->key, member->value);
    }
    return true;
}

/* What stands between two marks. GUT escapes nothing in its XML. */
static Span between(Span text, const char *open, const char *close)
{
    const char *start = span_find(text, open);
    Span rest = start ? span_between(start + strlen(open), span_end(text)) : span_of("");
    const char *end = span_find(rest, close);
    return (Span){rest.data, end ? (size_t)(end - rest.data) : 0};
}

static void locate_declaration(Call *call, Map *outlines, TestResult *test)
{
    ScriptOutline *outline = map_get(outlines, test->file);
    if (!outline) {
        Span source = span_of("");
        file_read(call->arena, project_file(call, test->file), &source);
        outline = ARENA_NEW(call->arena, ScriptOutline);
        *outline = script_outline_read(call->arena, source);
        map_put(call->arena, outlines, test->file, outline);
    }
    /* A test in an inner class gets that class's line. */
    Span name = {test->name, strcspn(test->name, ".")};
    VEC_EACH (member, &outline->members) {
        if (span_is(name, member->name)) {
            test->has_line = true;
            test->line = (int64_t)member->line;
        }
    }
}

/* GUT gives no line for a test that an error has failed. */
static void locate_error(Arena *arena, const DiagnosticList *logged, TestResult *test)
{
    const char *dot = strrchr(test->name, '.');
    const char *mark = text_format(arena, "] %s (%s:", dot ? dot + 1 : test->name, test->file);
    VEC_EACH (diagnostic, logged) {
        VEC_EACH (frame, &diagnostic->backtrace) {
            const char *at = strstr(*frame, mark);
            if (at && diagnostic->severity == SEVERITY_ERROR) {
                test->has_line = true;
                test->line = strtoll(at + strlen(mark), NULL, 10);
                return;
            }
        }
    }
}

static TestResult read_case(Arena *arena, Span element)
{
    Span status = between(element, " status=\"", "\"");
    TestResult test = {.name = span_copy(arena, between(element, " name=\"", "\"")),
                       .status = span_is(status, "pass")         ? TEST_STATUS_PASSED
                                 : span_is(status, "fail")       ? TEST_STATUS_FAILED
                                 : span_is(status, "no asserts") ? TEST_STATUS_RISKY
                                                                 : TEST_STATUS_PENDING};
    test.file =
        text_format(arena, "res://%.*s", SPAN_FORMAT(between(element, " classname=\"", "\"")));
    if (!path_has_extension(test.file, "gd") && strchr(test.file, '.')) {
        const char *inner = strrchr(test.file, '.');
        test.name = text_format(arena, "%s.%s", inner + 1, test.name);
        test.file = span_copy(arena, span_between(test.file, inner));
    }
    Span message = between(element, "<![CDATA[", "]]></");
    const char *at_line = span_find(message, AT_LINE);
    if (at_line) {
        test.line = strtoll(at_line + strlen(AT_LINE), NULL, 10);
        test.has_line = test.line > 0;
        message = span_between(message.data, at_line);
    }
    if (message.length)
        test.message =
            utf8_abbreviate(arena, span_copy(arena, span_trim(message)), LONGEST_MESSAGE);
    return test;
}

static void read_results(Call *call, Span xml, const DiagnosticList *logged,
                         RunGutTestsResult *result)
{
    TestResultList all = {0};
    Map outlines = {0};
    for (Span element; (element = between(xml, "<testcase", "</testcase>")).length;
         xml = span_between(span_end(element), span_end(xml))) {
        TestResult test = read_case(call->arena, element);
        if (!test.has_line && test.status == TEST_STATUS_FAILED)
            locate_error(call->arena, logged, &test);
        if (!test.has_line)
            locate_declaration(call, &outlines, &test);
        VEC_PUSH(call->arena, &all, test);
    }
    TestTotals *totals = &result->totals;
    int64_t *counters[] = {[TEST_STATUS_FAILED] = &totals->failed,
                           [TEST_STATUS_PENDING] = &totals->pending,
                           [TEST_STATUS_RISKY] = &totals->risky,
                           [TEST_STATUS_PASSED] = &totals->passed};
    totals->tests = (int64_t)all.count;
    for (size_t status = 0; status < COUNT_OF(counters); status++) {
        VEC_EACH (test, &all) {
            if (test->status == status) {
                ++*counters[status];
                VEC_PUSH(call->arena, &result->tests, *test);
            }
        }
    }
}

/* A GUT that tracks errors fails a test for each that the test did not expect. */
static bool is_judged_by_gut(const Diagnostic *diagnostic)
{
    VEC_EACH (frame, &diagnostic->backtrace) {
        if (strstr(*frame, "] test_"))
            return true;
    }
    return false;
}

static bool has_stray_error(Call *call, const DiagnosticList *logged)
{
    bool tracks_errors = file_exists(project_file(call, "res://addons/gut/error_tracker.gd"));
    VEC_EACH (diagnostic, logged) {
        if (diagnostic->severity == SEVERITY_ERROR && !diagnostic->noise &&
            !(tracks_errors && is_judged_by_gut(diagnostic)))
            return true;
    }
    return false;
}

bool gut_run(Call *call, const RunGutTestsArgs *args, RunGutTestsResult *result)
{
    if (!file_exists(project_file(call, RUNNER)))
        return call_fail(call, ERR_FILE_NOT_FOUND,
                         "%s does not exist; install GUT 9 from the Asset Library, or use "
                         "run_scene_test",
                         RUNNER);
    Trial trial;
    if (!trial_prepare_game(call, &trial, args->headless, args->user_data))
        return false;
    const char *results_file = path_join(call->arena, trial.folder, "results.xml");
    const char *config_file = path_join(call->arena, trial.folder, "config.json");
    Json *options = own_options(call->arena, args, results_file);
    if (!add_project_options(call, options))
        return false;
    int error = file_write(config_file, span_of(json_serialise(call->arena, options)));
    if (error)
        return call_fail(call, ERR_IO_ERROR, "cannot write %s: %s; make room there", config_file,
                         uv_strerror(error));
    trial_add_argument(call, &trial, "--script");
    trial_add_argument(call, &trial, RUNNER);
    trial_add_argument(call, &trial, text_format(call->arena, "-gconfig=%s", config_file));
    if (!trial_run(call, &trial, "running the tests", LOG_BYTES, &result->report))
        return false;

    Span xml = span_of("");
    file_read(call->arena, results_file, &xml);
    DiagnosticList logged = process_diagnostics(call->arena, trial.process, 0);
    read_results(call, xml, &logged, result);
    result->nothing_run = !result->totals.tests && !result->report.timed_out;
    result->passed = trial_exited_well(&result->report) && result->totals.tests &&
                     !result->totals.failed && !has_stray_error(call, &logged);
    return true;
}
