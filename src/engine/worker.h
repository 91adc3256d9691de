/* Warm headless engines that answer questions about files. A worker starts on first need, serves
 * one call at a time, is replaced when it may be stale, and exits when it has been idle. */
#pragma once

#include "engine/channel.h"
#include "engine/prepare.h"

/* The worker of the call's project, which has seen the files as they are now. It is the call's
 * until the call ends or asks for another. NULL on failure. */
Channel *worker_for_project(Call *call, Preparation preparation);
/* The project's other worker, which reports warnings and holds nothing of the `outdated` files.
 * The caller must list whatever needs a changed file too. NULL for them gives a new engine. */
Channel *worker_for_compiling(Call *call, const StringList *outdated);
/* A worker that has no project, and so runs no project code. */
Channel *worker_without_project(Call *call);
/* Before it loads a file. If the index would not see that change, the worker is not used again. */
void worker_note_use(Call *call, Channel *channel, const char *path);
