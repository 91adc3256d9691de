/* A project file that is read whole and replaced atomically. */
#pragma once

#include "generated/types.h"
#include "project/project.h"

typedef struct {
    const char *path; /* res://… */
    bool exists;
    Span content;
    const char *hash; /* see source_hash */
} Source;

bool source_read(Call *call, const char *path, Source *source);
/* For a file that is to be made. One that exists is an error without `overwrite`. */
bool source_claim(Call *call, const char *path, bool overwrite, Source *source);
/* NULL for a file that does not exist. */
const char *source_hash(Call *call, Source *source);
/* Fails unless the hash is NULL or the file's. */
bool source_expect(Call *call, Source *source, const char *hash);

/* Lets a higher layer guard an open editor against every change that the server makes. */
typedef struct {
    bool (*permit)(Call *call, const FileChanges *changes);
    const char *(*announce)(Call *call, const FileChanges *changes);
} SourceObserver;

/* Once, before the first call. */
void source_observe(const SourceObserver *observer);
/* For a file or folder that is replaced by other means than those below. */
bool source_permit(Call *call, const char *path);

/* Files that change together are permitted, then written with source_replace_permitted, and then
 * announced, so that the editor never sees half of the change. Announcing gives a warning, or NULL.
 */
bool source_permit_all(Call *call, const FileChanges *changes);
bool source_replace_permitted(Call *call, const Source *source, Span content);
const char *source_announce_all(Call *call, const FileChanges *changes);

/* Puts the content in the file's place, unless the file has changed since it was read. Whatever
 * happens, the old file or the new one is left, and nothing else. */
bool source_replace(Call *call, const Source *source, Span content);
/* The same, honouring the options and describing the change. `diff` may be NULL for the usual. */
bool source_save(Call *call, Source *source, Span content, const char *diff, const Write *options,
                 Written *written);
const char *source_diff(Call *call, const char *path, Span before, Span after);
