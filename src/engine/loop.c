#include "engine/loop.h"

#include <stdlib.h>

#include "base/call.h"

static uv_once_t once = UV_ONCE_INIT;
static atomic_bool running;
static uv_loop_t loop;
static uv_thread_t thread;
static uv_async_t wake;
static uv_sem_t done;
/* Held by the caller whose task is pending. */
static uv_mutex_t turn;
static uv_mutex_t pending_mutex;
static void (*pending_task)(uv_loop_t *, void *);
static void *pending_context;

static void run_pending(uv_async_t *handle)
{
    LOCK_SCOPE(&pending_mutex);
    if (!pending_task)
        return;
    pending_task(handle->loop, pending_context);
    pending_task = NULL;
    uv_sem_post(&done);
}

static void run_loop(void *unused)
{
    (void)unused;
    uv_run(&loop, UV_RUN_DEFAULT);
}

static void start(void)
{
    if (uv_mutex_init(&turn) || uv_mutex_init(&pending_mutex) || uv_sem_init(&done, 0) ||
        uv_loop_init(&loop) || uv_async_init(&loop, &wake, run_pending) ||
        uv_thread_create(&thread, run_loop, NULL))
        abort();
    atomic_store(&running, true);
}

void loop_run(void (*task)(uv_loop_t *loop, void *context), void *context)
{
    uv_once(&once, start);
    LOCK_SCOPE(&turn);
    uv_mutex_lock(&pending_mutex);
    pending_task = task;
    pending_context = context;
    uv_mutex_unlock(&pending_mutex);
    uv_async_send(&wake);
    uv_sem_wait(&done);
}

static void stop(uv_loop_t *own_loop, void *unused)
{
    (void)unused;
    uv_stop(own_loop);
}

void loop_end(void)
{
    if (!atomic_load(&running))
        return;
    loop_run(stop, NULL);
    uv_thread_join(&thread);
}
