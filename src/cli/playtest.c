/* Runs scenario files for continuous integration. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/path.h"
#include "base/utf8.h"
#include "cli/commands.h"
#include "engine/diagnostic.h"
#include "mcp/dispatch.h"
#include "platform/system.h"

#define DEFAULT_IMAGE_FOLDER "playtest-failures"

enum {
    /* No client is waiting, so only a scenario's own timeoutMs is shorter. */
    TIMEOUT_MS = 600000,
};

typedef struct {
    const Policy *policy;
    const Tool *tool;
    const char *image_folder;
    size_t failures;
    size_t errors;
    Buffer cases;
} Suite;

static void add_xml(Buffer *out, const char *text)
{
    for (Span rest = span_of(text); rest.length;) {
        size_t length = utf8_character_length(rest);
        char c = *rest.data;
        if (!length || (is_blank(c) && !strchr(" \t\n", c)))
            buffer_add_char(out, '?');
        else if (strchr("&<>\"", c))
            buffer_format(out, "&#%d;", c);
        else
            buffer_add(out, (Span){rest.data, length});
        rest = span_from(rest, MAX_OF(length, (size_t)1));
    }
}

static void show_progress(Call *call, const char *message)
{
    fprintf(stderr, "  %s: %s\n", (const char *)call->owner, message);
}

static const Json *play(Call *call, const Suite *suite, const char *file)
{
    Arena *arena = call->arena;
    const char *path = file_real_path(arena, system_normalise_path(arena, file));
    if (!path) {
        call_set_error(call, ERR_FILE_NOT_FOUND, "%s does not exist; give a scenario file", file);
        return NULL;
    }
    const char *root = path_parent(arena, path);
    while (!file_exists(path_join(arena, root, "project.godot"))) {
        if (text_equal(root, path_parent(arena, root))) {
            call_set_error(call, ERR_PROJECT_NOT_FOUND,
                           "%s is in no project; move it into the one that it tests", file);
            return NULL;
        }
        root = path_parent(arena, root);
    }
    Json *arguments = json_object(arena);
    json_put(arena, arguments, "projectPath", json_string(arena, root));
    json_put(arena, arguments, "scenarioPath", json_string(arena, path));
    Invocation invocation = dispatch_prepare(arena, suite->policy, suite->tool, arguments, false);
    return dispatch_run(call, &invocation);
}

static void keep_image(Call *call, const char *stem, const Evidence *step, bool is_diff,
                       StringList *lines)
{
    const char *path = text_format(call->arena, "%s-step%" PRId64 "%s.png", stem, step->index,
                                   is_diff ? "-diff" : "");
    int error = folder_make(path_parent(call->arena, path));
    Span image = call->images.items[is_diff ? step->diff_image_index : step->image_index];
    error = error ? error : file_write(path, image);
    VEC_PUSH(call->arena, lines,
             error ? text_format(call->arena, "cannot write %s: %s", path, uv_strerror(error))
                   : text_format(call->arena, "[[ATTACHMENT|%s]]", path));
}

/* The images are named after the file's whole path, since two folders may hold the same name. */
static StringList explain(Call *call, const Suite *suite, const char *file,
                          const RunPlaytestResult *result)
{
    Arena *arena = call->arena;
    StringList lines = {0};
    if (result->error)
        VEC_PUSH(arena, &lines, result->error);
    if (result->divergence)
        VEC_PUSH(arena, &lines,
                 json_serialise(arena, divergence_encode(arena, result->divergence)));
    VEC_EACH (step, &result->steps) {
        if (step->has_passed && !step->passed)
            VEC_PUSH(arena, &lines,
                     text_format(arena, "steps[%" PRId64 "] failed: %s", step->index,
                                 json_serialise(arena, evidence_encode(arena, step))));
    }
    VEC_EACH (diagnostic, &result->diagnostics) {
        if (diagnostic->severity == SEVERITY_ERROR && !diagnostic->noise)
            VEC_PUSH(arena, &lines, diagnostic_describe(arena, diagnostic));
    }
    if (result->reproduction)
        VEC_PUSH(arena, &lines,
                 text_format(arena, "to reproduce: %s",
                             json_serialise(arena, scenario_encode(arena, result->reproduction))));

    char *name = text_copy(arena, file + strspn(file, "./\\"));
    for (char *c = name; (c = strpbrk(c, "/\\:"));)
        *c = '-';
    const char *stem = path_join(arena, suite->image_folder, path_stem(arena, name));
    VEC_EACH (step, &result->steps) {
        if (step->has_image_index)
            keep_image(call, stem, step, false, &lines);
        if (step->has_diff_image_index)
            keep_image(call, stem, step, true, &lines);
    }
    return lines;
}

