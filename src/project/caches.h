/* The engine learns class names and UIDs from two files that only its editor writes, which takes
 * seconds. The index knows the same, so we write them ourselves. */
#pragma once

#include "project/project.h"

/* Both write only if the file is out of date. `data_folder` is res://.godot as a rule.
 * The fingerprint changes whenever the set of classes does. */
bool caches_update_classes(Call *call, Index *index, const char *data_folder,
                           uint64_t *fingerprint);
bool caches_update_uids(Call *call, Index *index, const char *data_folder);

/* Changes when either file does, or the folder of imported assets. */
uint64_t caches_stamp(Call *call, const char *data_folder);
