/* The server tells a second process, the reaper, what to clean up. When the pipe between them
 * closes, which even SIGKILL brings about, the reaper does so. */
#include "platform/guard.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/call.h"
#include "base/environment.h"
#include "base/files.h"
#include "platform/posix/family.h"

enum {
    ADOPT = '+',
    RELEASE = '-',
    CHILD = 'c',
    PATH = 'p',
    SETTLE_MS = 20,
};

extern char **environ; /* NOLINT: macOS does not declare it */

static uv_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static bool started;
static pid_t reaper;
static uv_file to_reaper = -1;

static void start_reaper(void)
{
    char program[PATH_MAX];
    size_t size = sizeof program;
    uv_file ends[2];
    /* On Linux this name holds even after an upgrade has replaced the file. */
    const char *self = file_exists("/proc/self/exe") ? "/proc/self/exe" : program;
    if (uv_exepath(program, &size) != 0 || uv_pipe(ends, 0, 0) != 0)
        return;

    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, ends[0], STDIN_FILENO);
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
    close(ends[0]);
    if (error) {
        debug_log("cannot start the reaper: %s", uv_strerror(-error));
        close(ends[1]);
        return;
    }
    to_reaper = ends[1];
}

static void tell(char action, char kind, const char *subject)
{
    CLEANUP(arena_free) Arena scratch = {0};
    const char *message = text_format(&scratch, "%c%c%s", action, kind, subject);
    LOCK_SCOPE(&mutex);
    if (!started)
        start_reaper();
    started = true;
    if (to_reaper >= 0)
        descriptor_write(to_reaper, (Span){message, strlen(message) + 1});
}

static void tell_of_child(char action, int pid)
{
    char digits[16];
    snprintf(digits, sizeof digits, "%d", pid);
    tell(action, CHILD, digits);
}

unsigned guard_spawn_flags(bool outlives_server)
{
    (void)outlives_server;
    return UV_PROCESS_DETACHED;
}

void guard_adopt_child(int pid)
{
    tell_of_child(ADOPT, pid);
}

void guard_release_child(int pid)
{
    kill(-pid, SIGKILL);
    tell_of_child(RELEASE, pid);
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

void guard_adopt_path(const char *path)
{
    tell(ADOPT, PATH, path);
}

void guard_release_path(const char *path)
{
    tell(RELEASE, PATH, path);
}

void guard_finish(void)
{
    LOCK_SCOPE(&mutex);
    started = true;
    if (to_reaper < 0)
        return;
    close(to_reaper);
    to_reaper = -1;
    waitpid(reaper, NULL, 0);
}

typedef VEC(char *) Wards;

static void apply(Arena *arena, Wards *wards, const char *message)
{
    if (message[0] == ADOPT) {
        size_t size = strlen(message);
        VEC_PUSH(arena, wards, memcpy(heap_alloc(size), message + 1, size));
        return;
    }
    for (size_t i = 0; i < wards->count; i++) {
        if (text_equal(wards->items[i], message + 1)) {
            free(wards->items[i]);
            VEC_REMOVE(wards, i);
            return;
        }
    }
}

int guard_main(void)
{
    /* Whoever ends the server by name reaches this process too. */
    signal(SIGTERM, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    signal(SIGHUP, SIG_IGN);

    CLEANUP(arena_free) Arena arena = {0};
    Wards wards = {0};
    char *message = NULL;
    for (size_t size = 0; getdelim(&message, &size, '\0', stdin) > 0 && !feof(stdin);)
        apply(&arena, &wards, message);
    free(message);

    bool killed = false;
    VEC_EACH (ward, &wards) {
        long pid = **ward == CHILD ? strtol(*ward + 1, NULL, 10) : 0;
        if (pid > 1) {
            guard_stop_child((int)pid, true);
            killed = true;
        }
    }
    /* A dying engine can still create a file. */
    if (killed)
        uv_sleep(SETTLE_MS);
    VEC_EACH (ward, &wards) {
        if (**ward == PATH)
            folder_remove_tree(*ward + 1);
        free(*ward);
    }
    return 0;
}
