#include <libproc.h>

#include "base/environment.h"
#include "platform/posix/family.h"
#include "platform/system.h"

ProcessTable process_table(Arena *arena)
{
    /* With room for processes that start between the two calls. */
    size_t room = (size_t)MAX_OF(proc_listallpids(NULL, 0), 0) + 64;
    pid_t *pids = ARENA_ARRAY(arena, pid_t, room);
    int count = proc_listallpids(pids, (int)(room * sizeof *pids));

    ProcessTable table = {0};
    for (int i = 0; i < count; i++) {
        struct proc_bsdshortinfo info;
        if (proc_pidinfo(pids[i], PROC_PIDT_SHORTBSDINFO, 0, &info, sizeof info) > 0)
            VEC_PUSH(arena, &table, (Parentage){pids[i], (pid_t)info.pbsi_ppid});
    }
    return table;
}

void system_prepare_process(void)
{
}

const char *const system_display_variables[] = {NULL};

const char *system_display_problem(void)
{
    return NULL;
}

const char *const system_godot_folders[] = {
    "/Applications",
    "$HOME/Applications",
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "$HOME/Library/Application Support/Steam/steamapps/common/Godot Engine",
    "$HOME/Downloads",
    NULL,
};

const char system_data_variable[] = "HOME";
const char system_data_subfolder[] = "Library/Application Support";

const char *system_godot_data_folder(Arena *arena)
{
    return environment_expand(arena, "$HOME/Library/Application Support/Godot");
}

const char system_cache_variable[] = "HOME";

const char *system_cache_folder(Arena *arena)
{
    return environment_expand(arena, "$HOME/Library/Caches");
}
