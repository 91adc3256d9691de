/* Tells that a folder has certainly not changed, which saves looking at it again.
 *
 * Only Linux reports a change before the write that made it returns. Elsewhere, and on network
 * or shared-folder mounts, no folder can be watched, and callers look every time. */
#pragma once

#include <stdint.h>

enum {
    WATCH_NONE = -1,
};

typedef struct Watch Watch;

/* May be NULL, which the other functions accept. */
Watch *watch_open(void);
void watch_close(Watch *watch);
/* An id for the folder's own entries, or WATCH_NONE. */
int watch_add(Watch *watch, const char *folder);
/* Takes in the changes made so far. */
void watch_poll(Watch *watch);
/* Grows with every change to the folder. */
uint64_t watch_version(const Watch *watch, int id);
