/* What is installed: the engine, and projects. */
#include "base/path.h"
#include "engine/godot.h"
#include "generated/handlers.h"
#include "project/project.h"
#include "tools/page.h"

bool tool_get_godot_version(Call *call, const GetGodotVersionArgs *args,
                            GetGodotVersionResult *result)
{
    (void)args;
    Godot godot;
    if (!godot_find(call, &godot))
        return false;
    call->text = result->version = godot.version;
    result->path = godot.path;
    return true;
}

typedef struct {
    Call *call;
    bool recursive;
    Page page;
    FoundProjectList *found;
    Json *as_text;
} ProjectSearch;

static void add_project(ProjectSearch *search, const char *folder)
{
    Arena *arena = search->call->arena;
    const char *real = file_real_path(arena, folder);
    FoundProject project = {text_copy(arena, folder), path_name(real ? real : "")};
    const Json *json = found_project_encode(arena, &project);
    if (page_reaches(&search->page) && page_takes(&search->page, json_size(json))) {
        VEC_PUSH(arena, search->found, project);
        json_push(arena, search->as_text, json);
    }
}

static bool search_folder(ProjectSearch *search, const char *folder, int depth)
{
    CLEANUP(arena_free) Arena scratch = {0};
    bool is_project = file_exists(path_join(&scratch, folder, "project.godot"));
    if (is_project)
        add_project(search, folder);
    if (depth && (is_project || !search->recursive || depth == INDEX_MAX_DEPTH))
        return true;
    StringList names;
    folder_list(&scratch, folder, &names);
    VEC_EACH (name, &names) {
        const char *child = path_join(&scratch, folder, *name);
        if (search->page.truncated || (search->recursive && **name == '.') ||
            file_link_status(child).kind != FILE_FOLDER)
            continue;
        if (!call_continue(search->call, "searching; give a narrower directory") ||
            !search_folder(search, child, depth + 1))
            return false;
    }
    return true;
}

bool tool_list_projects(Call *call, const ListProjectsArgs *args, ListProjectsResult *result)
{
    const char *folder = system_normalise_path(call->arena, args->directory);
    if (file_status(folder).kind != FILE_FOLDER)
        return call_fail(call, ERR_FILE_NOT_FOUND,
                         "'%s' is not a folder; give an absolute path to one", folder);
    ProjectSearch search = {call, args->recursive, page_start(args->offset, INT64_MAX),
                            &result->projects, json_array(call->arena)};
    if (!search_folder(&search, folder, 0))
        return false;
    result->truncated = result->has_next_offset = search.page.truncated;
    result->next_offset = page_next_offset(&search.page);
    /* A bare array could not say that there is more. */
    if (!result->truncated)
        call->text = json_serialise(call->arena, search.as_text);
    return true;
}
