#include "platform/reaper.h"

#include <stdlib.h>

#include "base/call.h"
#include "base/environment.h"
#include "base/files.h"
#include "platform/guard.h"

enum {
    ADOPT = '+',
    RELEASE = '-',
    CHILD = 'c',
    PATH = 'p',
    SETTLE_MS = 20,
    REMOVAL_ATTEMPTS = 100,
};

static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t mutex;
static bool started;
static uv_file to_reaper = -1;

static void initialise(void)
{
    uv_mutex_init(&mutex);
}

static void start(void)
{
    char program[4096];
    size_t size = sizeof program;
    uv_file ends[2];
    if (uv_exepath(program, &size) != 0 || uv_pipe(ends, 0, 0) != 0)
        return;
    int error = reaper_spawn(program, ends[0]);
    descriptor_close(ends[0]);
    if (error) {
        debug_log("cannot start the reaper: %s", uv_strerror(error));
        descriptor_close(ends[1]);
        return;
    }
    to_reaper = ends[1];
}

static void send_word(char action, char kind, const char *subject)
{
    CLEANUP(arena_free) Arena scratch = {0};
    const char *message = text_format(&scratch, "%c%c%s", action, kind, subject);
    uv_once(&once, initialise);
    LOCK_SCOPE(&mutex);
    if (!started)
        start();
    started = true;
    if (to_reaper >= 0)
        descriptor_write(to_reaper, (Span){message, strlen(message) + 1});
}

static void send_word_of_child(char action, int pid)
{
    char digits[16];
    snprintf(digits, sizeof digits, "%d", pid);
    send_word(action, CHILD, digits);
}

void reaper_adopt_child(int pid)
{
    send_word_of_child(ADOPT, pid);
}

void reaper_release_child(int pid)
{
    send_word_of_child(RELEASE, pid);
}

void guard_adopt_path(const char *path)
{
    send_word(ADOPT, PATH, path);
}

void guard_release_path(const char *path)
{
    send_word(RELEASE, PATH, path);
}

void reaper_finish(void)
{
    uv_once(&once, initialise);
    LOCK_SCOPE(&mutex);
    started = true;
    if (to_reaper < 0)
        return;
    descriptor_close(to_reaper);
    to_reaper = -1;
    reaper_await();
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

static Wards listen_until_closed(Arena *arena)
{
    Wards wards = {0};
    Buffer message = {.arena = arena};
    for (int byte; (byte = getchar()) != EOF;) {
        buffer_add_char(&message, (char)byte);
        if (!byte) {
            apply(arena, &wards, message.data);
            message.length = 0;
        }
    }
    return wards;
}

/* Windows keeps a file until the dying engine that has it open is gone. */
static void remove_patiently(const char *path)
{
    for (int attempt = 0; attempt < REMOVAL_ATTEMPTS; attempt++) {
        folder_remove_tree(path);
        if (file_link_status(path).kind == FILE_MISSING)
            return;
        uv_sleep(SETTLE_MS);
    }
}

int guard_main(void)
{
    reaper_ignore_signals();
    CLEANUP(arena_free) Arena arena = {0};
    Wards wards = listen_until_closed(&arena);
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
            remove_patiently(*ward + 1);
        free(*ward);
    }
    return 0;
}
