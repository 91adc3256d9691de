/* Sees that children and temporary files do not outlive the server, however it ends. */
#pragma once

#include <stdbool.h>

/* The reaper is this program again, started with this argument. */
#define GUARD_ARGUMENT "--reap"
int guard_main(void);

/* The flags for uv_spawn. */
unsigned guard_spawn_flags(bool outlives_server);
void guard_adopt_child(int pid);
/* For a child that has exited: ends what it left running. */
void guard_release_child(int pid);
/* Ends a child and its descendants. Without `force` the child may take its time. */
void guard_stop_child(int pid, bool force);
/* "SIGTERM", or NULL for 0. */
const char *guard_signal_name(int signal);

void guard_adopt_path(const char *path);
void guard_release_path(const char *path);

/* Ends every adopted child and removes every adopted path. */
void guard_finish(void);
