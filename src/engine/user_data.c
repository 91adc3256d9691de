#include "engine/user_data.h"

#include "base/path.h"
#include "project/settings.h"

/* As OS::get_safe_dir_name does it. */
static const char *safe_name(Arena *arena, const char *name, bool allow_folders)
{
    name = text_replace(arena, span_copy(arena, span_trim(span_of(name))), "\\", "/");
    char *safe = text_copy(arena, allow_folders ? text_replace(arena, name, "..", "-") : name);
    for (char *c = safe; *c; c++) {
        if (strchr(":*?\"<>|", *c) || (*c == '/' && !allow_folders))
            *c = '-';
    }
    return text_equal(safe, ".") ? "dot" : text_equal(safe, "..") ? "twodots" : safe;
}

/* Where user:// is, from the folder that holds Godot's own data folder. */
static const char *relative_location(const Settings *settings, const char *godot_folder)
{
    Arena *arena = settings->document->arena;
    const char *name = settings_get_string(settings, "application", "config/name");
    name = safe_name(arena, name ? name : "", false);
    if (!*name)
        return path_join(arena, godot_folder, "app_userdata/[unnamed project]");
    if (!span_is(settings_get(settings, "application", "config/use_custom_user_dir"), "true"))
        return text_format(arena, "%s/app_userdata/%s", godot_folder, name);
    const char *custom =
        settings_get_string(settings, "application", "config/custom_user_dir_name");
    return custom && *custom ? safe_name(arena, custom, true) : name;
}

static bool copy_real_data(Call *call, const char *private_parent)
{
    Settings settings;
    const char *real = system_godot_data_folder(call->arena);
    if (!real || !settings_read(call, &settings))
        return !real;
    const char *location = relative_location(&settings, path_name(real));
    const char *from = path_join(call->arena, path_parent(call->arena, real), location);
    int error = file_status(from).kind == FILE_FOLDER
                    ? folder_copy(from, path_join(call->arena, private_parent, location))
                    : 0;
    return !error ||
           call_fail(call, ERR_IO_ERROR, "cannot copy %s: %s; make room, or leave userData out",
                     from, uv_strerror(error));
}

static const char *private_home(Arena *arena, const char *scratch_folder)
{
    return path_join(arena, scratch_folder, "user");
}

void user_data_share_shaders(Call *call, const char *scratch_folder)
{
    Arena *arena = call->arena;
    Settings settings;
    const char *real = system_godot_data_folder(arena);
    if (!real || !settings_read(call, &settings))
        return;
    const char *parent =
        path_join(arena, private_home(arena, scratch_folder), system_data_subfolder);
    const char *user = path_join(arena, parent, relative_location(&settings, path_name(real)));
    const char *shared = path_join(arena, call->project->root, ".godot/mcp-shader-cache");
    if (folder_make(shared) == 0 && folder_make(user) == 0)
        folder_link(shared, path_join(arena, user, "shader_cache"));
}

bool user_data_isolate(Call *call, const char *scratch_folder, bool copy, ProcessSpec *spec)
{
    const char *home = private_home(call->arena, scratch_folder);
    const char *parent = path_join(call->arena, home, system_data_subfolder);
    int error = folder_make(parent);
    if (error)
        return call_fail(call, ERR_IO_ERROR,
                         "cannot make %s: %s; point TMPDIR at a folder with room", parent,
                         uv_strerror(error));
    VEC_PUSH(call->arena, &spec->environment,
             text_format(call->arena, "%s=%s", system_data_variable, home));
    return !copy || copy_real_data(call, parent);
}
