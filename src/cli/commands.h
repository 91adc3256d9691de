/* The subcommands. Each takes the words after its name and gives the exit code. */
#pragma once

#include "mcp/policy.h"

enum {
    EXIT_USAGE = 2,
};

int command_call(Arena *arena, const Policy *policy, const StringList *words);
int command_schema(Arena *arena, const Policy *policy, const StringList *words);
int command_playtest(Arena *arena, const Policy *policy, const StringList *words);
int command_config(Arena *arena, const Policy *policy, const StringList *words);
int command_doctor(Arena *arena, const Policy *policy, const StringList *words);

/* Prints the problem and gives EXIT_USAGE. */
int usage_error(const char *problem);
