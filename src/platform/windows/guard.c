/* Each child is put in a job that the system ends when our handle to it closes. */
#include "platform/guard.h"

#include <stdlib.h>

#include "base/call.h"
#include "base/files.h"

enum {
    SETTLE_MS = 50,
};

typedef struct Ward {
    struct Ward *next;
    int pid;
    HANDLE job;
    char path[];
} Ward;

static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t mutex;
static Ward *wards;

static void initialise(void)
{
    uv_mutex_init(&mutex);
}

static uv_mutex_t *wards_mutex(void)
{
    uv_once(&once, initialise);
    return &mutex;
}

static void adopt(int pid, HANDLE job, const char *path)
{
    Ward *ward = heap_alloc(sizeof *ward + strlen(path) + 1);
    memcpy(ward->path, path, strlen(path) + 1);
    ward->pid = pid;
    ward->job = job;
    LOCK_SCOPE(wards_mutex());
    ward->next = wards;
    wards = ward;
}

static Ward **find(int pid, const char *path)
{
    Ward **link = &wards;
    while (*link && ((*link)->pid != pid || !text_equal((*link)->path, path)))
        link = &(*link)->next;
    return link;
}

static void release(int pid, const char *path)
{
    LOCK_SCOPE(wards_mutex());
    Ward **link = find(pid, path), *ward = *link;
    if (!ward)
        return;
    *link = ward->next;
    if (ward->job)
        CloseHandle(ward->job);
    free(ward);
}

int guard_main(void)
{
    return 0;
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
    adopt(pid, job, "");
}

void guard_release_child(int pid)
{
    release(pid, "");
}

void guard_stop_child(int pid, bool force)
{
    (void)force;
    LOCK_SCOPE(wards_mutex());
    const Ward *ward = *find(pid, "");
    if (ward)
        TerminateJobObject(ward->job, 1);
    uv_kill(pid, SIGKILL);
}

const char *guard_signal_name(int signal)
{
    return signal ? "SIGKILL" : NULL;
}

void guard_adopt_path(const char *path)
{
    adopt(0, NULL, path);
}

void guard_release_path(const char *path)
{
    release(0, path);
}

void guard_finish(void)
{
    LOCK_SCOPE(wards_mutex());
    for (const Ward *ward = wards; ward; ward = ward->next) {
        if (ward->job)
            TerminateJobObject(ward->job, 1);
    }
    /* A file cannot be removed until the engine that has it open is gone. */
    if (wards)
        Sleep(SETTLE_MS);
    for (const Ward *ward = wards; ward; ward = ward->next) {
        if (*ward->path)
            folder_remove_tree(ward->path);
    }
}
