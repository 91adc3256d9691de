/* Environment variables, and the log that one of them switches on. */
#pragma once

#include "base/text.h"
#include "base/vec.h"

/* NULL when unset or empty. */
const char *environment_get(Arena *arena, const char *name);
/* Fills in the variable that a path such as "$HOME/bin" starts with. NULL if it is unset. */
const char *environment_expand(Arena *arena, const char *path);
/* This process's variables as NAME=value, with those changes, and then NULL. */
char **environment_with(Arena *arena, const StringList *changes);

/* Writes a line to stderr when DEBUG is "true". */
void debug_log(const char *format, ...) PRINTF_LIKE(1);
