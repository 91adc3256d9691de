/* A session owns one game and one editor, and keeps their logs until others take their place. */
#pragma once

#include "engine/process.h"

enum {
    SESSION_MAX_HANDLES = 16,
};

typedef struct Session Session;

typedef enum {
    SLOT_GAME,
    SLOT_EDITOR,
    SLOT_COUNT,
} SessionSlot;

/* These three set call->session for the rest of the call. */
bool session_open(Call *call);
bool session_find(Call *call, const char *handle);
/* The one for clients that send no handle. */
void session_use_default(Call *call);

/* NULL for the default session. */
const char *session_handle(const Session *session);
/* Stops what it holds and frees its handle. */
void session_close(Session *session);

/* The reference is the call's. NULL if nothing was ever started there. */
Process *session_process(Call *call, SessionSlot slot);
/* Stops the slot's process, and then starts another in its place. The reference is the call's. */
Process *session_launch(Call *call, SessionSlot slot, const ProcessSpec *spec);
