#include "base/hash.h"

#include <inttypes.h>
#include <md5.h>
#include <sha2.h>
#include <stdlib.h>
#include <uv.h>

const char *hash_sha256(Arena *arena, Span content)
{
    char *digest = arena_alloc(arena, SHA256_DIGEST_STRING_LENGTH);
    return SHA256Data((const uint8_t *)content.data, content.length, digest);
}

const char *hash_md5(Arena *arena, Span content)
{
    char *digest = arena_alloc(arena, MD5_DIGEST_STRING_LENGTH);
    return MD5Data((const uint8_t *)content.data, content.length, digest);
}

uint64_t random_bits(void)
{
    uint64_t bits;
    if (uv_random(NULL, NULL, &bits, sizeof bits, 0, NULL) != 0)
        abort();
    return bits;
}

const char *random_token(Arena *arena)
{
    return text_format(arena, "%016" PRIx64 "%016" PRIx64, random_bits(), random_bits());
}

const char *random_uuid(Arena *arena)
{
    const char *hex = random_token(arena);
    return text_format(arena, "%.8s-%.4s-4%.3s-%c%.3s-%.12s", hex, hex + 8, hex + 13,
                       "89ab"[hex_digit(hex[16]) & 3], hex + 17, hex + 20);
}
