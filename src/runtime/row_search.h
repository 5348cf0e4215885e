/* Finds the last run of a row that is at or below a key, without branches that depend on it. */
#ifndef PB_RUNTIME_ROW_SEARCH_H
#define PB_RUNTIME_ROW_SEARCH_H

#include "base/bytes.h"

#if defined(__SSE2__) && defined(__GNUC__)
#include <emmintrin.h>
#endif

#ifdef __GNUC__
#define PB_SPECIALISED static inline __attribute__((always_inline))
#define PB_PREFETCH(address) __builtin_prefetch(address)
/* Makes the compiler choose with a conditional move. */
#define PB_COIN_TOSS(condition) __builtin_expect_with_probability(condition, 1, 0.5)
#else
#define PB_SPECIALISED static inline
#define PB_PREFETCH(address) ((void)(address))
#define PB_COIN_TOSS(condition) (condition)
#endif

enum {
    PB_USUAL_RUNS = 64,         /* few rows have more */
    PB_PLAIN_OVERREAD = 16 * 4, /* bytes past a plain row's end that its search may read */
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

#endif
