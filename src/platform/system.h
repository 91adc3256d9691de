/* Small facts and operations that differ between systems. */
#pragma once

#include "base/vec.h"

/* Between the entries of PATH and GODOT_ALLOWED_ROOTS. */
extern const char system_list_separator;
extern const char system_program_suffix[];

/* Binary, blocking standard streams, and an error instead of a signal on a broken pipe. */
void system_prepare_streams(void);

/* The rest of start-up: on Linux the allocator, and on Windows the variables that Godot needs. */
void system_prepare_process(void);

/* A path as the user typed it, with forward slashes. */
const char *system_normalise_path(Arena *arena, const char *path);
/* What follows `folder` in `path`, "" if they are equal, NULL if it lies outside. */
const char *system_path_inside(const char *folder, const char *path);
/* NULL if files can have every name in a resolved path, or else why not. */
const char *system_name_problem(const char *path);
bool system_is_program(const char *path);
/* The engine that Godot's _console.exe would start, or else the path itself. */
const char *system_unwrap_program(Arena *arena, const char *path);
/* Whether this is WSL and the program is for Windows, so that it cannot follow our paths. */
bool system_is_foreign_program(const char *path);

/* Renames a file. Without `replace`, an existing target gives UV_EEXIST. */
int system_publish_file(const char *from, const char *to, bool replace);

/* False unless it is a folder of this user's, which it then closes to all others. On Windows it
 * keeps the permissions that it has inherited. */
bool system_claim_folder(const char *path);

/* For how many seconds a process of this user's has run. Negative if there is none with that id. */
double system_process_age(int pid);

/* The variables that a window needs, which MCP clients drop. Ends with NULL. */
extern const char *const system_display_variables[];
/* NULL if windows can be opened, or else what to do about it. */
const char *system_display_problem(void);
/* The folders that Godot is commonly installed in, most deliberate first, for
 * environment_expand. Ends with NULL. */
extern const char *const system_godot_folders[];
/* Where Godot keeps its own data, export templates included. NULL without a home folder. */
const char *system_godot_data_folder(Arena *arena);
/* The variable that moves that folder and user://, and the path from its value to their parent. */
extern const char system_data_variable[];
extern const char system_data_subfolder[];
/* Where programs keep what they can make again. NULL without a home folder. */
const char *system_cache_folder(Arena *arena);
/* The variable that moves that folder. */
extern const char system_cache_variable[];

/* An exclusive lock on a folder, among threads and among servers. It leaves nothing on disk and
 * ends with its holder. NULL while another holds it. */
typedef struct FolderLock FolderLock;
FolderLock *folder_lock_try(const char *folder);
void folder_lock_release(FolderLock *lock);
