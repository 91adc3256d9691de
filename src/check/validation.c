#include "check/validation.h"

#include "base/hash.h"
#include "base/path.h"
#include "engine/diagnostic.h"
#include "engine/worker.h"
#include "generated/messages.h"

/* Said only of the first script to load a broken one, whose warnings are then skipped. */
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
        /* The headless renderer lacks the tables for turning a sound shader into a driver's. */
        if (diagnostic.severity != SEVERITY_ERROR ||
            text_starts_with(diagnostic.message, "Condition \"!actions."))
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

static bool blames_dependency(const DiagnosticList *logged)
{
    VEC_EACH (diagnostic, logged) {
        if (strstr(diagnostic->message, BROKEN_DEPENDENCY))
            return true;
    }
    return false;
}

/* Whether the files that it loaded on the way got in the way of its own diagnostics. */
static bool is_obscured(const DiagnosticList *logged)
{
    return blames_dependency(logged) || logged->count >= LOG_MAX_DIAGNOSTICS / 2;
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
    file->judged = false;
    file->diagnostics.count = 0;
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
    /* What is blamed the second time too does not load at all, such as a missing autoload. */
    bool failed = !reply.loaded || blames_dependency(&logged);
    if (is_shader || (failed && !has_error(&file->diagnostics)))
        keep_first_error(graph, file, &logged);
    if (!reply.loaded && !has_error(&file->diagnostics))
        keep(graph, file, (Diagnostic){.file = file->path, .message = "Godot cannot load it."});
    return file->judged = true;
}

typedef struct {
    Call *call;
    CodeGraph *graph;
    Validation *validation;
    /* NULL until it is needed, and once more files are outdated. */
    Channel *worker;
    Map compiled;
} Round;

static bool catch_up(Round *round)
{
    StringList outdated = {0};
    bool needs_new_engine = false;
    VEC_EACH (file, &round->graph->files) {
        if ((*file)->outdated) {
            VEC_PUSH(round->call->arena, &outdated, (*file)->path);
            needs_new_engine |= (*file)->needs_new_engine;
        }
    }
    round->worker = worker_for_compiling(round->call, needs_new_engine ? NULL : &outdated);
    VEC_EACH (file, &round->graph->files)
        (*file)->outdated &= !round->worker;
    return round->worker;
}

static bool take_turn(Round *round, CodeFile *file)
{
    Call *call = round->call;
    if (!round->worker && !catch_up(round))
        return false;
    if (!call_continue(call, "compiling") || !judge(call, round->worker, round->graph, file)) {
        if (call->error_code == ERR_TIMEOUT)
            round->validation->unfinished = file->path;
        return call_fail_within(call, "compiling %s", file->path);
    }
    if (map_add(call->arena, &round->compiled, file->path) && round->compiled.count % 100 == 0)
        call_progress(call, text_format(call->arena, "compiled %zu files", round->compiled.count));
    return true;
}

/* A script that has failed once stays in the engine's caches, and fails otherwise the second time.
 * So the files that an error can reach are all judged afresh, and always in the same order. */
static bool judge_tainted(Round *round, const CodeFiles *needed)
{
    Call *call = round->call;
    CodeFiles tainted = {0};
    EvictRequest scripts = {0};
    uint64_t group = 0;
    VEC_EACH (file, needed) {
        if (!(*file)->tainted || !(*file)->has_code)
            continue;
        VEC_PUSH(call->arena, &tainted, *file);
        if (path_has_extension((*file)->path, "gd"))
            VEC_PUSH(call->arena, &scripts.paths, (*file)->path);
        group = fingerprint_mix(group, (*file)->stamp);
    }
    bool settled = true;
    VEC_EACH (file, &tainted)
        settled &= (*file)->judged && (*file)->group == group;
    if (settled)
        return true;
    VEC_EACH (file, needed)
        (*file)->outdated |= (*file)->tainted;
    /* A new engine has loaded the autoloads already. */
    if (!catch_up(round) || !ask_evict(call, round->worker, &scripts, &(EvictReply){0}))
        return false;
    VEC_EACH (file, &tainted)
        (*file)->group = ~group;
    VEC_EACH (file, &tainted) {
        if (!take_turn(round, *file))
            return false;
        (*file)->group = group;
    }
    return true;
}

static bool judge_all(Round *round, const CodeFiles *needed)
{
    VEC_EACH (file, &round->graph->files)
        (*file)->tainted = false;
    VEC_EACH (entry, needed) {
        CodeFile *file = *entry;
        if (!file->has_code || file->tainted)
            continue;
        if (!file->judged && !take_turn(round, file))
            return false;
        if (has_error(&file->diagnostics))
            code_graph_taint(round->call->arena, file);
    }
    return judge_tainted(round, needed);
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

/* Causes, then the files that fail only because they need those, then files with warnings. */
static int rank(const Verdict *verdict)
{
    VEC_EACH (diagnostic, &verdict->diagnostics) {
        if (text_starts_with(diagnostic->message, "Parse Error: Could not resolve") ||
            text_starts_with(diagnostic->message, "Parse Error: Could not parse"))
            return 1;
    }
    return verdict->counts.errors ? 0 : 2;
}

static int compare_verdicts(const void *a, const void *b)
{
    const Verdict *left = a, *right = b;
    int order = rank(left) - rank(right);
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
    Round round = {call, graph, validation};
    if (!judge_all(&round, &needed) && !validation->unfinished)
        return false;
    call_recover(call);
    validation->compiled = round.compiled.count;
    VEC_EACH (file, &needed)
        add_verdict(call->arena, validation, *file, map_get(&selected, (*file)->path));
    VEC_SORT(&validation->verdicts, compare_verdicts);
    return true;
}
