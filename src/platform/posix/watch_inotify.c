#include "platform/watch.h"

#include <linux/magic.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/vec.h"

#define ZFS_SUPER_MAGIC 0x2fc12fc1

struct Watch {
    int descriptor;
    Arena arena;
    VEC(uint64_t) versions;
    uint64_t overflows;
};

Watch *watch_open(void)
{
    int descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    Watch *watch = heap_alloc(sizeof *watch);
    watch->descriptor = descriptor;
    return watch;
}

void watch_close(Watch *watch)
{
    if (!watch)
        return;
    close(watch->descriptor);
    arena_free(&watch->arena);
    free(watch);
}

/* On any other file system, another machine can write without this kernel knowing. */
static bool is_local(const char *folder)
{
    struct statfs info;
    if (statfs(folder, &info) != 0)
        return false;
    switch ((uint32_t)info.f_type) {
    case EXT4_SUPER_MAGIC:
    case BTRFS_SUPER_MAGIC:
    case XFS_SUPER_MAGIC:
    case F2FS_SUPER_MAGIC:
    case ZFS_SUPER_MAGIC:
    case TMPFS_MAGIC:
    case OVERLAYFS_SUPER_MAGIC:
        return true;
    default:
        return false;
    }
}

int watch_add(Watch *watch, const char *folder)
{
    if (!watch || !is_local(folder))
        return WATCH_NONE;
    uint32_t changes = IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE |
                       IN_DELETE_SELF | IN_MOVE_SELF;
    int id = inotify_add_watch(watch->descriptor, folder, changes);
    if (id < 0)
        return WATCH_NONE;
    while (watch->versions.count <= (size_t)id)
        VEC_PUSH(&watch->arena, &watch->versions, 0);
    return id;
}

void watch_poll(Watch *watch)
{
    alignas(struct inotify_event) char events[16384];
    for (ssize_t length; watch && (length = read(watch->descriptor, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + length;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            if (event->mask & IN_Q_OVERFLOW)
                watch->overflows++;
            else
                watch->versions.items[event->wd]++;
            at += sizeof *event + event->len;
        }
    }
}

uint64_t watch_version(const Watch *watch, int id)
{
    return id == WATCH_NONE ? 0 : watch->versions.items[id] + watch->overflows;
}
