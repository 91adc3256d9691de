#include "project/source.h"

#include "base/diff.h"
#include "base/hash.h"
#include "base/path.h"
#include "platform/guard.h"

enum {
    DIFF_BYTES = 6000,
    ANYONE_WRITES = 0222,
    SAVE_RETRIES = 3,
};

static const SourceObserver *installed_observer;

void source_observe(const SourceObserver *observer)
{
    installed_observer = observer;
}

bool source_permit_all(Call *call, const FileChanges *changes)
{
    return !installed_observer || installed_observer->permit(call, changes);
}

bool source_permit(Call *call, const char *path)
{
    return source_permit_all(call, &(FileChanges){.paths = string_list_of(&path, 1)});
}

const char *source_announce_all(Call *call, const FileChanges *changes)
{
    return installed_observer ? installed_observer->announce(call, changes) : NULL;
}

bool source_read(Call *call, const char *path, Source *source)
{
    *source = (Source){.path = path, .exists = true};
    int error = file_read(call->arena, project_file(call, path), &source->content);
    if (error == UV_EFBIG)
        return call_fail(call, ERR_LIMIT_EXCEEDED, "%s is larger than %d MiB; split it up", path,
                         FILE_MAX_BYTES >> 20);
    return !error || call_fail(call, error == UV_ENOENT ? ERR_FILE_NOT_FOUND : ERR_IO_ERROR,
                               "cannot read %s: %s; check the path and its permissions", path,
                               uv_strerror(error));
}

static bool fail_existing(Call *call, const char *path)
{
    return call_fail(call, ERR_FILE_EXISTS,
                     "%s exists already; choose another path, or pass overwrite:true", path);
}

bool source_claim(Call *call, const char *path, bool overwrite, Source *source)
{
    *source = (Source){.path = path, .content = span_of("")};
    if (!file_exists(project_file(call, path)))
        return true;
    return overwrite ? source_read(call, path, source) : fail_existing(call, path);
}

const char *source_hash(Call *call, Source *source)
{
    if (!source->hash && source->exists)
        source->hash = hash_sha256(call->arena, source->content);
    return source->hash;
}

bool source_expect(Call *call, Source *source, const char *hash)
{
    if (!hash || text_equal(hash, source_hash(call, source)))
        return true;
    if (!source->exists)
        return call_fail(call, ERR_HASH_MISMATCH, "%s does not exist; leave out expectedHash",
                         source->path);
    return call_fail(call, ERR_HASH_MISMATCH,
                     "%s has changed and its hash is now %s; read it again before editing",
                     source->path, source->hash);
}

static bool fail_writing(Call *call, const char *path, int error)
{
    return call_fail(call, ERR_IO_ERROR,
                     "cannot write %s: %s; it is unchanged, so fix that and call again", path,
                     uv_strerror(error));
}

static bool publish(Call *call, const Source *source, const char *temporary, Span content,
                    int retries)
{
    const char *file = project_file(call, source->path);
    FileStatus status = file_status(file);
    if (source->exists && status.kind == FILE_REGULAR && !(status.mode & ANYONE_WRITES))
        return fail_writing(call, source->path, UV_EACCES);
    int error =
        file_write_durably(temporary, content, status.kind == FILE_REGULAR ? &status : NULL);
    if (error)
        return fail_writing(call, source->path, error);

    Span current;
    if (source->exists &&
        (file_read(call->arena, file, &current) != 0 || !span_equal(current, source->content)))
        return call_fail(
            call, ERR_HASH_MISMATCH,
            "another program changed %s during the edit, which was not saved; call again",
            source->path);
    if (!call_continue(call, "saving"))
        return false;
    error = system_publish_file(temporary, file, source->exists);
    /* The reaper of a server that was killed has taken the temporary file for that server's. */
    if (error == UV_ENOENT && retries)
        return publish(call, source, temporary, content, retries - 1);
    if (error == UV_EEXIST)
        return fail_existing(call, source->path);
    return !error || fail_writing(call, source->path, error);
}

static const char *existing_ancestor(Arena *arena, const char *folder)
{
    while (file_status(folder).kind == FILE_MISSING)
        folder = path_parent(arena, folder);
    return folder;
}

bool source_replace_permitted(Call *call, const Source *source, Span content)
{
    const char *folder = path_parent(call->arena, project_file(call, source->path));
    const char *ancestor = existing_ancestor(call->arena, folder);
    int error = folder_make(folder);
    /* Writers hold the project's lock, so one name will do, and each save clears the last's. */
    const char *temporary = path_join(call->arena, folder, ".godot-mcp-saving");
    file_remove(temporary);
    guard_adopt_path(temporary);
    bool saved = error ? fail_writing(call, source->path, error)
                       : publish(call, source, temporary, content, SAVE_RETRIES);
    if (!saved) {
        file_remove(temporary);
        for (; !text_equal(folder, ancestor); folder = path_parent(call->arena, folder))
            folder_remove_if_empty(folder);
    }
    guard_release_path(temporary);
    return saved;
}

static bool replace(Call *call, const Source *source, Span content, StringList *warnings)
{
    const char *path = source->path;
    FileChanges changes = {.paths = string_list_of(&path, 1)};
    if (!source_permit_all(call, &changes) || !source_replace_permitted(call, source, content))
        return false;
    const char *warning = source_announce_all(call, &changes);
    if (warning)
        VEC_PUSH(call->arena, warnings, warning);
    return true;
}

bool source_replace(Call *call, const Source *source, Span content)
{
    return replace(call, source, content, &(StringList){0});
}

const char *source_diff(Call *call, const char *path, Span before, Span after)
{
    return diff_unified(call->arena, path + strlen("res://"), before, after, DIFF_BYTES);
}

bool source_save(Call *call, Source *source, Span content, const char *diff, const Write *options,
                 Written *written)
{
    if (!source_expect(call, source, options->expected_hash))
        return false;
    written->changed = !source->exists || !span_equal(source->content, content);
    written->saved = !options->dry_run;
    written->source_hash = source_hash(call, source);
    written->new_hash = written->changed ? hash_sha256(call->arena, content) : source->hash;
    written->diff = diff ? diff : source_diff(call, source->path, source->content, content);
    if (!written->changed)
        return true;
    if (!options->dry_run)
        return replace(call, source, content, &written->warnings);
    if (!source_permit(call, source->path))
        VEC_PUSH(call->arena, &written->warnings,
                 text_format(call->arena, "Saving would be refused: %s", call_recover(call)));
    return true;
}
