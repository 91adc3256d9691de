/* Paths as text, with forward slashes on every system. Nothing here touches the disk. */
#pragma once

#include "base/text.h"

const char *path_join(Arena *arena, const char *folder, const char *name);
const char *path_name(const char *path);
/* Without a trailing slash, unless it is the root. "." for a bare name. */
const char *path_parent(Arena *arena, const char *path);
/* The name without its extension. */
const char *path_stem(Arena *arena, const char *path);
/* `extensions` is a list such as "tscn scn". Letter case is ignored. */
bool path_has_extension(const char *path, const char *extensions);
/* With a leading slash or a drive letter. */
bool path_is_absolute(const char *path);
/* What follows the first `length` bytes, or NULL unless they end at a folder boundary. */
const char *path_after(const char *path, size_t length);
/* Whether a segment is "..". */
bool path_climbs(const char *path);
/* Resolves "." and ".." segments and doubled slashes in a relative path. */
const char *path_simplify(Arena *arena, const char *path);
/* A path as it stands in the res:// file `holder`, to which it may be relative, in res:// form. */
const char *path_rebase(Arena *arena, const char *holder, const char *path);

/* `*` and `?` stay within a segment and `**` crosses them. The whole path must match. */
bool path_matches_glob(const char *path, const char *pattern);
