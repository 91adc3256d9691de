/* What a project holds, from its files alone. */
#include "base/map.h"
#include "base/path.h"
#include "engine/godot.h"
#include "generated/handlers.h"
#include "project/classes.h"
#include "project/settings.h"
#include "tools/page.h"

#define SCRIPT_EXTENSIONS "gd gdscript cs"

enum {
    MOST_REFERENCES = 200,
};

bool tool_get_project_info(Call *call, const GetProjectInfoArgs *args, GetProjectInfoResult *result)
{
    Settings settings;
    Godot godot;
    if (!settings_read(call, &settings) || !godot_find(call, &godot))
        return false;
    const char *name = settings_get_string(&settings, "application", "config/name");
    result->name = name && *name ? name : path_name(args->project_path);
    result->path = args->project_path;
    result->godot_version = godot.version;

    INDEX_SCOPE(index, call);
    FileCounts *counts = &result->structure;
    VEC_EACH (file, index_files(index)) {
        const char *path = (*file)->path;
        if (path_has_extension(path, "tscn"))
            counts->scenes++;
        else if (path_has_extension(path, SCRIPT_EXTENSIONS))
            counts->scripts++;
        else if (path_has_extension(path, "png jpg jpeg webp svg ttf wav mp3 ogg"))
            counts->assets++;
        else
            counts->other++;
    }
    return true;
}

static StringList *list_for(FileList *files, const char *path, FileType wanted)
{
    bool any = wanted == FILE_TYPE_ALL;
    if ((any || wanted == FILE_TYPE_SCENE) && path_has_extension(path, "tscn scn"))
        return &files->scenes;
    if ((any || wanted == FILE_TYPE_SCRIPT) && path_has_extension(path, SCRIPT_EXTENSIONS))
        return &files->scripts;
    if ((any || wanted == FILE_TYPE_RESOURCE) &&
        path_has_extension(path, "tres res gdshader shader gdshaderinc"))
        return &files->resources;
    return NULL;
}

static FileList list_files(Call *call, FileType type, const char *pattern, Page page)
{
    FileList files = {0};
    INDEX_SCOPE(index, call);
    VEC_EACH (file, index_files(index)) {
        const char *path = (*file)->path + strlen("res://");
        StringList *list = (*file)->linked ? NULL : list_for(&files, path, type);
        if (list && (!pattern || path_matches_glob(path, pattern)) && page_reaches(&page) &&
            page_takes(&page, strlen(path) + 2))
            VEC_PUSH(call->arena, list, text_copy(call->arena, path));
        if (page.truncated)
            break;
    }
    files.total = page.taken;
    files.truncated = page.truncated || index_is_truncated(index);
    files.has_next_offset = page.truncated;
    files.next_offset = page_next_offset(&page);
    return files;
}

bool tool_list_project_files(Call *call, const ListProjectFilesArgs *args, FileList *result)
{
    const char *pattern = args->pattern;
    if (pattern && text_starts_with(pattern, "res://"))
        pattern += strlen("res://");
    *result = list_files(call, args->type, pattern ? path_simplify(call->arena, pattern) : NULL,
                         page_start(args->offset, args->limit));
    return true;
}

static StoredSettingList stored_settings(const Settings *settings, const char *section,
                                         int64_t limit, bool *truncated)
{
    Arena *arena = settings->document->arena;
    SettingEntries entries = settings_list(settings, section);
    *truncated |= entries.count > (size_t)limit;
    entries.count = MIN_OF(entries.count, (size_t)limit);
    StoredSettingList list = {0};
    VEC_EACH (entry, &entries)
        VEC_PUSH(
            arena, &list,
            (StoredSetting){span_copy(arena, (*entry)->key), span_copy(arena, (*entry)->value)});
    return list;
}

static CustomClassList custom_classes(Call *call, int64_t limit, bool *truncated)
{
    Arena *arena = call->arena;
    INDEX_SCOPE(index, call);
    ProjectClasses classes = project_classes(arena, index);
    *truncated |= classes.count > (size_t)limit;
    classes.count = MIN_OF(classes.count, (size_t)limit);
    CustomClassList list = {0};
    VEC_EACH (class, &classes) {
        bool extends = class->header->base_class || class->header->base_path;
        VEC_PUSH(arena, &list,
                 (CustomClass){text_copy(arena, class->name),
                               extends ? text_copy(arena, class->base) : NULL,
                               text_copy(arena, class->path)});
    }
    return list;
}

static FileDependencies dependencies_of(Call *call, const char *relative_path)
{
    FileDependencies result = {.path = path_join(call->arena, "res://", relative_path),
                               .incomplete = true};
    INDEX_SCOPE(index, call);
    IndexedFile *file = index_find(index, result.path);
    if (!file)
        return result;
    const FileReferences *references = index_references(index, file);
    Map seen = {0};
    VEC_EACH (reference, &references->list) {
        const char *spellings[] = {reference->uid, reference->path};
        for (size_t i = 0; i < COUNT_OF(spellings); i++) {
            if (spellings[i] && map_add(call->arena, &seen, spellings[i]))
                VEC_PUSH(call->arena, &result.references, text_copy(call->arena, spellings[i]));
        }
    }
    result.incomplete = !references->complete || result.references.count > MOST_REFERENCES;
    result.references.count = MIN_OF(result.references.count, (size_t)MOST_REFERENCES);
    return result;
}

bool tool_get_project_overview(Call *call, const GetProjectOverviewArgs *args,
                               GetProjectOverviewResult *result)
{
    static const char *const limitations[] = {
        "Settings are the stored text, without defaults, feature overrides or override.cfg.",
        "Classes are those that GDScript files declare with class_name.",
        "Dependencies are those saved in text scenes and resources, not what scripts load.",
    };
    Settings settings;
    if (!settings_read(call, &settings))
        return false;
    Span main_scene = settings_get(&settings, "application", "run/main_scene");
    result->project_path = args->project_path;
    result->main_scene = main_scene.data ? span_copy(call->arena, main_scene) : NULL;
    result->autoloads = stored_settings(&settings, "autoload", args->limit, &result->truncated);
    result->input_actions = stored_settings(&settings, "input", args->limit, &result->truncated);
    result->enabled_addons =
        stored_settings(&settings, "editor_plugins", args->limit, &result->truncated);
    result->custom_classes = custom_classes(call, args->limit, &result->truncated);

    /* The other lists need room too, and a page that is cut afterwards would have a wrong offset.
     */
    Page page = page_start(0, args->limit);
    page.bytes_left /= 5;
    result->files = list_files(call, FILE_TYPE_ALL, NULL, page);
    result->truncated |= result->files.truncated;
    VEC_EACH (path, &result->files.scenes)
        VEC_PUSH(call->arena, &result->dependencies, dependencies_of(call, *path));
    VEC_EACH (path, &result->files.resources)
        VEC_PUSH(call->arena, &result->dependencies, dependencies_of(call, *path));
    result->limitations = string_list_of(limitations, COUNT_OF(limitations));
    return true;
}
