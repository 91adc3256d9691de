#include <stdlib.h>

#include "cli/commands.h"
#include "engine/editor.h"
#include "engine/loop.h"
#include "generated/version.h"
#include "mcp/server.h"
#include "platform/guard.h"
#include "platform/system.h"

static const char help[] =
    "godot-mcp lets an AI agent build and run Godot 4 games.\n"
    "\n"
    "Usage:\n"
    "  godot-mcp                        Serve MCP on stdin and stdout\n"
    "  godot-mcp call TOOL [JSON|@FILE] Make one call and print its result; @- reads stdin\n"
    "  godot-mcp schema [TOOL] [--format json|markdown]\n"
    "                                   Print the tools' contract\n"
    "  godot-mcp playtest FILE... [--junit OUT] [--images FOLDER]\n"
    "                                   Run scenario files, and keep the images of failures\n"
    "  godot-mcp doctor                 Show what was found and what is missing\n"
    "  godot-mcp config CLIENT          Print the registration for an MCP client\n"
    "  godot-mcp --help | --version\n"
    "\n"
    "Environment:\n"
    "  GODOT_PATH                 The Godot executable, or its folder\n"
    "  GODOT_READ_ONLY            true: write nothing and run no project code\n"
    "  GODOT_ALLOWED_ROOTS        The folders that projects must be in, separated as in PATH\n"
    "  GODOT_TOOLSETS             The toolsets to offer, separated by commas, or core\n"
    "  GODOT_WORKER_IDLE_SECONDS  How long an idle engine stays warm (300)\n"
    "  DEBUG                      true: log to stderr\n";

static const struct {
    const char *name;
    int (*run)(Arena *arena, const Policy *policy, const StringList *words);
} commands[] = {
    {"call", command_call},     {"schema", command_schema}, {"playtest", command_playtest},
    {"doctor", command_doctor}, {"config", command_config},
};

int usage_error(const char *problem)
{
    fprintf(stderr, "godot-mcp: %s\n", problem);
    return EXIT_USAGE;
}

static int run(Arena *arena, Policy *policy, StringList words)
{
    if (string_list_has(&words, "--help") || string_list_has(&words, "-h"))
        return fputs(help, stdout) < 0;
    if (string_list_has(&words, "--version"))
        return puts("godot-mcp " GODOT_MCP_VERSION) < 0;
    const char *problem = policy_load(arena, policy);
    if (problem)
        return usage_error(problem);
    if (!words.count) {
        server_run(policy);
        return EXIT_SUCCESS;
    }
    StringList rest = string_list_of(words.items + 1, words.count - 1);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (text_equal(words.items[0], commands[i].name))
            return commands[i].run(arena, policy, &rest);
    }
    return usage_error(text_format(arena, "there is no command '%s'; see --help", words.items[0]));
}

int main(int count, char **words)
{
    system_prepare_streams();
    if (count == 2 && text_equal(words[1], GUARD_ARGUMENT))
        return guard_main();
    system_prepare_process();
    editor_observe_writes();
    /* Static, because a call that will not be cancelled may still be using them at exit. */
    static Arena arena;
    static Policy policy;
    int code = run(&arena, &policy, string_list_of((const char **)words + 1, (size_t)count - 1));
    loop_end();
    guard_finish();
    return code;
}
