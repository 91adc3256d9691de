#include "live/survey.h"

#include "base/path.h"
#include "project/project.h"

/* GDScript's spelling, and then C#'s. Each list ends with NULL. */
static const char *const rewritten[] = {
    "randomize",  "RandomNumberGenerator", "is_on_screen",      "Engine.get_frames_",
    "mouse_mode", "OS.get_cmdline_args",   "load_threaded_get", NULL};
/* A headless engine never fires these, or forgets what it is given. */
static const char *const drawing[] = {"VisibleOnScreen",
                                      "frame_post_draw",
                                      "frame_pre_draw",
                                      "rendering_device",
                                      "get_instance_transform",
                                      "clipboard_get",
                                      "FramePostDraw",
                                      "FramePreDraw",
                                      "RenderingDevice",
                                      "GetInstanceTransform",
                                      "ClipboardGet",
                                      "MouseModeEnum",
                                      NULL};
static const char *const notifiers[] = {"VisibleOnScreen", NULL};
static const char *const images[] = {"get_image", "GetImage", NULL};
static const char *const viewports[] = {"get_texture", "GetTexture", "ViewportTexture", NULL};
static const char *const pointer[] = {"_mouse_position", "MousePosition", NULL};

static const char *first_mention(Span text, const char *const *words)
{
    while (*words && !span_find(text, *words))
        words++;
    return *words;
}

static StringList list_files(Call *call, const char *extensions)
{
    INDEX_SCOPE(index, call);
    StringList paths = {0};
    VEC_EACH (file, index_files(index)) {
        if (path_has_extension((*file)->path, extensions))
            VEC_PUSH(call->arena, &paths, text_copy(call->arena, (*file)->path));
    }
    return paths;
}

StringList survey_scripts(Call *call)
{
    return list_files(call, "gd");
}

static void survey_file(Call *call, const char *path, Survey *survey)
{
    CLEANUP(arena_free) Arena scratch = {0};
    Span text;
    if (file_read(&scratch, project_file(call, path), &text) != 0)
        return;
    bool has_code = path_has_extension(path, "gd cs") || span_find(text, "script/source");
    if (has_code && !path_has_extension(path, "cs") && first_mention(text, rewritten))
        VEC_PUSH(call->arena, &survey->rewritten_scripts, path);
    const char *read =
        has_code && first_mention(text, viewports) ? first_mention(text, images) : NULL;
    const char *need = read ? read : first_mention(text, has_code ? drawing : notifiers);
    survey->reads_pixels = survey->reads_pixels || read;
    survey->reads_pointer = survey->reads_pointer || (has_code && first_mention(text, pointer));
    if (need && !survey->drawing_need)
        survey->drawing_need = text_format(call->arena, "%s uses %s", path, need);
    if (span_starts_with(text, "RSCC") && !survey->drawing_need)
        survey->drawing_need =
            text_format(call->arena, "%s is compressed and may hold visibility notifiers", path);
}

Survey survey_project(Call *call)
{
    Survey survey = {0};
    StringList paths = list_files(call, "gd cs tscn scn");
    VEC_EACH (path, &paths)
        survey_file(call, *path, &survey);
    return survey;
}
