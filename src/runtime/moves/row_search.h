/* Finds the last run of a row that is at or below a key, without branches that depend on it. */
#ifndef PB_RUNTIME_MOVES_ROW_SEARCH_H
#define PB_RUNTIME_MOVES_ROW_SEARCH_H

#include "base/bytes.h"
#include "base/compiler.h"

#if defined(__SSE2__) && defined(__GNUC__)
#include <emmintrin.h>
#endif

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>
#endif

enum {
    PB_USUAL_RUNS = 64,         /* few rows have more */
    PB_PLAIN_OVERREAD = 16 * 4, /* bytes past a plain row's end that its search may read */
    PB_USUAL_PACKED_RUNS = 16,
    PB_PACKED_OVERREAD = 8,
    PB_GROUP_RUNS = 8,      /* so many packed runs take a whole number of bytes */
    PB_MAX_GROUP_BITS = 26, /* up to this, each run of a group lies within four bytes */
    PB_GROUP_OVERREAD = 64,
};

/* Halving a row of one run changes nothing, so a fixed number of halvings spares the branch that a
 * varying number would mispredict. Leaves at most `left` runs, a power of two. */
PB_SPECIALISED const uint8_t *pb_narrow_row(const uint8_t *row, size_t *runs, uint64_t key,
                                            unsigned width, unsigned left) {
    for (; *runs > PB_USUAL_RUNS; *runs -= *runs / 2) {
        const uint8_t *middle = row + *runs / 2 * width;
        row = PB_COIN_TOSS(pb_get_sized(middle, width) <= key) ? middle : row;
    }
    for (unsigned most = PB_USUAL_RUNS; most > left; most /= 2, *runs -= *runs / 2) {
        const uint8_t *middle = row + *runs / 2 * width;
        row = PB_COIN_TOSS(pb_get_sized(middle, width) <= key) ? middle : row;
    }
    return row;
}

PB_SPECIALISED uint64_t pb_search_row(const uint8_t *row, size_t runs, uint64_t key,
                                      unsigned width) {
    return width == 4 ? pb_get32(pb_narrow_row(row, &runs, key, 4, 1))
                      : pb_get64(pb_narrow_row(row, &runs, key, 8, 1));
}

/* For runs of four bytes that are below 2^31. */
PB_SPECIALISED uint32_t pb_search_plain_row(const uint8_t *row, size_t runs, uint32_t key) {
#if defined(__SSE2__) && defined(__GNUC__)
    row = pb_narrow_row(row, &runs, key, 4, 16);
    __m128i keys = _mm_set1_epi32((int)key), beyond[4];
    for (size_t i = 0; i < 4; i++)
        beyond[i] =
            _mm_cmpgt_epi32(_mm_loadu_si128((const __m128i *)(const void *)(row + 16 * i)), keys);
    __m128i packed = _mm_packs_epi16(_mm_packs_epi32(beyond[0], beyond[1]),
                                     _mm_packs_epi32(beyond[2], beyond[3]));
    unsigned ends = ((unsigned)_mm_movemask_epi8(packed) | 1U << runs) >> 1;
    return pb_get32(row + (size_t)__builtin_ctz(ends) * 4);
#else
    return (uint32_t)pb_search_row(row, runs, key, 4);
#endif
}

/* The run that starts so many bits into a packed row, at the top of a word, with junk below it. */
PB_SPECIALISED uint64_t pb_packed_run(const uint8_t *row, uint64_t at, unsigned bits) {
    return pb_get64(row + at / 8) << (64 - bits - at % 8) % 64;
}

/* The first run is never compared, since its rank's place holds the row's length. */
PB_SPECIALISED uint64_t pb_search_packed_row(const uint8_t *row, uint64_t runs, uint64_t key,
                                             unsigned bits) {
    uint64_t at = 0, top_key = ((key + 1) << (64 - bits) % 64) - 1;
    for (; runs > PB_USUAL_PACKED_RUNS; runs -= runs / 2) {
        uint64_t middle = at + runs / 2 * bits;
        at = PB_COIN_TOSS(pb_packed_run(row, middle, bits) <= top_key) ? middle : at;
    }
    for (unsigned most = PB_USUAL_PACKED_RUNS; most > 1; most /= 2, runs -= runs / 2) {
        uint64_t middle = at + runs / 2 * bits;
        at = PB_COIN_TOSS(pb_packed_run(row, middle, bits) <= top_key) ? middle : at;
    }
    return pb_get64(row + at / 8) >> at % 8;
}

/* How to spread a group of packed runs over lanes of 32 bits, four from each of two loads. */
typedef struct pb_group_layout {
    uint8_t bytes[4 * PB_GROUP_RUNS];
    uint32_t shifts[PB_GROUP_RUNS];
} pb_group_layout;

static inline void pb_lay_out_group(unsigned bits, pb_group_layout *layout) {
    for (unsigned run = 0; run < PB_GROUP_RUNS; run++) {
        unsigned at = run * bits - (run < 4 ? 0 : bits / 2 * 8);
        for (unsigned byte = 0; byte < 4; byte++)
            layout->bytes[4 * run + byte] = (uint8_t)(at / 8 + byte);
        layout->shifts[run] = at % 8;
    }
}

#ifdef PB_MODERN
/* A bit for each run of the group that is above the key. */
PB_MODERN static inline unsigned pb_runs_beyond(const uint8_t *group, uint32_t key, unsigned bits,
                                                const pb_group_layout *layout) {
    __m256i runs = _mm256_loadu2_m128i((const __m128i *)(const void *)(group + bits / 2),
                                       (const __m128i *)(const void *)group);
    runs =
        _mm256_shuffle_epi8(runs, _mm256_loadu_si256((const __m256i *)(const void *)layout->bytes));
    runs =
        _mm256_srlv_epi32(runs, _mm256_loadu_si256((const __m256i *)(const void *)layout->shifts));
    runs = _mm256_and_si256(runs, _mm256_set1_epi32((1 << bits) - 1));
    return (unsigned)_mm256_movemask_ps(
        _mm256_castsi256_ps(_mm256_cmpgt_epi32(runs, _mm256_set1_epi32((int)key))));
}

/* As pb_search_packed_row, by halving down to two groups and comparing all their runs at once. */
PB_MODERN static inline uint32_t pb_search_groups(const uint8_t *row, uint32_t runs, uint32_t key,
                                                  unsigned bits, const pb_group_layout *layout) {
    while (runs > 2 * PB_GROUP_RUNS) {
        uint32_t groups = (runs + PB_GROUP_RUNS) / (2 * PB_GROUP_RUNS);
        const uint8_t *middle = row + (size_t)groups * bits;
        uint32_t later = 0 - (uint32_t)((pb_get32(middle) & ((1U << bits) - 1)) <= key);
        row += groups * bits & later;
        runs = groups * PB_GROUP_RUNS + ((runs - 2 * groups * PB_GROUP_RUNS) & later);
    }
    unsigned ends = pb_runs_beyond(row, key, bits, layout) |
                    pb_runs_beyond(row + bits, key, bits, layout) << PB_GROUP_RUNS | 1U << runs;
    unsigned at = (unsigned)__builtin_ctz(ends >> 1) * bits;
    return pb_get32(row + at / 8) >> at % 8;
}
#endif

#endif