static void add_case(Suite *suite, const char *file, double seconds, const char *tag,
                     const StringList *lines)
{
    Buffer *out = &suite->cases;
    buffer_add_text(out, "    <testcase classname=\"playtest\" name=\"");
    add_xml(out, file);
    buffer_format(out, "\" time=\"%.3f\">", seconds);
    if (tag) {
        buffer_format(out, "<%s message=\"", tag);
        add_xml(out, lines->count ? lines->items[0] : "");
        buffer_add_text(out, "\">");
        add_xml(out, string_list_join(out->arena, lines, "\n"));
        buffer_format(out, "</%s>", tag);
    }
    buffer_add_text(out, "</testcase>\n");
}

static void run_file(Suite *suite, const char *file)
{
    CLEANUP(arena_free) Arena arena = {0};
    CLEANUP(call_end) Call call;
    call_begin(&call, &arena);
    call_set_timeout(&call, TIMEOUT_MS);
    call.keeps_images_whole = true;
    call.send_progress = show_progress;
    call.owner = text_copy(&arena, file);

    const Json *json = play(&call, suite, file);
    RunPlaytestResult result = {0};
    StringList lines = {0};
    if (!json)
        VEC_PUSH(&arena, &lines, dispatch_error_text(&call));
    else if (call.verdict_failed &&
             run_playtest_result_decode(&(Decoder){.arena = &arena}, json, &result))
        lines = explain(&call, suite, file, &result);
    suite->errors += !json;
    suite->failures += json && call.verdict_failed;

    double seconds = (double)(clock_ms() - call.started_ms) / 1000;
    const char *tag = !json ? "error" : call.verdict_failed ? "failure" : NULL;
    add_case(suite, file, seconds, tag, &lines);
    printf("%-7s %s (%.1f s)\n", tag ? tag : "ok", file, seconds);
    VEC_EACH (line, &lines)
        printf("        %s\n", *line);
    fflush(stdout);
}

static bool write_junit(Suite *suite, size_t count, const char *path)
{
    Arena *arena = suite->cases.arena;
    const char *xml = text_format(
        arena,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"playtest\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n"
        "%s  </testsuite>\n</testsuites>\n",
        count, suite->failures, suite->errors, buffer_text(&suite->cases));
    folder_make(path_parent(arena, system_normalise_path(arena, path)));
    FILE *out = fopen(path, "wb");
    bool written = out && fputs(xml, out) >= 0;
    return out && fclose(out) == 0 && written;
}

int command_playtest(Arena *arena, const Policy *policy, const StringList *words)
{
    static const char usage[] = "expected: playtest FILE... [--junit OUT] [--images FOLDER]";
    const char *problem, *junit = NULL;
    Suite suite = {policy, policy_find_tool(arena, policy, "run_playtest", &problem),
                   DEFAULT_IMAGE_FOLDER, .cases = {.arena = arena}};
    StringList files = {0};
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        const char **option = text_equal(word, "--junit")    ? &junit
                              : text_equal(word, "--images") ? &suite.image_folder
                                                             : NULL;
        if (option && i + 1 < words->count)
            *option = words->items[++i];
        else if (text_starts_with(word, "--"))
            return usage_error(usage);
        else
            VEC_PUSH(arena, &files, word);
    }
    if (!files.count || !suite.tool)
        return usage_error(suite.tool ? usage : problem);
    VEC_EACH (file, &files)
        run_file(&suite, *file);
    printf("%zu of %zu passed\n", files.count - suite.failures - suite.errors, files.count);
    if (junit && !write_junit(&suite, files.count, junit))
        return usage_error(text_format(arena, "cannot write %s", junit));
    return suite.failures + suite.errors ? EXIT_FAILURE : EXIT_SUCCESS;
}
