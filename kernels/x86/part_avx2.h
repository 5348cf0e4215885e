/* The parts of a tile's line in 256-bit vectors. */
#ifndef PB_KERNELS_X86_PART_AVX2_H
#define PB_KERNELS_X86_PART_AVX2_H

#ifndef PB_EMULATED_AVX512
#include <immintrin.h>
#endif

#include "kernels/tile_lane.h"

typedef pb_lane pb_part __attribute__((vector_size(32), may_alias));
typedef pb_signed_lane pb_signed_part __attribute__((vector_size(32)));

PB_INLINE pb_part pb_part_above(pb_part a, pb_part b) {
    return (pb_part)((pb_signed_part)a > (pb_signed_part)b);
}

PB_INLINE bool pb_part_any(pb_part mask) {
    return _mm256_movemask_epi8((__m256i)mask) != 0;
}

/* The upper half of one and the lower half of the other. Shifts by a lane go through this, as
 * AVX2's own stay within halves. */
PB_INLINE __m256i pb_part_between(pb_part first, pb_part second) {
    return _mm256_permute2x128_si256((__m256i)first, (__m256i)second, 0x21);
}

PB_INLINE pb_part pb_part_up(pb_part before, pb_part part) {
    __m256i between = pb_part_between(before, part);
    return (pb_part)_mm256_alignr_epi8((__m256i)part, between, PB_TILE_WIDE ? 8 : 12);
}

PB_INLINE pb_part pb_part_down(pb_part part, pb_part after) {
    __m256i between = pb_part_between(part, after);
    return (pb_part)_mm256_alignr_epi8(between, (__m256i)part, PB_TILE_WIDE ? 8 : 4);
}

/* The last step of a transposition: `count` vectors trade halves with the next `count`. */
PB_INLINE void pb_trade_halves(const __m256i *from, pb_part *to, unsigned count) {
    PB_EACH_VECTOR (i, count) {
        to[i] = (pb_part)_mm256_permute2x128_si256(from[i], from[i + count], 0x20);
        to[i + count] = (pb_part)_mm256_permute2x128_si256(from[i], from[i + count], 0x31);
    }
}

PB_INLINE __m256i pb_load_pairs(const uint64_t *low, const uint64_t *high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)low)),
                                   _mm_loadu_si128((const __m128i *)high), 1);
}

#if PB_TILE_WIDE
#define PB_PART_LANES 4

PB_INLINE void pb_parts_gather_pairs(const uint64_t *const *pairs, pb_part *first,
                                     pb_part *second) {
    __m256i even = pb_load_pairs(pairs[0], pairs[2]), odd = pb_load_pairs(pairs[1], pairs[3]);
    *first = (pb_part)_mm256_unpacklo_epi64(even, odd);
    *second = (pb_part)_mm256_unpackhi_epi64(even, odd);
}

PB_INLINE pb_part pb_part_gather(const void *const *from) {
    return (pb_part){pb_lane_at(from[0]), pb_lane_at(from[1]), pb_lane_at(from[2]),
                     pb_lane_at(from[3])};
}

PB_INLINE pb_part pb_part_max(pb_part a, pb_part b) {
    return (pb_part)_mm256_blendv_pd((__m256d)b, (__m256d)a, (__m256d)pb_part_above(a, b));
}

PB_INLINE void pb_parts_transpose(pb_part *square) {
    __m256i pairs[4];
    PB_EACH_VECTOR (i, 2) {
        __m256i first = (__m256i)square[2 * (size_t)i], second = (__m256i)square[2 * i + 1];
        pairs[2 * (size_t)i] = _mm256_unpacklo_epi64(first, second);
        pairs[2 * i + 1] = _mm256_unpackhi_epi64(first, second);
    }
    pb_trade_halves(pairs, square, 2);
}
#else
#define PB_PART_LANES 8

PB_INLINE void pb_parts_gather_pairs(const uint64_t *const *pairs, pb_part *first,
                                     pb_part *second) {
    __m256i merged[2];
    PB_EACH_VECTOR (i, 2) {
        const uint64_t *const *from = pairs + 2 * (size_t)i;
        merged[i] = _mm256_or_si256(pb_load_pairs(from[0], from[4]),
                                    _mm256_slli_epi64(pb_load_pairs(from[1], from[5]), 32));
    }
    *first = (pb_part)_mm256_unpacklo_epi64(merged[0], merged[1]);
    *second = (pb_part)_mm256_unpackhi_epi64(merged[0], merged[1]);
}

/* A broadcast is only a load, and a blend runs on any port, which beats inserts and gathers. */
PB_INLINE pb_part pb_part_gather(const void *const *from) {
    __m256i pairs[4];
    PB_EACH_VECTOR (i, 4)
        pairs[i] = _mm256_blend_epi32(_mm256_set1_epi32((int)pb_lane_at(from[2 * (size_t)i])),
                                      _mm256_set1_epi32((int)pb_lane_at(from[2 * i + 1])), 0xaa);
    return (pb_part)_mm256_blend_epi32(_mm256_blend_epi32(pairs[0], pairs[1], 0xcc),
                                       _mm256_blend_epi32(pairs[2], pairs[3], 0xcc), 0xf0);
}

PB_INLINE pb_part pb_part_max(pb_part a, pb_part b) {
    return (pb_part)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

PB_INLINE void pb_parts_transpose(pb_part *square) {
    __m256i pairs[8], fours[8];
    PB_EACH_VECTOR (i, 4) {
        __m256i first = (__m256i)square[2 * (size_t)i], second = (__m256i)square[2 * i + 1];
        pairs[2 * (size_t)i] = _mm256_unpacklo_epi32(first, second);
        pairs[2 * i + 1] = _mm256_unpackhi_epi32(first, second);
    }
    PB_EACH_VECTOR (i, 4) {
        unsigned first = i / 2 * 4 + i % 2;
        fours[2 * (size_t)i] = _mm256_unpacklo_epi64(pairs[first], pairs[first + 2]);
        fours[2 * i + 1] = _mm256_unpackhi_epi64(pairs[first], pairs[first + 2]);
    }
    pb_trade_halves(fours, square, 4);
}
#endif

#endif
