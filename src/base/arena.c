#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_BLOCK_SIZE = 256,
    LARGEST_BLOCK_SIZE = 1 << 20,
};

struct ArenaBlock {
    ArenaBlock *previous;
    max_align_t data[];
};

static void *or_abort(void *memory)
{
    if (!memory) {
        fputs("godot-mcp: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *heap_alloc(size_t size)
{
    return or_abort(calloc(1, size));
}

static char *add_block(Arena *arena, size_t size)
{
    ArenaBlock *block = or_abort(malloc(sizeof(ArenaBlock) + size));
    block->previous = arena->blocks;
    arena->blocks = block;
    return (char *)block->data;
}

void *arena_alloc_uninitialised(Arena *arena, size_t size)
{
#ifdef __SANITIZE_ADDRESS__
    /* A block each, so that the sanitiser sees overruns. */
    return add_block(arena, size);
#endif
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size > arena->room || !arena->next) {
        size_t block_size = MAX_OF(arena->block_size * 2, (size_t)FIRST_BLOCK_SIZE);
        block_size = MIN_OF(block_size, (size_t)LARGEST_BLOCK_SIZE);
        if (size > block_size / 2)
            return add_block(arena, size);
        arena->next = add_block(arena, block_size);
        arena->room = arena->block_size = block_size;
    }
    void *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memory;
}

void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_alloc_uninitialised(arena, size), 0, size);
}

void arena_free(Arena *arena)
{
    for (ArenaBlock *block = arena->blocks, *previous; block; block = previous) {
        previous = block->previous;
        free(block);
    }
    *arena = (Arena){0};
}
