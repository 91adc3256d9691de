#include "check/validation.h"

#include "base/path.h"
#include "engine/diagnostic.h"
#include "engine/worker.h"
#include "generated/messages.h"

/* The engine says this only of the first script to load a broken one, and then skips its warnings.
 */
#define BROKEN_DEPENDENCY "Failed to compile depended scripts"

static bool is_located_in(const Diagnostic *diagnostic, const char *path)
{
    const char *file = diagnostic->file;
    return file && text_starts_with(file, path) &&
           (!file[strlen(path)] || text_starts_with(file + strlen(path), "::"));
}

/* Loading a script also runs its static initialisers, which is no part of compiling. */
static bool is_from_compiler(const Diagnostic *diagnostic)
{
    if (diagnostic->severity == SEVERITY_ERROR)
        return text_starts_with(diagnostic->message, "Parse Error") ||
               text_starts_with(diagnostic->message, "Compile Error");
    return !diagnostic->backtrace.count ||
           !strstr(diagnostic->backtrace.items[0], diagnostic->file);
}

static void keep(CodeGraph *graph, CodeFile *file, Diagnostic diagnostic)
{
    diagnostic.backtrace = (StringList){0};
    diagnostic.count = 1;
    VEC_PUSH(graph->arena, &file->diagnostics, diagnostic_copy(graph->arena, &diagnostic));
}

/* The first error is the cause, and has a file only when that is an include. */
static void keep_first_error(CodeGraph *graph, CodeFile *file, const DiagnosticList *logged)
{
    VEC_EACH (entry, logged) {
        Diagnostic diagnostic = *entry;
        if (diagnostic.severity != SEVERITY_ERROR)
            continue;
        if (!diagnostic.file || !text_starts_with(diagnostic.file, "res://")) {
            diagnostic.has_line &= !diagnostic.file;
            diagnostic.file = file->path;
        }
        keep(graph, file, diagnostic);
        return;
    }
}

static bool has_error(const DiagnosticList *diagnostics)
{
    VEC_EACH (diagnostic, diagnostics) {
        if (diagnostic->severity == SEVERITY_ERROR)
            return true;
    }
    return false;
}

/* Whether the files that it loaded on the way got in the way of its own diagnostics. */
static bool is_obscured(const DiagnosticList *logged)
{
    VEC_EACH (diagnostic, logged) {
        if (strstr(diagnostic->message, BROKEN_DEPENDENCY))
            return true;
    }
    return logged->count >= LOG_MAX_DIAGNOSTICS / 2;
}

static bool compile(Call *call, Channel *worker, const char *path, DiagnosticList *logged,
                    CompileReply *reply)
{
    process_forget_diagnostics(worker->process);
    if (!ask_compile(call, worker, &(CompileRequest){path}, reply))
        return false;
    *logged = process_diagnostics(call->arena, worker->process, 0);
    return true;
}

static bool judge(Call *call, Channel *worker, CodeGraph *graph, CodeFile *file)
{
    DiagnosticList logged;
    CompileReply reply;
    if (!compile(call, worker, file->path, &logged, &reply) ||
        (is_obscured(&logged) && !compile(call, worker, file->path, &logged, &reply)))
        return false;
    bool is_shader = path_has_extension(file->path, "gdshader");
    VEC_EACH (diagnostic, &logged) {
        if (!is_shader && is_located_in(diagnostic, file->path) && is_from_compiler(diagnostic) &&
            !strstr(diagnostic->message, BROKEN_DEPENDENCY))
            keep(graph, file, *diagnostic);
    }
    if (is_shader || (!reply.loaded && !has_error(&file->diagnostics)))
        keep_first_error(graph, file, &logged);
    if (!reply.loaded && !has_error(&file->diagnostics))
        keep(graph, file, (Diagnostic){.file = file->path, .message = "Godot cannot load it."});
    return file->judged = true;
}

