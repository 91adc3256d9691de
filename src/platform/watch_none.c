#include "platform/watch.h"

#include <stddef.h>

Watch *watch_open(void)
{
    return NULL;
}

void watch_close(Watch *watch)
{
    (void)watch;
}

int watch_add(Watch *watch, const char *folder)
{
    (void)watch;
    (void)folder;
    return WATCH_NONE;
}

void watch_poll(Watch *watch)
{
    (void)watch;
}

uint64_t watch_version(const Watch *watch, int id)
{
    (void)watch;
    (void)id;
    return 0;
}
