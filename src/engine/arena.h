/* A stack of scratch memory for one thread. All zeroes is an empty arena. */
#ifndef PB_ENGINE_ARENA_H
#define PB_ENGINE_ARENA_H

#include <stddef.h>

enum { PB_ARENA_MAX_CHUNKS = 48 };

typedef struct pb_arena_chunk {
    char *pages;
    size_t size;
    size_t begin, end; /* once outgrown, the positions that still live here */
} pb_arena_chunk;

typedef struct pb_arena {
    size_t position; /* bytes in use */
    size_t metered;  /* what pb_meter_memory has been told: a little above the highest position */
    pb_arena_chunk current;
    size_t outgrown_count;
    pb_arena_chunk outgrown[PB_ARENA_MAX_CHUNKS];
} pb_arena;

/* Aligned to 64 bytes. NULL if there is no memory. */
void *pb_arena_take(pb_arena *arena, size_t count, size_t item_size);

/* Drops all that was taken since the arena was at `position`. */
void pb_arena_rewind(pb_arena *arena, size_t position);

/* The address space held. Only what has been touched costs memory. */
size_t pb_arena_bytes(const pb_arena *arena);

/* Gives everything back to the system. The arena can be used again. */
void pb_arena_clear(pb_arena *arena);

#endif
