#include <criterion/criterion.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/pages.h"
#include "engine/arena.h"
#include "support/random.h"

#ifdef PB_CHECK_ADDRESSES
#include <sanitizer/asan_interface.h>
#endif

#define MB ((size_t)1 << 20)

static size_t resident_in(void *pages, size_t size) {
    static unsigned char present[1 << 16];
    size_t page = (size_t)sysconf(_SC_PAGESIZE), count = (size + page - 1) / page, bytes = 0;
    cr_assert(count <= sizeof present && mincore(pages, size, present) == 0);
    for (size_t i = 0; i < count; i++)
        bytes += present[i] & 1 ? page : 0;
    return bytes;
}

static size_t resident(const pb_arena *arena) {
    size_t bytes = resident_in(arena->current.pages, arena->current.size);
    for (size_t i = 0; i < arena->outgrown_count; i++)
        bytes += resident_in(arena->outgrown[i].pages, arena->outgrown[i].size);
    return bytes;
}

static unsigned char *take_filled(pb_arena *arena, size_t size, int fill) {
    unsigned char *block = pb_arena_take(arena, size, 1);
    if (!block || (uintptr_t)block % 64)
        abort();
    return memset(block, fill, size);
}

Test(pages, large_blocks_are_zeroed_and_aligned_for_huge_pages) {
    size_t size = 5 * MB + 1;
    char *pages = pb_pages_alloc(size);
    cr_assert(pages && (uintptr_t)pages % (2 * MB) == 0 && !pages[0] && !pages[size - 1]);
    pb_pages_free(pages, size);
    cr_assert_null(pb_pages_alloc(SIZE_MAX));
    pb_pages_free(NULL, 1);
}

static void take_at_random(pb_arena *arena, uint64_t *seed, int depth) {
    size_t mark = arena->position;
    size_t size = 1 + random_below(seed, 1U << random_below(seed, 21));
    const unsigned char *block = take_filled(arena, size, depth);
    for (int child = 0; depth < 8 && child < 2; child++)
        take_at_random(arena, seed, depth + 1);
    cr_assert(block[0] == depth && memcmp(block, block + 1, size - 1) == 0);
    pb_arena_rewind(arena, mark);
}

Test(arena, blocks_survive_growth_and_a_warm_arena_does_not_grow) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        pb_arena arena = {0};
        take_at_random(&arena, &(uint64_t){seed}, 0);
        pb_arena_chunk warm = arena.current;
        take_at_random(&arena, &(uint64_t){seed}, 0);
        cr_assert(arena.current.pages == warm.pages && pb_arena_bytes(&arena) == warm.size);
        pb_arena_clear(&arena);
    }
}

Test(arena, resident_memory_follows_the_peak) {
    pb_arena arena = {0};
    take_filled(&arena, 100, 1);
    cr_assert_lt(resident(&arena), MB / 4);
    size_t mark = arena.position;
    for (size_t size = 4 * MB; size <= 48 * MB; size += 11 * MB) {
        take_filled(&arena, size / 4, 1);
        take_filled(&arena, size - size / 4, 1);
        cr_assert_leq(resident(&arena), size + 7 * MB); /* a part of a huge page at each seam */
        pb_arena_rewind(&arena, mark);
    }
    pb_arena_clear(&arena);
}

Test(arena, impossible_sizes_fail_and_change_nothing) {
    pb_arena arena = {0};
    cr_assert_not_null(pb_arena_take(&arena, 0, 8));
    size_t position = arena.position;
    cr_assert_null(pb_arena_take(&arena, SIZE_MAX / 2 + 2, 2));
    cr_assert_null(pb_arena_take(&arena, SIZE_MAX, 1));
    cr_assert_null(pb_arena_take(&arena, SIZE_MAX / 16, 1));
    cr_assert_eq(arena.position, position);
    pb_arena_clear(&arena);
}

#ifdef PB_CHECK_ADDRESSES
Test(arena, overruns_and_rewound_blocks_are_poisoned) {
    pb_arena arena = {0};
    unsigned char *block = take_filled(&arena, 64, 1);
    take_filled(&arena, 64, 1);
    cr_assert(__asan_address_is_poisoned(block + 64));
    pb_arena_rewind(&arena, 0);
    cr_assert(__asan_address_is_poisoned(block));
    pb_arena_clear(&arena);
}
#endif
