/* Requests to an open editor, which cannot block on stdin and may not be our child.
 *
 * Each editor keeps a private folder in .godot/mcp-editors/. A request is a file there, in the
 * channel's encoding. The editor takes it by removing it, and leaves a reply of the same name.
 * Every second it writes the time and its pid, 64 bits each, into the file "alive". */
#pragma once

#include "base/call.h"
#include "base/json.h"

/* Gives a launched editor the name of its folder: hexadecimal digits. */
#define MAILBOX_NAME_VARIABLE "GODOT_MCP_MAILBOX"

typedef struct {
    const char *folder;
    /* How long to wait for a reply, if less than the call's own time. 0 for no such limit. */
    uint64_t patience_ms;
    /* The request still stands when the wait has ended. */
    bool leaves_request;
} Mailbox;

typedef VEC(Mailbox) Mailboxes;

/* Those of the editors that have the call's project open. With none, this is one failed stat. */
Mailboxes mailbox_list(Call *call);
Mailbox mailbox_named(Arena *arena, const char *project_root, const char *name);
/* Whether its editor has loaded the project and is still there. */
bool mailbox_is_open(const Mailbox *mailbox);
/* Of an editor that has ended. */
void mailbox_remove(const Mailbox *mailbox);

/* For the generated ask_ functions. Fails with NOT_RUNNING if the editor goes. */
const Json *mailbox_ask(Call *call, Mailbox *mailbox, const char *operation, const Json *request);
