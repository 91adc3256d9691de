/* A scene or resource file as editable text, with the resources that it lists and embeds.
 * A binary file is converted to text by the engine on opening, and back on saving. */
#pragma once

#include "base/map.h"
#include "engine/channel.h"
#include "format/document.h"
#include "project/source.h"

typedef struct {
    Call *call;
    Source source;
    /* The text that was parsed, which for a binary file is not its content. */
    Span text;
    Document *document;
    Section *header;
    /* By id, the sections of external and of embedded resources. */
    Map externals;
    Map embedded;
    /* Values that an edit has replaced or removed. What only they referred to goes on saving. */
    VEC(Span) released;
    StringList warnings;
    Channel *worker;
} ResourceFile;

/* All three give NULL on failure. */
ResourceFile *resource_file_open(Call *call, const char *path);
/* From text that is not on disk, to be read only. */
ResourceFile *resource_file_parse(Call *call, const char *path, Span text);
/* From the text of a file that is to be saved at `path`. It gets a UID. */
ResourceFile *resource_file_create(Call *call, const char *path, bool overwrite, Span text);
bool resource_file_save(ResourceFile *file, const Write *options, Written *written);

/* The project's worker, which is started or brought up to date on first use. NULL on failure. */
Channel *resource_file_worker(ResourceFile *file);
void resource_file_warn(ResourceFile *file, const char *format, ...) PRINTF_LIKE(2);

/* The section that an ExtResource(…) or a SubResource(…) literal names, or NULL. */
Section *resource_file_referent(const ResourceFile *file, Span literal);
/* An external resource's path as stored, and the one that Godot would load. */
const char *resource_file_stored_path(const ResourceFile *file, const Section *external);
const char *resource_file_external_path(const ResourceFile *file, const Section *external);

/* Gives the id of an external resource, listing it if need be. NULL if it depends on this file. */
const char *resource_file_add_external(ResourceFile *file, const char *path, const char *type);
/* Adds an empty section before `user`, or after the other embedded ones if that is a node's. */
Section *resource_file_add_embedded(ResourceFile *file, const char *type, const Section *user);
/* A number that is the same for the same edit of the same text, so a dry run shows the real diff.
 */
uint64_t resource_file_derive_id(const ResourceFile *file, const char *subject, unsigned attempt);

/* Notes what the old value referred to. NULL data removes the property. */
void resource_file_set(ResourceFile *file, Section *section, const char *key, Span value,
                       size_t position);
/* Marks the section, for the caller to take out with document_take_marked. */
void resource_file_discard(ResourceFile *file, Section *section);
