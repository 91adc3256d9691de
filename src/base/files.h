/* Blocking file operations. Those that return int give 0 or a negative libuv error. */
#pragma once

#include <uv.h>

#include "base/text.h"
#include "base/vec.h"

enum {
    FILE_MAX_BYTES = 512 << 20,
};

typedef enum {
    FILE_MISSING,
    FILE_REGULAR,
    FILE_FOLDER,
    FILE_LINK,
    FILE_OTHER,
} FileKind;

typedef struct {
    FileKind kind;
    int mode;
    uv_uid_t owner;
    uv_gid_t group;
    uint64_t size;
    uint64_t inode;
    uint64_t links;
    /* Nanoseconds since 1970. Programs can set the first, but not the second. */
    int64_t modified;
    int64_t changed;
} FileStatus;

/* Follows symbolic links. */
FileStatus file_status(const char *path);
FileStatus file_link_status(const char *path);
bool file_status_equal(const FileStatus *a, const FileStatus *b);
/* Folds a status into a number that changes when the file does. */
uint64_t file_stamp(uint64_t stamp, const FileStatus *status);
bool file_exists(const char *path);
/* A file, a folder or anything else, a dangling link included. */
bool entry_exists(const char *path);
/* The clock that file times follow. */
int64_t file_clock(void);

/* The content is followed by a NUL. Larger files than FILE_MAX_BYTES give UV_EFBIG. */
int file_read(Arena *arena, const char *path, Span *content);
int file_read_start(Arena *arena, const char *path, size_t most, Span *content);
/* Makes a new file that only the user can read, in place of any old one. Not atomic. */
int file_write(const char *path, Span content);
/* Makes a new file and flushes it to the disk. It gets the mode and owner of `like`, if given. */
int file_write_durably(const char *path, Span content, const FileStatus *like);
int file_empty(const char *path);
int file_remove(const char *path);
int file_rename(const char *from, const char *to);
/* Absolute, with links resolved and forward slashes. NULL if the path does not exist. */
const char *file_real_path(Arena *arena, const char *path);
/* The same for a path whose last segments may not exist yet. NULL behind a dangling link. */
const char *file_future_path(Arena *arena, const char *path);

/* Sorted by name. */
int folder_list(Arena *arena, const char *path, StringList *names);
/* With any missing parents. */
int folder_make(const char *path);
/* Links to folders are left out. */
int folder_copy(const char *from, const char *to);
/* On Windows it is a junction, which takes no privilege. */
int folder_link(const char *folder, const char *link);
int folder_remove_if_empty(const char *path);
/* Does not follow links. */
void folder_remove_tree(const char *path);

/* A descriptor, or a negative error. Children do not inherit it. */
uv_file descriptor_open(const char *path, int flags, int mode);
/* The number of bytes, 0 at the end, or a negative error. An offset of -1 reads on. */
int descriptor_read(uv_file file, char *into, size_t most, int64_t offset);
int descriptor_write(uv_file file, Span content);
void descriptor_close(uv_file file);
