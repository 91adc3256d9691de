/* The process table, which Linux and macOS show in different ways. */
#pragma once

#include <sys/types.h>

#include "base/vec.h"

typedef struct {
    pid_t pid;
    pid_t parent;
} Parentage;

typedef VEC(Parentage) ProcessTable;

ProcessTable process_table(Arena *arena);
