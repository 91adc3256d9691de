#include <inttypes.h>

#include "base/path.h"
#include "engine/godot.h"
#include "format/literal.h"
#include "generated/handlers.h"
#include "project/source.h"

/* What the project manager would write, less its icon. */
static Span settings_text(Call *call, const CreateProjectArgs *args, const Godot *godot)
{
    static const char *const features[] = {"Forward Plus", "Mobile", "GL Compatibility"};
    const char *name = args->name ? args->name : path_name(call->project->root);
    Buffer out = {.arena = call->arena};
    buffer_format(&out,
                  "config_version=5\n\n[application]\n\nconfig/name=%s\n"
                  "config/features=PackedStringArray(\"%d.%d\", \"%s\")\n",
                  literal_quote(call->arena, name), godot->version_number / GODOT_VERSION(1, 0, 0),
                  godot->version_number % GODOT_VERSION(1, 0, 0) / GODOT_VERSION(0, 1, 0),
                  features[args->renderer]);
    if (args->has_width || args->has_height)
        buffer_add_text(&out, "\n[display]\n\n");
    if (args->has_width)
        buffer_format(&out, "window/size/viewport_width=%" PRId64 "\n", args->width);
    if (args->has_height)
        buffer_format(&out, "window/size/viewport_height=%" PRId64 "\n", args->height);

    const char *renderer = create_project_args_renderer_names[args->renderer];
    if (args->renderer != CREATE_PROJECT_ARGS_RENDERER_FORWARD_PLUS)
        buffer_format(&out, "\n[rendering]\n\nrenderer/rendering_method=\"%s\"\n", renderer);
    if (args->renderer == CREATE_PROJECT_ARGS_RENDERER_GL_COMPATIBILITY)
        buffer_format(&out, "renderer/rendering_method.mobile=\"%s\"\n", renderer);
    return buffer_span(&out);
}

bool tool_create_project(Call *call, const CreateProjectArgs *args, CreateProjectResult *result)
{
    const char *root = project_locate(call, args->project_path);
    Godot godot;
    if (!root || !godot_find(call, &godot))
        return false;
    FileKind kind = file_status(root).kind;
    if (kind != FILE_MISSING && kind != FILE_FOLDER)
        return call_fail(call, ERR_INVALID_PATH, "'%s' is a file; give a folder", root);

    project_adopt(call, root);
    CLEANUP(project_unlock) ProjectLock lock = {0};
    if (kind == FILE_FOLDER && !project_lock(call, &lock))
        return false;
    if (file_exists(project_file(call, PROJECT_SETTINGS)))
        return call_fail(call, ERR_FILE_EXISTS,
                         "'%s' is a project already; change it with set_project_setting, or give "
                         "another folder",
                         root);
    result->project_path = root;
    result->next_action = "create_scene, then set_main_scene";
    Source source;
    return source_claim(call, PROJECT_SETTINGS, false, &source) &&
           source_save(call, &source, settings_text(call, args, &godot), NULL, &args->write,
                       &result->written);
}
