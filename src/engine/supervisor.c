/* What happens to a child on the loop's thread: spawning, reading, time limits and exit. */
#include <stdlib.h>

#include "base/environment.h"
#include "base/files.h"
#include "base/hash.h"
#include "engine/loop.h"
#include "engine/process_private.h"
#include "platform/guard.h"

enum {
    TICK_MS = 1000,
    FILE_TICK_MS = 50,
    GRACE_MS = 1000,
    /* A grandchild can hold the pipes open, so after exit they are read only this much longer. */
    DRAIN_MS = 100,
};

static char read_buffer[1 << 16];

static void take_output(Process *process, LogStream stream, size_t length)
{
    LOCK_SCOPE(&process->mutex);
    output_add(&process->output, stream, (Span){read_buffer, length});
    if (process->output.has_reply)
        uv_cond_broadcast(&process->changed);
}

static void read_files(Process *process)
{
    for (int i = 0; process->outlives_server && i < 2; i++) {
        for (int length;
             (length = descriptor_read(process->files[i], read_buffer, sizeof read_buffer,
                                       process->file_offsets[i])) > 0;) {
            process->file_offsets[i] += length;
            take_output(process, (LogStream)i, (size_t)length);
        }
    }
}

static void on_closed(uv_handle_t *handle)
{
    Process *process = handle->data;
    if (--process->open_handles == 0)
        process_release(process);
}

static void tick_now(uv_loop_t *loop, void *context);

static void mark_stopping(Process *process)
{
    LOCK_SCOPE(&process->mutex);
    process->stopping = true;
}

static void finish(Process *process)
{
    if (process->companion) {
        mark_stopping(process->companion);
        tick_now(NULL, process->companion);
    }
    read_files(process);
    for (int i = 0; i < 2; i++) {
        uv_close((uv_handle_t *)&process->pipes[i], on_closed);
        if (process->files[i] >= 0)
            descriptor_close(process->files[i]);
    }
    uv_close((uv_handle_t *)&process->timer, on_closed);
    uv_close((uv_handle_t *)&process->handle, on_closed);
    if (process->scratch_folder)
        folder_remove_tree(process->scratch_folder);

    LOCK_SCOPE(&process->mutex);
    output_finish(&process->output);
    process->ended = true;
    uv_cond_broadcast(&process->changed);
}

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    (void)handle;
    (void)suggested;
    *buffer = uv_buf_init(read_buffer, sizeof read_buffer);
}

static void on_read(uv_stream_t *stream, ssize_t length, const uv_buf_t *buffer)
{
    (void)buffer;
    Process *process = stream->data;
    if (length >= 0) {
        take_output(process, (LogStream)((uv_pipe_t *)stream - process->pipes), (size_t)length);
        return;
    }
    uv_read_stop(stream);
    if (--process->open_pipes == 0 && process->exited)
        finish(process);
}

static void on_drained(uv_timer_t *timer)
{
    finish(timer->data);
}

static void on_child_exit(uv_process_t *handle, int64_t code, int signal)
{
    Process *process = handle->data;
    if (!process->outlives_server)
        guard_release_child(handle->pid);
    process->exited = true;
    uv_mutex_lock(&process->mutex);
    process->exit_code = code;
    process->signal = signal;
    process->stopping = true;
    uv_mutex_unlock(&process->mutex);
    if (process->open_pipes)
        uv_timer_start(&process->timer, on_drained, DRAIN_MS, 0);
    else
        finish(process);
}

static void on_tick(uv_timer_t *timer)
{
    Process *process = timer->data;
    read_files(process);
    uint64_t now = clock_ms(), pause = process->outlives_server ? FILE_TICK_MS : TICK_MS;

    uv_mutex_lock(&process->mutex);
    if (process->expires_ms > now)
        pause = MIN_OF(pause, process->expires_ms - now);
    else if (process->expires_ms && !process->stopping)
        process->stopping = process->timed_out = true;
    bool stopping = process->stopping;
    uv_mutex_unlock(&process->mutex);

    if (stopping && (!process->kill_at_ms || now >= process->kill_at_ms)) {
        guard_stop_child(process->handle.pid, process->kill_at_ms != 0);
        process->kill_at_ms = now + GRACE_MS;
    }
    uv_timer_start(timer, on_tick, stopping ? MIN_OF(pause, process->kill_at_ms - now) : pause, 0);
}

