/* Which assets the engine cannot load, or would load out of date, until they are imported. */
#pragma once

#include "project/project.h"

StringList imports_pending(Call *call, Index *index, const char *data_folder);
/* After an import: what is still pending cannot be imported, and is not tried until it changes. */
void imports_give_up(Call *call, Index *index, const char *data_folder);
/* Godot never retries an import that it marked as failed, even of a file that has since changed.
 * This takes the mark off. */
bool imports_allow_retry(Call *call, const char *path);
