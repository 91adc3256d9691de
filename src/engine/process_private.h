/* Shared by the two sides of a process: the loop's thread, and the threads of calls. */
#pragma once

#include "engine/output.h"
#include "engine/process.h"

struct Process {
    atomic_int references;
    Arena arena;
    bool outlives_server;
    const char *scratch_folder;
    uv_file to_child;
    Process *companion;

    /* The loop's alone. */
    uv_process_t handle;
    uv_timer_t timer;
    uv_pipe_t pipes[2];
    uv_file files[2];
    int64_t file_offsets[2];
    int open_handles;
    int open_pipes;
    bool exited;
    uint64_t kill_at_ms;

    /* Guarded by the mutex. */
    uv_mutex_t mutex;
    uv_cond_t changed;
    uint64_t expires_ms;
    bool stopping;
    bool timed_out;
    bool ended;
    int64_t exit_code;
    int signal;
    Output output;
};

/* Gives a libuv error. Either way, the loop takes a reference of its own until it is done. */
int supervisor_spawn(Process *process, const ProcessSpec *spec);
void supervisor_stop(Process *process);
/* After the time limit has been brought forward. */
void supervisor_reschedule(Process *process);
