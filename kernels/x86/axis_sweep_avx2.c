/* The sweep of an axis for AVX2. */
#include <immintrin.h>

#include "kernels/axis_sweep.h"

typedef __m256i line;

static inline line load(const pb_axis_line *from) {
    return _mm256_load_si256((const line *)from);
}

static inline void store(pb_axis_line *to, line a) {
    _mm256_store_si256((line *)to, a);
}

static inline line splat(uint16_t value) {
    return _mm256_set1_epi16((short)value);
}

static inline line higher(line a, line b) {
    return _mm256_max_epu16(a, b);
}

static inline line lower(line a, line b) {
    return _mm256_min_epu16(a, b);
}

static inline line less(line a, line b) {
    return _mm256_subs_epu16(a, b);
}

static inline line minus_one(line a) {
    return _mm256_add_epi16(a, splat(UINT16_MAX));
}

static inline line unless_equal(line a, line b) {
    return _mm256_andnot_si256(_mm256_cmpeq_epi16(a, b), a);
}

static inline uint16_t lowest(line a) {
    __m128i half = _mm_min_epu16(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    return (uint16_t)_mm_cvtsi128_si32(_mm_minpos_epu16(half));
}

static inline uint16_t highest(line a) {
    return (uint16_t)~lowest(_mm256_xor_si256(a, splat(UINT16_MAX)));
}

/* Three rounds of interleaving transpose eight lines within each half of the vector. */
static inline void interleave(const line from[8], line to[8]) {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        to[2 * i] = _mm256_unpacklo_epi16(from[i], from[i + 4]);
        to[2 * i + 1] = _mm256_unpackhi_epi16(from[i], from[i + 4]);
    }
}

/* Half of each of two lines that lie eight apart. */
static inline line load_halves(const pb_axis_line *first, size_t lane) {
    return _mm256_set_m128i(_mm_load_si128((const __m128i *)(first[8].lanes + lane)),
                            _mm_load_si128((const __m128i *)(first[0].lanes + lane)));
}

static inline void higher_transposed(const pb_axis_block *block, line turned[PB_AXIS_SIDE]) {
#pragma GCC unroll 2
    for (size_t lane = 0; lane < PB_AXIS_SIDE; lane += 8) {
        line a[8], b[8];
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            a[i] = higher(load_halves(&block->ways[0][i], lane),
                          load_halves(&block->ways[1][i], lane));
        interleave(a, b);
        interleave(b, a);
        interleave(a, turned + lane);
    }
}

#define PB_AXIS_SWEEP pb_axis_sweep_avx2
#include "kernels/axis_sweep_template.h"
