/* Verdicts on a project: does it compile, hang together, pass its tests and export? */
#include "base/path.h"
#include "check/export.h"
#include "check/gut.h"
#include "check/lint.h"
#include "check/trial.h"
#include "check/validation.h"
#include "generated/handlers.h"
#include "tools/logs.h"
#include "tools/page.h"

enum {
    /* Of one file, so that it cannot fill a page by itself. The counts cover them all. */
    MOST_DIAGNOSTIC_BYTES = 12000,
};

static void limit_time(Call *call, int64_t timeout_ms)
{
    call->deadline_ms = call->started_ms + (uint64_t)timeout_ms;
}

static const char *plain_glob(Arena *arena, const char *pattern)
{
    return path_simplify(arena,
                         pattern + (text_starts_with(pattern, "res://") ? strlen("res://") : 0));
}

static bool matches_glob(const char *path, const void *glob)
{
    return path_matches_glob(path + strlen("res://"), glob);
}

static FileVerdict describe_verdict(Arena *arena, const Verdict *verdict)
{
    FileVerdict file = {
        .path = verdict->path, .valid = !verdict->counts.errors, .report.counts = verdict->counts};
    size_t bytes = 0;
    VEC_EACH (diagnostic, &verdict->diagnostics) {
        bytes += json_size(diagnostic_encode(arena, diagnostic));
        file.report.truncated = bytes > MOST_DIAGNOSTIC_BYTES;
        if (file.report.truncated)
            break;
        VEC_PUSH(arena, &file.report.diagnostics, *diagnostic);
    }
    return file;
}

static void list_verdicts(Arena *arena, const Validation *validation, Page page,
                          ValidateProjectResult *result)
{
    VEC_EACH (verdict, &validation->verdicts) {
        if (!page_reaches(&page))
            continue;
        FileVerdict file = describe_verdict(arena, verdict);
        /* Its diagnostics are in the result twice. */
        if (!page_takes(&page, 2 * json_size(file_verdict_encode(arena, &file))))
            continue;
        VEC_PUSH(arena, &result->results, file);
        VEC_EACH (diagnostic, &file.report.diagnostics)
            VEC_PUSH(arena, &result->diagnostics, *diagnostic);
    }
    result->truncated = result->has_next_offset = page.truncated;
    result->next_offset = page_next_offset(&page);
}

bool tool_validate_project(Call *call, const ValidateProjectArgs *args,
                           ValidateProjectResult *result)
{
    limit_time(call, args->timeout_ms);
    Selection selection = {.paths = args->scripts};
    if (args->pattern)
        selection =
            (Selection){.wants = matches_glob, .context = plain_glob(call->arena, args->pattern)};
    Validation validation;
    if (!validation_run(call, &selection, &validation))
        return false;
    list_verdicts(call->arena, &validation, page_start(args->offset, INT64_MAX), result);
    result->checked = (int64_t)validation.checked;
    result->compiled = (int64_t)validation.compiled;
    result->counts = validation.counts;
    result->has_nothing_checked = result->nothing_checked = !validation.selected;
    result->has_timed_out = result->timed_out = validation.unfinished;
    result->unchecked_script = validation.unfinished;
    if (validation.unfinished)
        result->note = "Call again to go on. If it stops at the same script, look for an endless "
                       "loop in a static initialiser, or in an autoload's _init.";
    else if (!validation.reports_warnings)
        result->note = "This Godot cannot report script warnings; 4.6.3 and later can.";
    result->valid = validation.selected && !validation.unfinished && !validation.counts.errors;
    call->verdict_failed = !result->valid;
    return true;
}

bool tool_lint_project(Call *call, const LintProjectArgs *args, LintProjectResult *result)
{
    LintRules rules = args->rules.count ? 0 : ~LINT_BIT(LINT_RULE_UNUSED_FILE);
    VEC_EACH (rule, &args->rules)
        rules |= LINT_BIT(*rule);
    const FindingList *findings = lint_run(call, rules);
    if (!findings)
        return false;
    const char *glob = args->pattern ? plain_glob(call->arena, args->pattern) : NULL;
    Page page = page_start(args->offset, INT64_MAX);
    VEC_EACH (finding, findings) {
        bool chosen = glob ? matches_glob(finding->file, glob)
                           : !text_starts_with(finding->file, "res://addons/");
        if (!chosen || !(rules & LINT_BIT(finding->rule)))
            continue;
        ++*(finding->severity == SEVERITY_ERROR ? &result->counts.errors
                                                : &result->counts.warnings);
        if (page_reaches(&page) &&
            page_takes(&page, json_size(finding_encode(call->arena, finding))))
            VEC_PUSH(call->arena, &result->findings, *finding);
    }
    result->truncated = result->has_next_offset = page.truncated;
    result->next_offset = page_next_offset(&page);
    return true;
}

bool tool_run_scene_test(Call *call, const RunSceneTestArgs *args, RunSceneTestResult *result)
{
    limit_time(call, args->timeout_ms);
    Trial trial;
    if (!trial_prepare_game(call, &trial, true, args->user_data))
        return false;
    if (godot_debugs_unattended(call, &trial.godot)) {
        trial_add_argument(call, &trial, "-d");
        trial_add_argument(call, &trial, "--ignore-error-breaks");
    }
    trial_add_argument(call, &trial, args->scene_path);
    trial.stops_at_load_failure = true;
    size_t most_bytes = logs_query(&(LogFilter){0}).most_bytes;
    if (!trial_run(call, &trial, "running the scene", most_bytes, &result->report))
        return false;
    if (trial.stopped_at_load_failure)
        result->note = "It was stopped, because a script did not load.";
    else if (result->report.timed_out)
        result->note = "The scene must end itself, with get_tree().quit(0) for a pass.";
    result->passed = trial_exited_well(&result->report) && !result->report.counts.errors;
    call->verdict_failed = !result->passed;
    return true;
}

bool tool_run_gut_tests(Call *call, const RunGutTestsArgs *args, RunGutTestsResult *result)
{
    limit_time(call, args->timeout_ms);
    if (!gut_run(call, args, result))
        return false;
    call->verdict_failed = !result->passed;
    return true;
}

bool tool_export_project(Call *call, const ExportProjectArgs *args, ExportProjectResult *result)
{
    limit_time(call, args->timeout_ms);
    if (!export_run(call, args, result))
        return false;
    call->verdict_failed = !result->success;
    return true;
}
