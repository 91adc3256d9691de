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
    bool (*permit)(Call *call, const char *path);
    const char *(*announce)(Call *call, const char *path);
} SourceObserver;

/* Once, before the first call. */
void source_observe(const SourceObserver *observer);
/* source_replace does these two itself. They are for a file or folder that is moved or removed,
 * and for asking about every file of a set before the first is written. */
bool source_permit(Call *call, const char *path);
/* After the change. Gives a warning, or NULL. */
const char *source_announce(Call *call, const char *path);

/* Puts the content in the file's place, unless the file has changed since it was read. Whatever
 * happens, the old file or the new one is left, and nothing else. */
bool source_replace(Call *call, const Source *source, Span content);
/* The same, honouring the options and describing the change. `diff` may be NULL for the usual. */
bool source_save(Call *call, Source *source, Span content, const char *diff, const Write *options,
                 Written *written);
const char *source_diff(Call *call, const char *path, Span before, Span after);
