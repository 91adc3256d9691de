/* The server tells a second process, the reaper, what to clean up. When the pipe between them
 * closes, which even SIGKILL brings about, the reaper does so. */
#pragma once

#include <stdbool.h>
#include <uv.h>

void reaper_adopt_child(int pid);
void reaper_release_child(int pid);
/* Has the reaper clean up now, and waits for it. */
void reaper_finish(void);

/* Each system's guard.c has these. The first starts `program` as the reaper, reading `input`. */
int reaper_spawn(char *program, uv_file input);
void reaper_await(void);
void reaper_ignore_signals(void);
