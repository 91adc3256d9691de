/* The Values of a file's literals, with its embedded resources shown in full. */
#pragma once

#include "authoring/resource_file.h"
#include "format/value.h"

/* Takes what the Value costs off the budget. */
const Json *file_value(const ResourceFile *file, Span literal, size_t *budget);
/* An external resource's path as stored, or an embedded one's as "res://file::id". */
const char *file_resource_path(const ResourceFile *file, const Section *resource);

/* A resource's section, and the file that it is in. */
typedef struct {
    ResourceFile *file;
    const Section *section;
} FoundResource;

/* Opens the file that an ExtResource(…) names, unless `opened` has it by its path. There is no
 * section for a failure, an imported file, or a literal that is no reference. */
bool file_follow(ResourceFile *file, Span reference, Map *opened, FoundResource *found);
