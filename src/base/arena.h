/* Memory that is released all at once. Allocation never returns NULL: it aborts. */
#pragma once

#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

/* Zero-initialise to get an empty arena. */
typedef struct {
    ArenaBlock *blocks;
    char *next;
    size_t room;
    size_t block_size;
} Arena;

/* Zeroed, and aligned for any type. */
void *arena_alloc(Arena *arena, size_t size);
void *arena_alloc_uninitialised(Arena *arena, size_t size);
void arena_free(Arena *arena);

/* calloc that aborts on failure, for the few objects that outlive every arena. */
void *heap_alloc(size_t size);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))

#define CLEANUP(function) __attribute__((cleanup(function)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
