#include "engine/session.h"

#include <stdlib.h>

#include "base/hash.h"

struct Session {
    char handle[40];
    size_t references;
    bool closed;
    Process *slots[SLOT_COUNT];
};

static uv_once_t once = UV_ONCE_INIT;
/* Guards the table and every session's fields. */
static uv_mutex_t mutex;
static Session *table[SESSION_MAX_HANDLES];
static Session default_session = {.references = 1};

static void initialise(void)
{
    uv_mutex_init(&mutex);
}

static uv_mutex_t *sessions_mutex(void)
{
    uv_once(&once, initialise);
    return &mutex;
}

static void release(void *resource)
{
    Session *session = resource;
    LOCK_SCOPE(&mutex);
    if (--session->references)
        return;
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        process_release(session->slots[slot]);
    free(session);
}

static bool attach(Call *call, Session *session)
{
    session->references++;
    call->session = session;
    call_defer(call, release, session);
    return true;
}

bool session_open(Call *call)
{
    LOCK_SCOPE(sessions_mutex());
    StringList handles = {0};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (table[i]) {
            VEC_PUSH(call->arena, &handles, table[i]->handle);
            continue;
        }
        table[i] = heap_alloc(sizeof(Session));
        table[i]->references = 1;
        snprintf(table[i]->handle, sizeof table[i]->handle, "%s", random_uuid(call->arena));
        return attach(call, table[i]);
    }
    return call_fail(
        call, ERR_LIMIT_EXCEEDED,
        "all %d sessions are open; pass one's sessionId, or call close_session on one of %s",
        SESSION_MAX_HANDLES, string_list_join(call->arena, &handles, ", "));
}

bool session_find(Call *call, const char *handle)
{
    LOCK_SCOPE(sessions_mutex());
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (table[i] && text_equal(table[i]->handle, handle))
            return attach(call, table[i]);
    }
    return call_fail(
        call, ERR_SESSION_NOT_FOUND,
        "session '%.64s' is unknown or closed; leave sessionId out of a launch to get a new one",
        handle);
}

void session_use_default(Call *call)
{
    LOCK_SCOPE(sessions_mutex());
    attach(call, &default_session);
}

const char *session_handle(const Session *session)
{
    return *session->handle ? session->handle : NULL;
}

void session_close(Session *session)
{
    uv_mutex_lock(&mutex);
    session->closed = true;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (table[i] == session) {
            table[i] = NULL;
            session->references--;
        }
    }
    uv_mutex_unlock(&mutex);
    /* The slots of a closed session no longer change. */
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (session->slots[slot])
            process_stop(session->slots[slot]);
    }
}

Process *session_process(Call *call, SessionSlot slot)
{
    LOCK_SCOPE(&mutex);
    Process *process = call->session->slots[slot];
    return process ? process_give_to_call(call, process_retain(process)) : NULL;
}

static bool install(Session *session, SessionSlot slot, Process *process)
{
    LOCK_SCOPE(&mutex);
    if (session->closed)
        return false;
    process_release(session->slots[slot]);
    session->slots[slot] = process_retain(process);
    return true;
}

Process *session_launch(Call *call, SessionSlot slot, const ProcessSpec *spec)
{
    Process *former = session_process(call, slot);
    if (former)
        process_stop(former);
    Process *process = process_give_to_call(call, process_start(call, spec));
    if (!process || install(call->session, slot, process))
        return process;
    process_stop(process);
    call_set_error(call, ERR_SESSION_NOT_FOUND,
                   "the session was closed during the launch; launch again without sessionId");
    return NULL;
}
