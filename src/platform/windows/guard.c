/* Each child is put in a job that the system ends when our handle to it closes. That leaves the
 * reaper only the files. */
#include "platform/guard.h"

#include "base/call.h"
#include "platform/reaper.h"

typedef struct {
    int pid;
    HANDLE job;
} Ward;

static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t mutex;
static Arena arena;
static VEC(Ward) wards;
static uv_loop_t reaper_loop;

static void initialise(void)
{
    uv_mutex_init(&mutex);
}

static uv_mutex_t *wards_mutex(void)
{
    uv_once(&once, initialise);
    return &mutex;
}

int reaper_spawn(char *program, uv_file input)
{
    static uv_process_t reaper;
    uv_stdio_container_t stream = {UV_INHERIT_FD, {.fd = input}};
    uv_process_options_t options = {
        .file = program,
        .args = (char *[]){program, GUARD_ARGUMENT, NULL},
        .flags = UV_PROCESS_DETACHED,
        .stdio_count = 1,
        .stdio = &stream,
    };
    int error = uv_loop_init(&reaper_loop);
    return error ? error : uv_spawn(&reaper_loop, &reaper, &options);
}

void reaper_await(void)
{
    uv_run(&reaper_loop, UV_RUN_DEFAULT);
}

/* It has no console, from which alone they come. */
void reaper_ignore_signals(void)
{
}

unsigned guard_spawn_flags(bool outlives_server)
{
    return outlives_server ? UV_PROCESS_DETACHED : UV_PROCESS_WINDOWS_HIDE_CONSOLE;
}

void guard_adopt_child(int pid)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    HANDLE process = OpenProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE, FALSE, (DWORD)pid);
    AssignProcessToJobObject(job, process);
    CloseHandle(process);
    LOCK_SCOPE(wards_mutex());
    VEC_PUSH(&arena, &wards, (Ward){pid, job});
}

void guard_release_child(int pid)
{
    LOCK_SCOPE(wards_mutex());
    for (size_t i = wards.count; i--;) {
        if (wards.items[i].pid == pid) {
            CloseHandle(wards.items[i].job);
            VEC_REMOVE(&wards, i);
        }
    }
}

/* Windows has no signal that asks a program to end. */
void guard_stop_child(int pid, bool force)
{
    (void)force;
    LOCK_SCOPE(wards_mutex());
    VEC_EACH (ward, &wards) {
        if (ward->pid == pid)
            TerminateJobObject(ward->job, 1);
    }
    uv_kill(pid, SIGKILL);
}

const char *guard_signal_name(int signal)
{
    return signal ? "SIGKILL" : NULL;
}

void guard_finish(void)
{
    LOCK_SCOPE(wards_mutex());
    VEC_EACH (ward, &wards)
        TerminateJobObject(ward->job, 1);
    reaper_finish();
}
