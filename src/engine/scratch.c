#include "engine/scratch.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "platform/guard.h"
#include "platform/system.h"

static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t mutex;
static Arena arena;
static const char *root;
static unsigned folders_made;

static void initialise(void)
{
    uv_mutex_init(&mutex);
}

/* A Flatpak has a temporary folder of its own, but shares the user's home. */
static const char *choose_parent(const char *engine_path)
{
    const char *cache = system_cache_folder(&arena);
    if (cache && strstr(engine_path, "/flatpak/") && folder_make(cache) == 0)
        return cache;
    char folder[4096] = "";
    size_t size = sizeof folder;
    uv_os_tmpdir(folder, &size);
    return text_copy(&arena, folder);
}

static int make_root(const char *parent)
{
    const char *real = file_real_path(&arena, parent);
    if (!real)
        return UV_ENOENT;
    const char *path = text_format(&arena, "%s/godot-mcp-%.16s", real, random_token(&arena));
    uv_fs_t request;
    int error = uv_fs_mkdir(NULL, &request, path, 0700, NULL);
    uv_fs_req_cleanup(&request);
    if (!error) {
        guard_adopt_path(path);
        root = path;
    }
    return error;
}

/* Only what is missing: systems clear old files out of their temporary folders. */
static int unpack_scripts(Arena *scratch)
{
    int error = 0;
    for (const EmbeddedScript *script = embedded_scripts; script->path && !error; script++) {
        const char *path = path_join(scratch, root, script->path);
        if (file_status(path).size == strlen(script->source))
            continue;
        error = folder_make(path_parent(scratch, path));
        error = error ? error : file_write(path, span_of(script->source));
    }
    return error;
}

const char *scratch_new_folder(Call *call, const char *engine_path)
{
    uv_once(&once, initialise);
    LOCK_SCOPE(&mutex);
    bool has_root = root && file_status(root).kind == FILE_FOLDER;
    const char *parent = has_root ? root : choose_parent(engine_path);
    int error = has_root ? 0 : make_root(parent);
    error = error ? error : unpack_scripts(call->arena);
    const char *folder = error ? NULL : text_format(call->arena, "%s/%u", root, ++folders_made);
    error = error ? error : folder_make(folder);
    if (!error)
        return folder;
    call_set_error(call, ERR_IO_ERROR,
                   "cannot write temporary files in %s: %s; point TMPDIR at a folder with room",
                   parent, uv_strerror(error));
    return NULL;
}

const char *scratch_script(Arena *into, const char *path)
{
    LOCK_SCOPE(&mutex);
    return path_join(into, root, path);
}
