#include "project/paths.h"

#include "base/path.h"
#include "base/suggest.h"
#include "format/uid.h"

const char *project_follow(Call *call, const char *path, const char *uid)
{
    if (uid_parse(uid ? uid : path) == UID_NONE)
        return path;
    INDEX_SCOPE(index, call);
    const IndexedFile *file = index_follow(index, (FileReference){path, uid});
    return file ? text_copy(call->arena, file->path) : path;
}

const char *project_uid_of(Call *call, const char *path)
{
    INDEX_SCOPE(index, call);
    IndexedFile *file = index_find(index, path);
    return file ? uid_format(call->arena, index_uid(index, file)) : NULL;
}

static const char *suggest_file(Call *call, const char *path, const char *extensions)
{
    INDEX_SCOPE(index, call);
    StringList candidates = {0};
    VEC_EACH (file, index_files(index)) {
        const char *candidate = (*file)->path;
        if (extensions ? path_has_extension(candidate, extensions)
                       : !path_has_extension(candidate, "import uid"))
            VEC_PUSH(call->arena, &candidates, candidate);
    }
    return suggest(call->arena, path, &candidates, "list_project_files shows what there is");
}

static bool to_disk_path(Call *call, const char *given, const char **path)
{
    const char *relative = text_replace(call->arena, given, "\\", "/");
    if (text_starts_with(relative, "uid://")) {
        relative = project_follow(call, NULL, given);
        if (!relative)
            return call_fail(call, ERR_FILE_NOT_FOUND,
                             "no file in the project has the UID %s; give its res:// path", given);
    }
    bool absolute = path_is_absolute(relative);
    if (text_starts_with(relative, "res://"))
        relative += strlen("res://");
    if (path_climbs(relative) || (!absolute && strchr(relative, ':')))
        return call_fail(call, ERR_INVALID_PATH,
                         "'%s' has a '..' or a ':'; give a path inside the project, such as "
                         "res://folder/file",
                         given);
    *path = absolute
                ? relative
                : path_join(call->arena, call->project->root, path_simplify(call->arena, relative));
    return true;
}

static bool resolve(Call *call, const char *given, PathKind kind, const char *extensions,
                    const char **path)
{
    const char *disk_path;
    if (!to_disk_path(call, given, &disk_path))
        return false;
    const char *real = file_future_path(call->arena, disk_path);
    const char *inside = real ? system_path_inside(call->project->root, real) : NULL;
    if (!project_admit_names(call, given, inside ? real : disk_path))
        return false;
    if (!inside)
        return call_fail(call, ERR_INVALID_PATH,
                         "'%s' leads outside the project%s; give a path inside %s", given,
                         text_equal(real, disk_path) ? "" : " through a link", call->project->root);
    *path = path_join(call->arena, "res://", inside);
    if (extensions && !path_has_extension(*path, extensions))
        return call_fail(call, ERR_INVALID_PATH, "'%s' is the wrong kind of file; give a .%s",
                         given, text_replace(call->arena, extensions, " ", " or ."));

    FileKind found = file_status(real).kind;
    bool either = kind == PATH_KIND_ENTRY || kind == PATH_KIND_PLACE;
    if (found == (kind == PATH_KIND_FOLDER ? FILE_FOLDER : FILE_REGULAR) ||
        (either && found == FILE_FOLDER))
        return true;
    if (found != FILE_MISSING)
        return call_fail(call, ERR_INVALID_PATH, "%s is not a %s; give one", *path,
                         kind == PATH_KIND_FOLDER ? "folder" : "file");
    return kind == PATH_KIND_OUTPUT || kind == PATH_KIND_PLACE ||
           call_fail(call, ERR_FILE_NOT_FOUND, "%s does not exist; %s", *path,
                     suggest_file(call, *path, extensions));
}

static const char *locate_destination(Call *call, const char *given)
{
    const char *path = system_normalise_path(call->arena, given);
    if (text_starts_with(path, "res://"))
        path = project_file(call, path);
    else if (!path_is_absolute(path))
        path = path_join(call->arena, call->project->root, path);
    const char *real = file_future_path(call->arena, path);
    if (real && !text_ends_with(path, "/"))
        return project_admit_names(call, given, real) ? real : NULL;
    call_set_error(call, ERR_INVALID_PATH, "'%s' %s; give the path of the file to make", given,
                   real ? "names a folder" : "leads nowhere");
    return NULL;
}

const char *project_resolve(Call *call, const char *given, PathKind kind, const char *extensions)
{
    if (kind == PATH_KIND_DESTINATION)
        return locate_destination(call, given);
    const char *path;
    return resolve(call, given, kind, extensions, &path) ? path : NULL;
}
