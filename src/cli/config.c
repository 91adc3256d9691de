/* Prints a client's registration of this very program, with the settings that it was given. */
#include <stdlib.h>

#include "base/environment.h"
#include "base/files.h"
#include "base/path.h"
#include "cli/commands.h"
#include "engine/godot.h"
#include "engine/search.h"
#include "generated/version.h"
#include "platform/system.h"

typedef struct {
    const char *name;
    const char *place;
    /* The text before and after the server's fields. NULL for TOML. */
    const char *before, *after;
    /* How the client's file says "this variable of mine". NULL if it cannot. */
    const char *reference;
} Client;

#define USUAL_JSON "{\n  \"mcpServers\": {\n    \"godot\": {\n", "    }\n  }\n}\n"

static const Client clients[] = {
    {"claude-code", ".mcp.json in your project", USUAL_JSON, "${%s:-}"},
    {"claude-desktop", "claude_desktop_config.json (Settings > Developer > Edit Config)",
     USUAL_JSON},
    {"codex", "~/.codex/config.toml"},
    {"cursor", "~/.cursor/mcp.json", USUAL_JSON, "${env:%s}"},
    {"cline", "cline_mcp_settings.json (MCP Servers > Configure)", USUAL_JSON},
    {"vscode", ".vscode/mcp.json in your project",
     "{\n  \"servers\": {\n    \"godot\": {\n      \"type\": \"stdio\",\n", "    }\n  }\n}\n",
     "${env:%s}"},
    /* Autohand would otherwise begin with Content-Length headers. */
    {"autohand", "~/.autohand/config.json",
     "{\n  \"mcp\": {\n    \"servers\": [{\n      \"name\": \"godot\",\n"
     "      \"transport\": \"stdio\",\n      \"stdioFraming\": \"newline\",\n",
     "    }]\n  }\n}\n"},
    {"antigravity", "mcp_config.json (MCP Servers > Manage > View raw config)", USUAL_JSON},
};

/* The program and its arguments. Under npx our own path is in a cache that may be emptied. */
static StringList launch_words(Arena *arena)
{
    char own[4096] = "";
    size_t size = sizeof own;
    uv_exepath(own, &size);
    const char *path = system_normalise_path(arena, text_copy(arena, own));
    StringList words = {0};
    if (!strstr(path, "/_npx/")) {
        VEC_PUSH(arena, &words, path);
        return words;
    }
    /* On Windows npx is a batch file, which some clients cannot start. */
    const char *shell = *system_program_suffix ? "cmd /c " : "";
    return string_split(arena, text_format(arena, "%snpx -y " GODOT_MCP_NPM_PACKAGE, shell), ' ');
}

/* The client has another working folder and may have another PATH. An engine in one of the usual
 * places is left to the search, which then follows upgrades. */
static const char *engine_to_pin(Arena *arena)
{
    CLEANUP(call_end) Call call;
    call_begin(&call, arena);
    Godot godot;
    const char *given = environment_get(arena, "GODOT_PATH");
    if (!godot_find(&call, &godot)) {
        fprintf(stderr, "Warning: %s\n", call.error);
        return given;
    }
    if (given && path_is_absolute(system_normalise_path(arena, given)))
        return given;
    bool on_path = text_equal(search_program(arena, path_name(godot.path)), godot.path);
    return given || on_path ? godot.path : NULL;
}

static const char *absolute_roots(Arena *arena, const Policy *policy)
{
    StringList roots = {0};
    VEC_EACH (given, &policy->allowed_roots) {
        const char *root = file_future_path(arena, system_normalise_path(arena, *given));
        VEC_PUSH(arena, &roots, root ? root : *given);
    }
    return roots.count ? string_list_join(arena, &roots, (char[]){system_list_separator, 0}) : NULL;
}

static void put_if_set(Arena *arena, Json *variables, const char *name, const char *value)
{
    if (value)
        json_put(arena, variables, name, json_string(arena, value));
}

static Json *settings(Arena *arena, const Policy *policy)
{
    static const char *const copied[] = {"GODOT_READ_ONLY", "GODOT_TOOLSETS",
                                         "GODOT_WORKER_IDLE_SECONDS"};
    Json *variables = json_object(arena);
    put_if_set(arena, variables, "GODOT_PATH", engine_to_pin(arena));
    put_if_set(arena, variables, "GODOT_ALLOWED_ROOTS", absolute_roots(arena, policy));
    for (size_t i = 0; i < COUNT_OF(copied); i++)
        put_if_set(arena, variables, copied[i], environment_get(arena, copied[i]));
    return variables;
}

static void print_json(Arena *arena, const Client *client, const char *command,
                       const char *arguments, Json *variables)
{
    /* Only those that are set: an empty XAUTHORITY would hide ~/.Xauthority. */
    for (const char *const *name = system_display_variables; *name; name++) {
        const char *value = environment_get(arena, *name);
        put_if_set(arena, variables, *name,
                   value && client->reference ? text_format(arena, client->reference, *name)
                                              : value);
    }
    printf("%s      \"command\": %s,\n      \"args\": %s,\n      \"env\": {", client->before,
           command, arguments);
    VEC_EACH (variable, &variables->members)
        printf("%s\n        \"%s\": %s", variable == variables->members.items ? "" : ",",
               variable->key, json_serialise(arena, variable->value));
    printf("%s}\n%s", variables->members.count ? "\n      " : "", client->after);
}

/* JSON's strings and arrays are also TOML's. */
static void print_toml(Arena *arena, const char *command, const char *arguments,
                       const Json *variables)
{
    Json *forwarded = json_array(arena);
    for (const char *const *name = system_display_variables; *name; name++)
        json_push(arena, forwarded, json_string(arena, *name));
    printf("[mcp_servers.godot]\ncommand = %s\nargs = %s\nenv_vars = %s\n", command, arguments,
           json_serialise(arena, forwarded));
    VEC_EACH (variable, &variables->members)
        printf("env.%s = %s\n", variable->key, json_serialise(arena, variable->value));
}

int command_config(Arena *arena, const Policy *policy, const StringList *words)
{
    const Client *client = NULL;
    StringList names = {0};
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        VEC_PUSH(arena, &names, clients[i].name);
        if (words->count == 1 && text_equal_caseless(words->items[0], clients[i].name))
            client = &clients[i];
    }
    if (!client)
        return usage_error(
            text_format(arena, "config takes one of %s", string_list_join(arena, &names, ", ")));

    StringList launch = launch_words(arena);
    StringList rest = string_list_of(launch.items + 1, launch.count - 1);
    const char *command = json_serialise(arena, json_string(arena, launch.items[0]));
    const char *arguments = json_serialise(arena, json_strings(arena, &rest));
    Json *variables = settings(arena, policy);
    fprintf(stderr, "Add this to %s:\n", client->place);
    if (client->before)
        print_json(arena, client, command, arguments, variables);
    else
        print_toml(arena, command, arguments, variables);
    return EXIT_SUCCESS;
}