static void tick_now(uv_loop_t *loop, void *context)
{
    (void)loop;
    Process *process = context;
    if (!process->exited)
        on_tick(&process->timer);
}

void supervisor_reschedule(Process *process)
{
    loop_run(tick_now, process);
}

void supervisor_stop(Process *process)
{
    mark_stopping(process);
    supervisor_reschedule(process);
}

/* A file with no name, which goes when the child and the server have both closed it. */
static uv_file open_log_file(Arena *arena)
{
    char folder[4096];
    size_t size = sizeof folder;
    int error = uv_os_tmpdir(folder, &size);
    if (error)
        return error;
    const char *path = text_format(arena, "%s/godot-mcp-%s.log", folder, random_token(arena));
    int flags = UV_FS_O_RDWR | UV_FS_O_CREAT | UV_FS_O_EXCL | UV_FS_O_APPEND | UV_FS_O_TEMPORARY;
    uv_file file = descriptor_open(path, flags, 0600);
    file_remove(path);
    return file;
}

typedef struct {
    Process *process;
    const ProcessSpec *spec;
    int error;
} Spawning;

static void connect_streams(uv_loop_t *loop, Process *process, uv_stdio_container_t *streams)
{
    for (int i = 0; i < 2; i++) {
        uv_pipe_init(loop, &process->pipes[i], 0);
        process->pipes[i].data = process;
        process->files[i] = process->outlives_server ? open_log_file(&process->arena) : -1;
        if (process->files[i] >= 0)
            streams[i] = (uv_stdio_container_t){UV_INHERIT_FD, {.fd = process->files[i]}};
        else if (!process->outlives_server)
            streams[i] = (uv_stdio_container_t){UV_CREATE_PIPE | UV_WRITABLE_PIPE,
                                                {.stream = (uv_stream_t *)&process->pipes[i]}};
    }
}

static void spawn(uv_loop_t *loop, void *context)
{
    Spawning *spawning = context;
    Process *process = process_retain(spawning->process);
    const ProcessSpec *spec = spawning->spec;

    uv_stdio_container_t streams[3] = {{UV_IGNORE, {0}}};
    uv_file request_ends[2] = {-1, -1};
    if (spec->secret && uv_pipe(request_ends, 0, 0) == 0)
        streams[0] = (uv_stdio_container_t){UV_INHERIT_FD, {.fd = request_ends[0]}};
    process->to_child = request_ends[1];
    connect_streams(loop, process, streams + 1);
    uv_timer_init(loop, &process->timer);

    StringList arguments = {0};
    VEC_PUSH(&process->arena, &arguments, spec->program);
    VEC_EACH (argument, &spec->arguments)
        VEC_PUSH(&process->arena, &arguments, *argument);
    VEC_PUSH(&process->arena, &arguments, NULL);
    uv_process_options_t options = {
        .exit_cb = on_child_exit,
        .file = spec->program,
        .args = (char **)arguments.items,
        .env =
            spec->environment.count ? environment_with(&process->arena, &spec->environment) : NULL,
        .cwd = spec->folder,
        .flags = guard_spawn_flags(spec->outlives_server),
        .stdio_count = 3,
        .stdio = streams,
    };
    spawning->error = uv_spawn(loop, &process->handle, &options);
    process->handle.data = process->timer.data = process;
    process->open_handles = 4;
    if (request_ends[0] >= 0)
        descriptor_close(request_ends[0]);
    if (spawning->error) {
        process->exited = true;
        finish(process);
        return;
    }
    if (!spec->outlives_server) {
        guard_adopt_child(process->handle.pid);
        for (int i = 0; i < 2; i++)
            process->open_pipes +=
                !uv_read_start((uv_stream_t *)&process->pipes[i], lend_buffer, on_read);
    }
    on_tick(&process->timer);
}

int supervisor_spawn(Process *process, const ProcessSpec *spec)
{
    Spawning spawning = {process, spec, 0};
    loop_run(spawn, &spawning);
    return spawning.error;
}
