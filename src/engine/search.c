#include "engine/search.h"

#include <stdlib.h>

#include "base/environment.h"
#include "base/files.h"
#include "base/path.h"
#include "platform/system.h"

enum {
    /* Enough for winget's package folder, the folder unzipped in it, and the program. */
    MOST_LEVELS = 2,
};

/* godot, godot4, Godot_v4.6-stable_linux.x86_64, Godot.app and the like; never godot-mcp. */
static bool is_named_like_godot(Arena *arena, const char *name)
{
    static const char *const starts[] = {"godot.",     "godot4",       "godot_4",
                                         "godot-4",    "godot_v",      "godot_mono",
                                         "godot-mono", "godotengine.", "org.godotengine.godot"};
    const char *lower = text_lower(arena, name);
    bool named = text_equal(lower, "godot");
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        named = named || text_starts_with(lower, starts[i]);
    return named && !strstr(lower, "template") &&
           !path_has_extension(lower, "zip tpz gz xz dmg pck");
}

/* Plain names first, then the highest version. A _console.exe comes after its own program. */
static int compare_names(const void *a, const void *b)
{
    const char *left = *(const char *const *)a, *right = *(const char *const *)b;
    while (*left && *left == *right && !is_digit(*left)) {
        left++;
        right++;
    }
    if (!is_digit(*left) || !is_digit(*right))
        return strcmp(left, right);
    char *left_rest, *right_rest;
    unsigned long left_number = strtoul(left, &left_rest, 10);
    unsigned long right_number = strtoul(right, &right_rest, 10);
    if (left_number != right_number)
        return left_number > right_number ? -1 : 1;
    /* 4.6.3 is newer than 4.6. */
    if ((*left_rest == '.') != (*right_rest == '.') && *left_rest && *right_rest &&
        (is_digit(left_rest[1]) || is_digit(right_rest[1])))
        return *left_rest == '.' ? -1 : 1;
    return compare_names(&left_rest, &right_rest);
}

static void search_folder(Arena *arena, const char *folder, int levels, StringList *found)
{
    if (path_has_extension(folder, "app"))
        folder = path_join(arena, folder, "Contents/MacOS");
    StringList names, likely = {0};
    folder_list(arena, folder, &names);
    VEC_EACH (name, &names) {
        if (is_named_like_godot(arena, *name))
            VEC_PUSH(arena, &likely, *name);
    }
    VEC_SORT(&likely, compare_names);
    VEC_EACH (name, &likely) {
        const char *path = path_join(arena, folder, *name);
        if (system_is_program(path))
            VEC_PUSH(arena, found, path);
        else if (levels)
            search_folder(arena, path, levels - 1, found);
    }
}

const char *search_program(Arena *arena, const char *name)
{
    const char *variable = environment_get(arena, "PATH");
    StringList folders = string_split(arena, variable ? variable : "", system_list_separator);
    const char *suffix = text_ends_with(name, system_program_suffix) ? "" : system_program_suffix;
    VEC_EACH (entry, &folders) {
        const char *folder = system_normalise_path(arena, *entry);
        const char *path = text_format(arena, "%s/%s%s", folder, name, suffix);
        if (path_is_absolute(folder) && system_is_program(path))
            return path;
    }
    return NULL;
}

StringList search_given(Arena *arena, const char *given)
{
    StringList found = {0};
    const char *path = system_normalise_path(arena, given);
    const char *on_path = strchr(path, '/') ? NULL : search_program(arena, path);
    const char *folder = file_real_path(arena, path_parent(arena, path));
    /* The last segment stays unresolved: snaps and other launchers go by the name they run under.
     */
    if (on_path || !folder)
        path = on_path ? on_path : path;
    else
        path = path_join(arena, folder, path_name(path));
    if (file_status(path).kind == FILE_FOLDER)
        search_folder(arena, path, MOST_LEVELS, &found);
    else if (file_exists(path))
        VEC_PUSH(arena, &found, path);
    return found;
}

StringList search_usual_places(Arena *arena)
{
    static const char *const names[] = {"godot", "godot4", "godot-mono", "org.godotengine.Godot"};
    StringList found = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = search_program(arena, names[i]);
        if (path)
            VEC_PUSH(arena, &found, path);
    }
    for (const char *const *place = system_godot_folders; *place; place++) {
        const char *folder = environment_expand(arena, *place);
        if (folder)
            search_folder(arena, system_normalise_path(arena, folder), MOST_LEVELS, &found);
    }
    return found;
}
