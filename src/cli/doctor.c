#include <stdlib.h>

#include "base/files.h"
#include "base/path.h"
#include "cli/commands.h"
#include "engine/display.h"
#include "engine/worker.h"
#include "generated/messages.h"
#include "generated/version.h"
#include "platform/system.h"

static void show(const char *topic, bool fine, const char *finding)
{
    printf("%-8s %-10s %s\n", fine ? "ok" : "missing", topic, finding);
}

/* Templates are kept under the version up to its status: 4.6.3.stable, or 4.6.3.stable.mono. */
static void check_templates(Arena *arena, const Godot *godot)
{
    const char *data = system_godot_data_folder(arena);
    const char *folder = data ? path_join(arena, data, "export_templates") : "";
    StringList versions;
    folder_list(arena, folder, &versions);
    VEC_EACH (version, &versions) {
        if (text_starts_with(godot->version, text_format(arena, "%s.", *version))) {
            show("templates", true, path_join(arena, folder, *version));
            return;
        }
    }
    show("templates", false,
         "only exports need them; the editor installs them under Editor > Manage Export Templates");
}

static bool check_engine(Call *call)
{
    Godot godot;
    if (!godot_find(call, &godot)) {
        show("engine", false, call->error);
        return false;
    }
    show("engine", true, godot.path);
    show("version", true, godot.version);
    Channel *worker = worker_without_project(call);
    ForgetReply reply;
    bool answers = worker && ask_forget(call, worker, &(ForgetRequest){0}, &reply);
    show("channel", answers, answers ? "the engine answers requests" : call->error);
    check_templates(call->arena, &godot);
    return answers;
}

static bool check_policy(Call *call, const Policy *policy)
{
    size_t listed = 0;
    for (size_t i = 0; i < tool_count; i++)
        listed += policy_lists(policy, &tools[i]);
    const char *names = string_list_join(call->arena, &policy->toolsets, ", ");
    show("policy", true,
         text_format(call->arena, "%s; %zu of %zu tools, from toolsets: %s",
                     policy->read_only ? "read-only" : "read and write", listed, tool_count,
                     *names ? names : "all"));
    if (!policy->allowed_roots.count)
        show("roots", true, "projects may be anywhere");
    bool fine = true;
    VEC_EACH (root, &policy->allowed_roots) {
        bool exists = file_real_path(call->arena, system_normalise_path(call->arena, *root));
        show("roots", exists, *root);
        fine = fine && exists;
    }
    return fine;
}

int command_doctor(Arena *arena, const Policy *policy, const StringList *words)
{
    if (words->count)
        return usage_error("doctor takes no arguments");
    CLEANUP(call_end) Call call;
    call_begin(&call, arena);
    show("server", true, "godot-mcp " GODOT_MCP_VERSION);
    bool fine = check_engine(&call);
    const char *remedy = system_display_problem();
    if (!remedy)
        show("display", true, "windows can be opened");
    else if (display_is_available(arena))
        show("display", true, "there is none, so captures and playtests use a private Xvfb");
    else
        show("display", false,
             text_format(arena, "only headless runs will work; install Xvfb, or %s", remedy));
    return check_policy(&call, policy) && fine ? EXIT_SUCCESS : EXIT_FAILURE;
}
