/* Turns the paths that users and files give into canonical res:// paths inside the project. */
#pragma once

#include "project/project.h"
#include "schema/decode.h"

/* Takes res://, uid://, relative and absolute paths. `extensions` may be NULL. NULL on failure.
 * A destination alone may lie outside, and is given as its path on disk. */
const char *project_resolve(Call *call, const char *given, PathKind kind, const char *extensions);

/* The file that Godot would load for a stored path and UID, either of which may be NULL. */
const char *project_follow(Call *call, const char *path, const char *uid);
/* As uid://…, or NULL if the file has none. */
const char *project_uid_of(Call *call, const char *path);
