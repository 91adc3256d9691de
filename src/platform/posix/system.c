#include "platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <libproc.h>
#endif

#include "base/environment.h"
#include "base/files.h"
#include "base/path.h"

const char system_list_separator = ':';
const char system_program_suffix[] = "";

void system_prepare_streams(void)
{
    signal(SIGPIPE, SIG_IGN);
    /* A file-size limit then fails the write, as a full disk does. */
    signal(SIGXFSZ, SIG_IGN);
    for (int stream = STDIN_FILENO; stream <= STDOUT_FILENO; stream++)
        fcntl(stream, F_SETFL, fcntl(stream, F_GETFL) & ~O_NONBLOCK);
}

const char *system_normalise_path(Arena *arena, const char *path)
{
    const char *home = text_starts_with(path, "~/") ? environment_get(arena, "HOME") : NULL;
    return home ? path_join(arena, home, path + 2) : path;
}

const char *system_path_inside(const char *folder, const char *path)
{
    return text_starts_with(path, folder) ? path_after(path, strlen(folder)) : NULL;
}

const char *system_name_problem(const char *path)
{
    (void)path;
    return NULL;
}

const char *system_unwrap_program(Arena *arena, const char *path)
{
    (void)arena;
    return path;
}

bool system_is_program(const char *path)
{
    return file_exists(path) && access(path, X_OK) == 0;
}

bool system_is_foreign_program(const char *path)
{
    CLEANUP(arena_free) Arena scratch = {0};
    return environment_get(&scratch, "WSL_DISTRO_NAME") && path_has_extension(path, "exe");
}

int system_publish_file(const char *from, const char *to, bool replace)
{
    if (replace)
        return file_rename(from, to);
    if (link(from, to) == 0)
        return file_remove(from);
    /* FAT and some network mounts have no hard links. */
    return file_link_status(to).kind == FILE_MISSING ? file_rename(from, to) : UV_EEXIST;
}

bool system_claim_folder(const char *path)
{
    FileStatus status = file_link_status(path);
    if (status.kind != FILE_FOLDER || status.owner != geteuid())
        return false;
    /* FAT and the like keep no permissions, and take none. */
    return !(status.mode & 077) || chmod(path, 0700) == 0 || errno == EPERM;
}

double system_process_age(int pid)
{
    if (pid <= 0 || kill(pid, 0) != 0)
        return -1;
#ifdef __APPLE__
    struct proc_bsdinfo info;
    if (proc_pidinfo(pid, PROC_PIDTBSDINFO, 0, &info, sizeof info) != (int)sizeof info)
        return -1;
    return (double)file_clock() / 1e9 - (double)info.pbi_start_tvsec;
#else
    CLEANUP(arena_free) Arena scratch = {0};
    char text[1024] = "";
    int file = open(text_format(&scratch, "/proc/%d/stat", pid), O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return -1;
    /* After the name come the state, 18 more fields, and the start in ticks since the boot. */
    const char *field = read(file, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;
    close(file);
    struct timespec now;
    if (!field || text_starts_with(field, ") Z") || clock_gettime(CLOCK_BOOTTIME, &now) != 0)
        return -1;
    for (int i = 0; field && i < 20; i++)
        field = strchr(field + 1, ' ');
    return field ? (double)now.tv_sec - strtod(field, NULL) / (double)sysconf(_SC_CLK_TCK) : -1;
#endif
}

struct FolderLock {
    int descriptor;
};

FolderLock *folder_lock_try(const char *folder)
{
    int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    /* Where the file system has no locks, saves are still guarded by comparing content. */
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(descriptor);
        return NULL;
    }
    FolderLock *lock = heap_alloc(sizeof *lock);
    lock->descriptor = descriptor;
    return lock;
}

void folder_lock_release(FolderLock *lock)
{
    /* Closing is not enough while a child between fork and exec has a copy. */
    flock(lock->descriptor, LOCK_UN);
    close(lock->descriptor);
    free(lock);
}
