/* Each child leads a process group, and the reaper ends those that are left. */
#include "platform/guard.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "platform/posix/family.h"
#include "platform/reaper.h"

extern char **environ; /* NOLINT: macOS does not declare it */

static pid_t reaper;

int reaper_spawn(char *program, uv_file input)
{
    /* On Linux this name holds even after an upgrade has replaced the file. */
    const char *self = file_exists("/proc/self/exe") ? "/proc/self/exe" : program;
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, input, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&streams, STDOUT_FILENO, STDERR_FILENO);
    /* In a group of its own, so that a signal to the server's group spares it. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    char *arguments[] = {program, GUARD_ARGUMENT, NULL};
    int error = posix_spawn(&reaper, self, &streams, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&streams);
    return -error;
}

void reaper_await(void)
{
    waitpid(reaper, NULL, 0);
}

/* Whoever ends the server by name reaches the reaper too. */
void reaper_ignore_signals(void)
{
    signal(SIGTERM, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
}

unsigned guard_spawn_flags(bool outlives_server)
{
    (void)outlives_server;
    return UV_PROCESS_DETACHED;
}

void guard_adopt_child(int pid)
{
    reaper_adopt_child(pid);
}

void guard_release_child(int pid)
{
    kill(-pid, SIGKILL);
    reaper_release_child(pid);
}

static void kill_descendants(const ProcessTable *table, pid_t ancestor)
{
    VEC_EACH (entry, table) {
        if (entry->parent == ancestor) {
            kill_descendants(table, entry->pid);
            kill(entry->pid, SIGKILL);
        }
    }
}

void guard_stop_child(int pid, bool force)
{
    /* What OS.create_process starts leaves the group, and is found only through its parent. */
    CLEANUP(arena_free) Arena scratch = {0};
    ProcessTable table = process_table(&scratch);
    kill(-pid, force ? SIGKILL : SIGTERM);
    kill_descendants(&table, pid);
}

const char *guard_signal_name(int signal)
{
    static const char *const names[] = {
        [SIGHUP] = "SIGHUP",   [SIGINT] = "SIGINT",   [SIGQUIT] = "SIGQUIT", [SIGILL] = "SIGILL",
        [SIGTRAP] = "SIGTRAP", [SIGABRT] = "SIGABRT", [SIGBUS] = "SIGBUS",   [SIGFPE] = "SIGFPE",
        [SIGKILL] = "SIGKILL", [SIGSEGV] = "SIGSEGV", [SIGPIPE] = "SIGPIPE", [SIGTERM] = "SIGTERM",
    };
    if (!signal)
        return NULL;
    return (size_t)signal < COUNT_OF(names) && names[signal] ? names[signal] : "unknown signal";
}

void guard_finish(void)
{
    reaper_finish();
}
