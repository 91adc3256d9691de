/* Digests and random names, as lowercase hexadecimal. */
#pragma once

#include "base/text.h"

const char *hash_sha256(Arena *arena, Span content);
/* Only to compare with what Godot's importer recorded. */
const char *hash_md5(Arena *arena, Span content);

/* Folds one number into another, for change detection. */
uint64_t fingerprint_mix(uint64_t fingerprint, uint64_t more);

uint64_t random_bits(void);
/* 32 digits. */
const char *random_token(Arena *arena);
const char *random_uuid(Arena *arena);
