#include "mcp/policy.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/suggest.h"
#include "platform/system.h"

static const char *load_read_only(Arena *arena, Policy *policy)
{
    const char *given = environment_get(arena, "GODOT_READ_ONLY");
    policy->read_only = given && (text_equal_caseless(given, "true") || text_equal(given, "1"));
    if (!given || policy->read_only || text_equal_caseless(given, "false") ||
        text_equal(given, "0"))
        return NULL;
    return text_format(arena, "GODOT_READ_ONLY is '%s'; set it to true, 1, false or 0", given);
}

static const char *load_toolsets(Arena *arena, Policy *policy)
{
    StringList known = string_list_of(toolsets, toolset_count);
    VEC_PUSH(arena, &known, "core");
    VEC_PUSH(arena, &known, "all");
    const char *given = environment_get(arena, "GODOT_TOOLSETS");
    given = text_replace(arena, text_lower(arena, given ? given : ""), " ", ",");
    policy->toolsets = string_split(arena, given, ',');
    VEC_EACH (name, &policy->toolsets) {
        if (!string_list_has(&known, *name))
            return text_format(arena, "GODOT_TOOLSETS names '%s'; choose from %s", *name,
                               string_list_join(arena, &known, ", "));
    }
    if (string_list_has(&policy->toolsets, "all"))
        policy->toolsets.count = 0;
    return NULL;
}

const char *policy_load(Arena *arena, Policy *policy)
{
    const char *roots = environment_get(arena, "GODOT_ALLOWED_ROOTS");
    policy->allowed_roots = string_split(arena, roots ? roots : "", system_list_separator);
    const char *problem = load_read_only(arena, policy);
    return problem ? problem : load_toolsets(arena, policy);
}

static bool is_enabled(const Policy *policy, const Tool *tool)
{
    return !policy->toolsets.count || string_list_has(&policy->toolsets, tool->toolset) ||
           (tool->core && string_list_has(&policy->toolsets, "core"));
}

static bool is_blocked(const Policy *policy, const Tool *tool)
{
    return policy->read_only && (tool->access == ACCESS_EXECUTE || tool->access == ACCESS_WRITE);
}

bool policy_lists(const Policy *policy, const Tool *tool)
{
    return is_enabled(policy, tool) && !is_blocked(policy, tool);
}

const Tool *policy_find_tool(Arena *arena, const Policy *policy, const char *name,
                             const char **problem)
{
    StringList listed = {0};
    for (const Tool *tool = tools; tool < tools + tool_count; tool++) {
        if (!text_equal(tool->name, name))
            continue;
        if (is_enabled(policy, tool))
            return tool;
        *problem = text_format(arena, "%s is switched off; add '%s' to GODOT_TOOLSETS", name,
                               tool->toolset);
        return NULL;
    }
    for (const Tool *tool = tools; tool < tools + tool_count; tool++) {
        if (policy_lists(policy, tool))
            VEC_PUSH(arena, &listed, tool->name);
    }
    *problem = text_format(arena, "there is no tool '%.64s'; %s", name,
                           suggest(arena, name, &listed, "see the list of tools"));
    return NULL;
}

bool policy_admit_tool(Call *call, const Policy *policy, const Tool *tool)
{
    call->read_only = policy->read_only;
    return !is_blocked(policy, tool) ||
           call_fail(call, ERR_READ_ONLY,
                     "%s writes files or runs project code; unset GODOT_READ_ONLY to allow it",
                     tool->name);
}

bool policy_admit_path(Call *call, const Policy *policy, const char *path)
{
    bool admitted = !policy->allowed_roots.count;
    VEC_EACH (given, &policy->allowed_roots) {
        const char *root = file_real_path(call->arena, system_normalise_path(call->arena, *given));
        if (!root)
            return call_fail(call, ERR_OUTSIDE_ROOTS,
                             "GODOT_ALLOWED_ROOTS names '%s', which does not exist; correct it",
                             *given);
        admitted = admitted || system_path_inside(root, path);
    }
    return admitted || call_fail(call, ERR_OUTSIDE_ROOTS,
                                 "'%s' is outside GODOT_ALLOWED_ROOTS; use a path inside %s", path,
                                 string_list_join(call->arena, &policy->allowed_roots, " or "));
}
