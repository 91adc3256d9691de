#include "base/hash.h"

#include <inttypes.h>
#include <md5.h>
#include <sha2.h>
#include <stdlib.h>

#include "base/call.h"

enum {
    CHUNK_BYTES = 32 << 10,
    MOST_CHUNKS = 1024,
};

/* A large file is hashed before and after each edit, and most of it is the same each time. So the
 * start of the last one is kept, with the state of the hash after each chunk. */
typedef struct {
    char bytes[CHUNK_BYTES];
    SHA2_CTX state_after;
} Chunk;

static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t chunks_mutex;
static Chunk *chunks[MOST_CHUNKS];
static size_t chunk_count;

static void initialise(void)
{
    uv_mutex_init(&chunks_mutex);
}

/* Advances the state over whole chunks, and gives what is left. */
static Span hash_chunks(SHA2_CTX *state, Span rest)
{
    uv_once(&once, initialise);
    LOCK_SCOPE(&chunks_mutex);
    for (size_t i = 0; i < MOST_CHUNKS && rest.length >= CHUNK_BYTES; i++) {
        if (i >= chunk_count || memcmp(chunks[i]->bytes, rest.data, CHUNK_BYTES) != 0) {
            chunks[i] = chunks[i] ? chunks[i] : heap_alloc(sizeof(Chunk));
            memcpy(chunks[i]->bytes, rest.data, CHUNK_BYTES);
            SHA256Update(state, (const uint8_t *)rest.data, CHUNK_BYTES);
            chunks[i]->state_after = *state;
            chunk_count = i + 1;
        }
        *state = chunks[i]->state_after;
        rest = span_from(rest, CHUNK_BYTES);
    }
    return rest;
}

const char *hash_sha256(Arena *arena, Span content)
{
    SHA2_CTX state;
    SHA256Init(&state);
    if (content.length >= CHUNK_BYTES)
        content = hash_chunks(&state, content);
    if (content.length)
        SHA256Update(&state, (const uint8_t *)content.data, content.length);
    return SHA256End(&state, arena_alloc(arena, SHA256_DIGEST_STRING_LENGTH));
}

const char *hash_md5(Arena *arena, Span content)
{
    char *digest = arena_alloc(arena, MD5_DIGEST_STRING_LENGTH);
    return MD5Data((const uint8_t *)content.data, content.length, digest);
}

uint64_t fingerprint_mix(uint64_t fingerprint, uint64_t more)
{
    uint64_t both[] = {fingerprint, more};
    return span_fingerprint((Span){(const char *)both, sizeof both});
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
