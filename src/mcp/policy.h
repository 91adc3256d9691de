/* What the environment allows: GODOT_READ_ONLY, GODOT_ALLOWED_ROOTS and GODOT_TOOLSETS. */
#pragma once

#include "schema/tool.h"

typedef struct {
    bool read_only;
    /* Empty for no limit. */
    StringList allowed_roots;
    StringList toolsets;
} Policy;

/* Gives NULL, or what is wrong with a variable. */
const char *policy_load(Arena *arena, Policy *policy);

/* NULL, with the reason, for a tool that is unknown or whose toolset is off. */
const Tool *policy_find_tool(Arena *arena, const Policy *policy, const char *name,
                             const char **problem);
bool policy_lists(const Policy *policy, const Tool *tool);
bool policy_admit_tool(Call *call, const Policy *policy, const Tool *tool);
/* The path must be canonical. */
bool policy_admit_path(Call *call, const Policy *policy, const char *path);
