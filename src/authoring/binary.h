/* .scn and .res files, which only the engine can read and write. */
#pragma once

#include "project/source.h"

bool is_binary_path(const char *path);
/* Both conversions are checked by loading their result. */
bool binary_to_text(Call *call, const char *path, Span *text);
/* Keeps the source's compression, and its UID unless another is given. */
bool binary_from_text(Call *call, const Source *source, const char *uid, Span text, Span *content);
/* The UID in any scene or resource file, compressed or not. UID_NONE if it has none. */
bool binary_aware_uid(Call *call, const Source *source, int64_t *uid);
