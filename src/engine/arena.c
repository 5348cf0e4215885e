/* A stack of scratch memory whose resident size stays at its true peak.
 *
 * A block at position p lies at offset p of the current chunk. When that is too short, a longer one
 * takes over at the same position, and its start stays untouched while the old chunk's blocks
 * live. An outgrown chunk hands back its pages as those blocks go. So no position is resident
 * twice, and a warm arena is one chunk. */
#include "engine/arena.h"

#include <stdbool.h>
#include <stdint.h>

#include "base/memory_meter.h"
#include "base/pages.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CHECK_ADDRESSES
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(CHECK_ADDRESSES)
#include <sanitizer/asan_interface.h>
#define RED_ZONE 64
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#define RED_ZONE 0
#endif

#define ALIGNMENT ((size_t)64)
#define FIRST_CHUNK ((size_t)1 << 20) /* below a huge page, so a small job touches little */
#define METER_STEP ((size_t)16 << 10)
#define MAX_BYTES (SIZE_MAX / 8)

static void free_chunk(const pb_arena_chunk *chunk) {
    ASAN_UNPOISON_MEMORY_REGION(chunk->pages, chunk->size);
    pb_pages_unreserve(chunk->pages, chunk->size);
}

static void shorten(pb_arena_chunk *chunk, size_t end) {
    ASAN_POISON_MEMORY_REGION(chunk->pages + end, chunk->end - end);
    pb_pages_release(chunk->pages, end, chunk->end);
    chunk->end = end;
}

static void retire_current(pb_arena *arena) {
    pb_arena_chunk *chunk = &arena->current;
    if (chunk->begin == arena->position) {
        free_chunk(chunk);
        return;
    }
    shorten(chunk, arena->position);
    arena->outgrown[arena->outgrown_count++] = *chunk;
}

static bool grow(pb_arena *arena, size_t needed) {
    if (arena->outgrown_count == PB_ARENA_MAX_CHUNKS || needed > MAX_BYTES)
        return false;
    size_t size = needed <= FIRST_CHUNK ? FIRST_CHUNK : 2 * needed;
    char *pages = pb_pages_reserve(size);
    if (!pages) {
        size = needed + needed / 16; /* address space is short */
        pages = pb_pages_reserve(size);
    }
    if (!pages)
        return false;
    retire_current(arena);
    arena->current = (pb_arena_chunk){pages, size, arena->position, size};
    return true;
}

/* A chunk on huge pages is committed a whole one at a time. */
static bool meter(pb_arena *arena, size_t end) {
    size_t step = arena->current.size < PB_HUGE_PAGE ? METER_STEP : PB_HUGE_PAGE;
    size_t more = (end + step - 1) / step * step - arena->metered;
    if (!pb_meter_memory((ptrdiff_t)more))
        return false;
    arena->metered += more;
    return true;
}

void *pb_arena_take(pb_arena *arena, size_t count, size_t item_size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, item_size, &bytes) || bytes > MAX_BYTES)
        return NULL;
    size_t padded = ((bytes ? bytes : 1) + RED_ZONE + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    size_t end = arena->position + padded;
    if (end > arena->current.size && !grow(arena, end))
        return NULL;
    if (end > arena->metered && !meter(arena, end))
        return NULL;
    char *block = arena->current.pages + arena->position;
    arena->position = end;
    ASAN_UNPOISON_MEMORY_REGION(block, bytes);
    ASAN_POISON_MEMORY_REGION(block + bytes, padded - bytes);
    return block;
}

static void rewind_outgrown(pb_arena *arena, size_t position) {
    for (; arena->outgrown_count; arena->outgrown_count--) {
        pb_arena_chunk *chunk = &arena->outgrown[arena->outgrown_count - 1];
        if (chunk->begin < position) {
            shorten(chunk, position);
            return;
        }
        free_chunk(chunk);
    }
}

void pb_arena_rewind(pb_arena *arena, size_t position) {
    if (position >= arena->position)
        return;
    ASAN_POISON_MEMORY_REGION(arena->current.pages + position, arena->position - position);
    arena->position = position;
    if (position < arena->current.begin) {
        arena->current.begin = position;
        rewind_outgrown(arena, position);
    }
}

size_t pb_arena_bytes(const pb_arena *arena) {
    size_t bytes = arena->current.size;
    for (size_t i = 0; i < arena->outgrown_count; i++)
        bytes += arena->outgrown[i].size;
    return bytes;
}

void pb_arena_clear(pb_arena *arena) {
    pb_arena_rewind(arena, 0);
    free_chunk(&arena->current);
    arena->current = (pb_arena_chunk){0};
    pb_meter_memory(-(ptrdiff_t)arena->metered);
    arena->metered = 0;
}
