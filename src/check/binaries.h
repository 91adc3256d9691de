/* What binary resource files refer to. Most are compressed, so an engine reads them: one without a
 * project, which loads nothing and so runs no project code. */
#pragma once

#include "project/usages.h"

/* Gives the index the usages and UIDs of those that it does not know yet. */
bool binaries_survey(Call *call);
/* The file's content with other paths, one for each of its usages. */
bool binaries_repath(Call *call, const char *path, const StringList *paths, Span *content);
