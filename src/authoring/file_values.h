/* The Values of a file's literals, with its embedded resources shown in full. */
#pragma once

#include "authoring/resource_file.h"
#include "format/value.h"

/* Takes what the Value costs off the budget. */
const Json *file_value(const ResourceFile *file, Span literal, size_t *budget);
/* An external resource's path as stored, or an embedded one's as "res://file::id". */
const char *file_resource_path(const ResourceFile *file, const Section *resource);
