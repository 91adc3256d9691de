/* Removes the resources that an edit has left unused. Those that were unused before it stay. */
#pragma once

#include "authoring/resource_file.h"

void prune_released(ResourceFile *file);

/* The external and embedded resources that a value refers to directly, repeats included. */
void collect_referents(const ResourceFile *file, Span value, Sections *referents);
void collect_section_referents(const ResourceFile *file, const Section *section,
                               Sections *referents);
