#include <inttypes.h>
#include <stdlib.h>

#include "base/environment.h"
#include "base/files.h"
#include "engine/loop.h"
#include "engine/process_private.h"
#include "platform/guard.h"

enum {
    STOP_WAIT_MS = 4000,
    /* The supervisor looks at the time limit at least this often by itself. */
    UNPROMPTED_MS = 1000,
    OBITUARY_LINES = 12,
    OBITUARY_BYTES = 6000,
};

Process *process_start(Call *call, const ProcessSpec *spec)
{
    Process *process = heap_alloc(sizeof *process);
    atomic_init(&process->references, 1);
    uv_mutex_init(&process->mutex);
    uv_cond_init(&process->changed);
    process->outlives_server = spec->outlives_server;
    process->scratch_folder = text_copy(&process->arena, spec->scratch_folder);
    process->output.secret = text_copy(&process->arena, spec->secret);
    process->output.log = log_new();
    process->companion = spec->companion ? process_retain(spec->companion) : NULL;

    debug_log("starting %s %s", spec->program,
              string_list_join(call->arena, &spec->arguments, " "));
    int error = supervisor_spawn(process, spec);
    if (!error)
        return process;
    process_release(process);
    call_set_error(call, ERR_ENGINE_FAILED,
                   "cannot start %s: %s; check that it runs on this machine", spec->program,
                   uv_strerror(error));
    return NULL;
}

static bool await_end(Call *call, Process *process, const char *activity)
{
    LOCK_SCOPE(&process->mutex);
    while (!process->ended) {
        if (!call_wait(call, &process->changed, &process->mutex, activity))
            return false;
    }
    return true;
}

Process *process_run(Call *call, const ProcessSpec *spec, const char *activity)
{
    Process *process = process_give_to_call(call, process_start(call, spec));
    if (!process || await_end(call, process, activity))
        return process;
    process_stop(process);
    return NULL;
}

Process *process_retain(Process *process)
{
    atomic_fetch_add(&process->references, 1);
    return process;
}

void process_release(Process *process)
{
    if (!process || atomic_fetch_sub(&process->references, 1) > 1)
        return;
    if (process->to_child >= 0)
        descriptor_close(process->to_child);
    process_release(process->companion);
    log_free(process->output.log);
    uv_cond_destroy(&process->changed);
    uv_mutex_destroy(&process->mutex);
    arena_free(&process->arena);
    free(process);
}

static void release(void *process)
{
    process_release(process);
}

Process *process_give_to_call(Call *call, Process *process)
{
    call_defer(call, release, process);
    return process;
}

bool process_is_running(Process *process)
{
    return !process_ends_within(process, 0);
}

bool process_ends_within(Process *process, uint64_t milliseconds)
{
    uint64_t until = clock_ms() + milliseconds;
    LOCK_SCOPE(&process->mutex);
    for (uint64_t now; !process->ended && (now = clock_ms()) < until;)
        (void)uv_cond_timedwait(&process->changed, &process->mutex, (until - now) * 1000000);
    return process->ended;
}

void process_stop(Process *process)
{
    supervisor_stop(process);
    process_ends_within(process, STOP_WAIT_MS);
}

bool process_limit_time(Process *process, uint64_t milliseconds)
{
    uv_mutex_lock(&process->mutex);
    process->expires_ms = milliseconds ? clock_ms() + milliseconds : 0;
    bool in_time = !process->stopping;
    uv_mutex_unlock(&process->mutex);
    if (milliseconds && milliseconds < UNPROMPTED_MS)
        supervisor_reschedule(process);
    return in_time;
}

void process_report(Arena *arena, Process *process, const LogQuery *query, Report *report)
{
    *report = (Report){0};
    LOCK_SCOPE(&process->mutex);
    log_report(arena, process->output.log, query, report);
    report->running = !process->ended;
    report->timed_out = process->timed_out;
    if (process->ended) {
        report->signal = guard_signal_name(process->signal);
        report->has_exit_code = !process->signal;
        report->exit_code = process->exit_code;
    }
}

int64_t process_log_cursor(Process *process)
{
    LOCK_SCOPE(&process->mutex);
    return log_cursor(process->output.log);
}

bool process_has_own_fault(Process *process, int64_t since)
{
    LOCK_SCOPE(&process->mutex);
    return log_has_own_fault(process->output.log, since);
}

DiagnosticList process_diagnostics(Arena *arena, Process *process, int64_t since)
{
    LOCK_SCOPE(&process->mutex);
    return log_diagnostics(arena, process->output.log, since);
}

static void do_nothing(uv_loop_t *loop, void *context)
{
    (void)loop;
    (void)context;
}

/* stdout was readable no later than the reply, so the loop reads it before its next task. */
void process_catch_up(void)
{
    loop_run(do_nothing, NULL);
}

void process_filter_output(Process *process, OutputFilter filter, void *context)
{
    LOCK_SCOPE(&process->mutex);
    process->output.filter = filter;
    process->output.filter_context = context;
}

void process_forget_diagnostics(Process *process)
{
    LOCK_SCOPE(&process->mutex);
    log_forget_diagnostics(process->output.log);
}

const char *process_obituary(Arena *arena, Process *process)
{
    Report report;
    LogQuery query = {.most_lines = OBITUARY_LINES, .most_bytes = OBITUARY_BYTES};
    process_report(arena, process, &query, &report);
    Buffer out = {.arena = arena};
    if (report.signal)
        buffer_format(&out, "It was ended by %s. ", report.signal);
    else if (report.has_exit_code)
        buffer_format(&out, "It exited with code %" PRId64 ". ", report.exit_code);
    buffer_add_text(&out, report.output.count + report.errors.count ? "Its last output:"
                                                                    : "It printed nothing.");
    VEC_EACH (line, &report.output)
        buffer_format(&out, "\n%s", *line);
    VEC_EACH (line, &report.errors)
        buffer_format(&out, "\n%s", *line);
    return buffer_text(&out);
}

void process_send(Process *process, Span bytes)
{
    descriptor_write(process->to_child, bytes);
}

bool process_receive(Call *call, Process *process, const char *activity, Span *reply)
{
    Output *output = &process->output;
    LOCK_SCOPE(&process->mutex);
    while (!output->has_reply && !process->ended) {
        if (!call_wait(call, &process->changed, &process->mutex, activity))
            return false;
    }
    *reply = (Span){0};
    if (output->has_reply)
        *reply = span_of(span_copy(call->arena, (Span){output->reply, output->reply_length}));
    output->has_reply = false;
    return true;
}
