/* The person's editor, which outlives the server and is never ended with unsaved work. */
#pragma once

#include "engine/godot.h"
#include "engine/mailbox.h"
#include "engine/session.h"

/* Starts the session's editor on the call's project, and waits until it has loaded, has failed or
 * has used up the call's time. The reference is the call's. NULL on failure. */
Process *editor_launch(Call *call, const Godot *godot, bool *loaded);
/* Waits in the same way for one that is still loading the call's project. `process` is NULL if
 * there is none. */
bool editor_await(Call *call, Process **process, bool *loaded);
/* The project of the session's editor, or NULL if none is running. */
const char *editor_project(Call *call);
/* The session's editor if that has the call's project, or else any that has. */
bool editor_find(Call *call, Mailbox *mailbox);
/* Closes the session's editor, if it has one. Without `force`, only if that loses nothing. */
bool editor_end(Call *call, bool force);

/* From then on, every save asks the project's open editors first and tells them afterwards. */
void editor_observe_writes(void);