static Channel *catch_up(Call *call, CodeGraph *graph)
{
    StringList outdated = {0};
    bool needs_new_engine = false;
    VEC_EACH (file, &graph->files) {
        if ((*file)->outdated) {
            VEC_PUSH(call->arena, &outdated, (*file)->path);
            needs_new_engine |= (*file)->needs_new_engine;
        }
    }
    Channel *worker = worker_for_compiling(call, needs_new_engine ? NULL : &outdated);
    VEC_EACH (file, &graph->files)
        (*file)->outdated &= !worker;
    return worker;
}

static bool judge_all(Call *call, CodeGraph *graph, const CodeFiles *files, Validation *validation)
{
    Channel *worker = NULL;
    VEC_EACH (entry, files) {
        CodeFile *file = *entry;
        if (!file->has_code || file->judged)
            continue;
        if (!worker && !(worker = catch_up(call, graph)))
            return false;
        if (!call_continue(call, "compiling") || !judge(call, worker, graph, file)) {
            if (call->error_code != ERR_TIMEOUT)
                return call_fail_within(call, "compiling %s", file->path);
            call_recover(call);
            validation->unfinished = file->path;
            return true;
        }
        if (++validation->compiled % 100 == 0)
            call_progress(call,
                          text_format(call->arena, "compiled %zu files", validation->compiled));
    }
    return true;
}

static CodeFiles select_files(Arena *arena, CodeGraph *graph, const Selection *selection,
                              Map *selected)
{
    CodeFiles files = {0};
    VEC_EACH (path, &selection->paths) {
        if (map_add(arena, selected, *path))
            VEC_PUSH(arena, &files, map_get(&graph->by_path, *path));
    }
    for (size_t i = 0; !selection->paths.count && i < graph->own_count; i++) {
        CodeFile *file = graph->files.items[i];
        if (!selection->wants || selection->wants(file->path, selection->context)) {
            map_add(arena, selected, file->path);
            VEC_PUSH(arena, &files, file);
        }
    }
    return files;
}

static int compare_verdicts(const void *a, const void *b)
{
    const Verdict *left = a, *right = b;
    int order = !left->counts.errors - !right->counts.errors;
    return order ? order : strcmp(left->path, right->path);
}

static void add_verdict(Arena *arena, Validation *validation, const CodeFile *file, bool selected)
{
    validation->checked += selected && file->judged;
    if (!file->diagnostics.count || (!selected && !has_error(&file->diagnostics)))
        return;
    Verdict verdict = {.path = file->path, .diagnostics = file->diagnostics};
    VEC_EACH (diagnostic, &file->diagnostics)
        ++*(diagnostic->severity == SEVERITY_ERROR ? &verdict.counts.errors
                                                   : &verdict.counts.warnings);
    validation->counts.errors += verdict.counts.errors;
    validation->counts.warnings += verdict.counts.warnings;
    VEC_PUSH(arena, &validation->verdicts, verdict);
}

bool validation_run(Call *call, const Selection *selection, Validation *validation)
{
    *validation = (Validation){0};
    Godot godot;
    if (!godot_find(call, &godot) || !project_memo(call, MEMO_VALIDATION) ||
        !project_is_fully_indexed(call) || !prepare_project(call, &godot, PREPARE_ALL))
        return false;
    CodeGraph *graph = code_graph_get(call, godot.stamp, &selection->paths);
    if (!graph)
        return false;
    Map selected = {0};
    CodeFiles chosen = select_files(call->arena, graph, selection, &selected);
    CodeFiles needed = code_graph_closure(call->arena, graph, &chosen);
    validation->selected = chosen.count;
    validation->reports_warnings = godot_debugs_unattended(call, &godot);
    if (!judge_all(call, graph, &needed, validation))
        return false;
    VEC_EACH (file, &needed)
        add_verdict(call->arena, validation, *file, map_get(&selected, (*file)->path));
    VEC_SORT(&validation->verdicts, compare_verdicts);
    return true;
}
