#include "base/call.h"

enum {
    CANCEL_POLL_NS = 10 * 1000 * 1000,
    PROGRESS_INTERVAL_MS = 1000,
};

uint64_t clock_ms(void)
{
    return uv_hrtime() / 1000000;
}

void call_begin(Call *call, Arena *arena)
{
    uint64_t now = clock_ms();
    *call = (Call){.arena = arena, .started_ms = now, .deadline_ms = now + CALL_DEFAULT_TIMEOUT_MS};
}

void call_set_timeout(Call *call, int64_t milliseconds)
{
    if (milliseconds)
        call->deadline_ms = call->started_ms + (uint64_t)milliseconds;
}

void call_end(Call *call)
{
    while (call->cleanups.count) {
        CallCleanup cleanup = call->cleanups.items[--call->cleanups.count];
        cleanup.release(cleanup.resource);
    }
}

void call_defer(Call *call, void (*release)(void *), void *resource)
{
    VEC_PUSH(call->arena, &call->cleanups, (CallCleanup){release, resource});
}

bool call_holds(const Call *call, void (*release)(void *), const void *resource)
{
    VEC_EACH (cleanup, &call->cleanups) {
        if (cleanup->release == release && cleanup->resource == resource)
            return true;
    }
    return false;
}

void call_set_error(Call *call, ErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    call->error_code = code;
    call->error = text_format_list(call->arena, format, arguments);
    va_end(arguments);
}

void call_prefix_error(Call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *context = text_format_list(call->arena, format, arguments);
    va_end(arguments);
    call->error = text_format(call->arena, "%s: %s", context, call->error);
}

const char *call_recover(Call *call)
{
    const char *error = call->error;
    call->error = NULL;
    return error;
}

bool call_continue(Call *call, const char *activity)
{
    if (atomic_load(&call->cancelled))
        return call_fail(call, ERR_CANCELLED, "cancelled while %s", activity);
    if (clock_ms() < call->deadline_ms)
        return true;
    return call_fail(call, ERR_TIMEOUT, "gave up after %.1f s while %s",
                     (double)(call->deadline_ms - call->started_ms) / 1000, activity);
}

bool call_wait(Call *call, uv_cond_t *condition, uv_mutex_t *mutex, const char *activity)
{
    if (!call_continue(call, activity))
        return false;
    uint64_t silent_since = MAX_OF(call->started_ms, call->progress_sent_ms);
    if (!call->send_progress || clock_ms() - silent_since < PROGRESS_INTERVAL_MS) {
        (void)uv_cond_timedwait(condition, mutex, CANCEL_POLL_NS);
        return true;
    }
    /* A client that has stopped reading must not hold up whoever else needs the mutex. */
    uv_mutex_unlock(mutex);
    call_progress(call, activity);
    uv_mutex_lock(mutex);
    return true;
}

void call_progress(Call *call, const char *message)
{
    call->progress_sent_ms = clock_ms();
    if (call->send_progress)
        call->send_progress(call, message);
}

uv_mutex_t *mutex_take(uv_mutex_t *mutex)
{
    uv_mutex_lock(mutex);
    return mutex;
}

void mutex_release(uv_mutex_t **mutex)
{
    uv_mutex_unlock(*mutex);
}
