#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>

#include "base/environment.h"
#include "base/files.h"
#include "base/path.h"
#include "platform/posix/family.h"
#include "platform/system.h"

ProcessTable process_table(Arena *arena)
{
    ProcessTable table = {0};
    StringList names;
    folder_list(arena, "/proc", &names);
    VEC_EACH (name, &names) {
        if (!is_digit(**name))
            continue;
        uv_file file = descriptor_open(text_format(arena, "/proc/%s/stat", *name), O_RDONLY, 0);
        if (file < 0)
            continue;
        char line[256] = "";
        descriptor_read(file, line, sizeof line - 1, -1);
        descriptor_close(file);
        /* "pid (name) state parent", where the name can hold anything. */
        const char *name_end = strrchr(line, ')');
        if (name_end && strlen(name_end) > 4) {
            Parentage entry = {(pid_t)strtol(*name, NULL, 10),
                               (pid_t)strtol(name_end + 4, NULL, 10)};
            VEC_PUSH(arena, &table, entry);
        }
    }
    return table;
}

/* The allocator keeps some freed memory: a large edit spends a fifth of its time getting it back.
 */
void system_prepare_process(void)
{
#ifdef M_TRIM_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}

const char *const system_display_variables[] = {"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY",
                                                "XDG_RUNTIME_DIR", NULL};

const char *system_display_problem(void)
{
    CLEANUP(arena_free) Arena scratch = {0};
    if (environment_get(&scratch, "DISPLAY") || environment_get(&scratch, "WAYLAND_DISPLAY"))
        return NULL;
    return "have the MCP client forward DISPLAY, WAYLAND_DISPLAY, XAUTHORITY and XDG_RUNTIME_DIR";
}

const char *const system_godot_folders[] = {
    "/usr/bin",
    "/usr/local/bin",
    "/snap/bin",
    "$HOME/.local/bin",
    "$HOME/bin",
    "/home/linuxbrew/.linuxbrew/bin",
    "$HOME/.local/share/flatpak/exports/bin",
    "/var/lib/flatpak/exports/bin",
    "$HOME/.local/share/Steam/steamapps/common/Godot Engine",
    "$HOME/.steam/steam/steamapps/common/Godot Engine",
    "/opt",
    "$HOME/Applications",
    "$HOME/.cache/debian-godot", /* scripts/get-godot */
    "$HOME/Downloads",
    NULL,
};

const char system_data_variable[] = "XDG_DATA_HOME";
const char system_data_subfolder[] = "";

const char *system_godot_data_folder(Arena *arena)
{
    const char *data = environment_get(arena, "XDG_DATA_HOME");
    return data ? path_join(arena, data, "godot")
                : environment_expand(arena, "$HOME/.local/share/godot");
}

const char system_cache_variable[] = "XDG_CACHE_HOME";

const char *system_cache_folder(Arena *arena)
{
    const char *cache = environment_get(arena, "XDG_CACHE_HOME");
    return cache ? cache : environment_expand(arena, "$HOME/.cache");
}
