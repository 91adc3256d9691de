#include "base/files.h"

#include <sys/stat.h>

#include "base/path.h"

static int finish(uv_fs_t *request, int result)
{
    uv_fs_req_cleanup(request);
    return result;
}

static int64_t nanoseconds(uv_timespec_t time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static FileStatus status_from(uv_fs_t *request, int result)
{
    if (finish(request, result) < 0)
        return (FileStatus){.kind = FILE_MISSING};
    const uv_stat_t *stat = &request->statbuf;
    uint64_t format = stat->st_mode & S_IFMT;
    return (FileStatus){
        .kind = format == S_IFREG   ? FILE_REGULAR
                : format == S_IFDIR ? FILE_FOLDER
                : format == S_IFLNK ? FILE_LINK
                                    : FILE_OTHER,
        .mode = (int)(stat->st_mode & 07777),
        .owner = (uv_uid_t)stat->st_uid,
        .group = (uv_gid_t)stat->st_gid,
        .size = stat->st_size,
        .inode = stat->st_ino,
        .links = stat->st_nlink,
        .modified = nanoseconds(stat->st_mtim),
        .changed = nanoseconds(stat->st_ctim),
    };
}

FileStatus file_status(const char *path)
{
    uv_fs_t request;
    return status_from(&request, uv_fs_stat(NULL, &request, path, NULL));
}

FileStatus file_link_status(const char *path)
{
    uv_fs_t request;
    return status_from(&request, uv_fs_lstat(NULL, &request, path, NULL));
}

bool file_status_equal(const FileStatus *a, const FileStatus *b)
{
    return a->kind == b->kind && a->size == b->size && a->inode == b->inode &&
           a->modified == b->modified && a->changed == b->changed;
}

uint64_t file_stamp(uint64_t stamp, const FileStatus *status)
{
    uint64_t parts[] = {stamp, status->size, status->inode, (uint64_t)status->changed};
    return span_fingerprint((Span){(const char *)parts, sizeof parts});
}

bool file_exists(const char *path)
{
    return file_status(path).kind == FILE_REGULAR;
}

bool entry_exists(const char *path)
{
    return file_link_status(path).kind != FILE_MISSING;
}

int64_t file_clock(void)
{
    uv_timeval64_t now = {0};
    uv_gettimeofday(&now);
    return now.tv_sec * 1000000000 + (int64_t)now.tv_usec * 1000;
}

int file_read_start(Arena *arena, const char *path, size_t most, Span *content)
{
    /* Opening a named pipe would block. */
    uv_file file = descriptor_open(path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK, 0);
    if (file < 0)
        return file;
    uv_fs_t request;
    FileStatus status = status_from(&request, uv_fs_fstat(NULL, &request, file, NULL));
    size_t size = (size_t)MIN_OF(status.size, (uint64_t)most), length = 0;
    int result = status.kind == FILE_FOLDER ? UV_EISDIR : size > FILE_MAX_BYTES ? UV_EFBIG : 0;
    if (result == 0) {
        char *data = arena_alloc_uninitialised(arena, size + 1);
        while (length < size &&
               (result = descriptor_read(file, data + length, size - length, -1)) > 0)
            length += (size_t)result;
        data[length] = '\0';
        *content = (Span){data, length};
    }
    descriptor_close(file);
    return MIN_OF(result, 0);
}

int file_read(Arena *arena, const char *path, Span *content)
{
    return file_read_start(arena, path, SIZE_MAX, content);
}

int file_write(const char *path, Span content)
{
    /* Truncating instead would make ext4 flush the new content when the file is closed. */
    file_remove(path);
    uv_file file = descriptor_open(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, 0600);
    if (file < 0)
        return file;
    int result = descriptor_write(file, content);
    descriptor_close(file);
    return result;
}

int file_write_durably(const char *path, Span content, const FileStatus *like)
{
    uv_file file = descriptor_open(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, 0666);
    if (file < 0)
        return file;
    uv_fs_t request;
    if (like) {
        /* Some file systems have neither owners nor modes, and only root can give a file away. */
        finish(&request, uv_fs_fchown(NULL, &request, file, like->owner, like->group, NULL));
        finish(&request, uv_fs_fchmod(NULL, &request, file, like->mode, NULL));
    }
    int result = descriptor_write(file, content);
    if (result == 0)
        result = finish(&request, uv_fs_fdatasync(NULL, &request, file, NULL));
    descriptor_close(file);
    return result;
}

int file_empty(const char *path)
{
    uv_file file = descriptor_open(path, UV_FS_O_WRONLY, 0);
    if (file < 0)
        return file;
    uv_fs_t request;
    int result = finish(&request, uv_fs_ftruncate(NULL, &request, file, 0, NULL));
    descriptor_close(file);
    return result;
}

int file_remove(const char *path)
{
    uv_fs_t request;
    return finish(&request, uv_fs_unlink(NULL, &request, path, NULL));
}

int file_rename(const char *from, const char *to)
{
    uv_fs_t request;
    return finish(&request, uv_fs_rename(NULL, &request, from, to, NULL));
}

const char *file_real_path(Arena *arena, const char *path)
{
    uv_fs_t request;
    const char *real = NULL;
    if (uv_fs_realpath(NULL, &request, path, NULL) == 0) {
        real = request.ptr;
        real = real[0] == '/' ? text_copy(arena, real) : text_replace(arena, real, "\\", "/");
    }
    uv_fs_req_cleanup(&request);
    return real;
}

const char *file_future_path(Arena *arena, const char *path)
{
    const char *real = file_real_path(arena, path);
    if (real || file_link_status(path).kind != FILE_MISSING || text_equal(path_name(path), ".."))
        return real;
    const char *parent = path_parent(arena, path);
    real = text_equal(parent, path) ? NULL : file_future_path(arena, parent);
    return real ? path_join(arena, real, path_name(path)) : NULL;
}

int folder_list(Arena *arena, const char *path, StringList *names)
{
    uv_fs_t request;
    int result = uv_fs_scandir(NULL, &request, path, 0, NULL);
    *names = (StringList){0};
    for (uv_dirent_t entry; result >= 0 && uv_fs_scandir_next(&request, &entry) == 0;)
        VEC_PUSH(arena, names, text_copy(arena, entry.name));
    string_list_sort(names);
    return finish(&request, MIN_OF(result, 0));
}

int folder_make(const char *path)
{
    if (file_status(path).kind == FILE_FOLDER)
        return 0;
    CLEANUP(arena_free) Arena scratch = {0};
    const char *parent = path_parent(&scratch, path);
    int result = text_equal(parent, path) ? UV_ENOENT : folder_make(parent);
    if (result < 0)
        return result;
    uv_fs_t request;
    result = finish(&request, uv_fs_mkdir(NULL, &request, path, 0777, NULL));
    if (result != UV_EEXIST)
        return result;
    return file_status(path).kind == FILE_FOLDER ? 0 : UV_ENOTDIR;
}

int folder_copy(const char *from, const char *to)
{
    CLEANUP(arena_free) Arena scratch = {0};
    StringList names = {0};
    int error = folder_make(to);
    error = error ? error : folder_list(&scratch, from, &names);
    for (size_t i = 0; !error && i < names.count; i++) {
        const char *source = path_join(&scratch, from, names.items[i]);
        const char *target = path_join(&scratch, to, names.items[i]);
        uv_fs_t request;
        if (file_link_status(source).kind == FILE_FOLDER)
            error = folder_copy(source, target);
        else if (file_exists(source))
            error = finish(&request, uv_fs_copyfile(NULL, &request, source, target, 0, NULL));
    }
    return error;
}

int folder_link(const char *folder, const char *link)
{
    uv_fs_t request;
    return finish(&request,
                  uv_fs_symlink(NULL, &request, folder, link, UV_FS_SYMLINK_JUNCTION, NULL));
}

int folder_remove_if_empty(const char *path)
{
    uv_fs_t request;
    return finish(&request, uv_fs_rmdir(NULL, &request, path, NULL));
}

void folder_remove_tree(const char *path)
{
    if (file_link_status(path).kind != FILE_FOLDER) {
        file_remove(path);
        return;
    }
    CLEANUP(arena_free) Arena scratch = {0};
    StringList names;
    folder_list(&scratch, path, &names);
    VEC_EACH (name, &names)
        folder_remove_tree(path_join(&scratch, path, *name));
    folder_remove_if_empty(path);
}

uv_file descriptor_open(const char *path, int flags, int mode)
{
    uv_fs_t request;
    return finish(&request, uv_fs_open(NULL, &request, path, flags, mode, NULL));
}

int descriptor_read(uv_file file, char *into, size_t most, int64_t offset)
{
    uv_buf_t buffer = uv_buf_init(into, (unsigned)most);
    int result;
    do {
        uv_fs_t request;
        result = finish(&request, uv_fs_read(NULL, &request, file, &buffer, 1, offset, NULL));
    } while (result == UV_EINTR);
    return result;
}

int descriptor_write(uv_file file, Span content)
{
    while (content.length) {
        uv_fs_t request;
        uv_buf_t buffer = uv_buf_init((char *)content.data, (unsigned)content.length);
        int result = finish(&request, uv_fs_write(NULL, &request, file, &buffer, 1, -1, NULL));
        if (result < 0)
            return result;
        content = span_from(content, (size_t)result);
    }
    return 0;
}

void descriptor_close(uv_file file)
{
    uv_fs_t request;
    finish(&request, uv_fs_close(NULL, &request, file, NULL));
}
