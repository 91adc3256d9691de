/* What compiling other scripts can see of a GDScript file. */
#pragma once

#include "base/text.h"

/* For two versions that both compile, it is the same if they differ only in comments, blank lines
 * and the insides of functions. */
uint64_t script_interface_fingerprint(Span source);
