/* A wide line of a tile in one 512-bit vector. */
#ifndef PB_KERNELS_X86_PART_AVX512_H
#define PB_KERNELS_X86_PART_AVX512_H

#ifndef PB_EMULATED_AVX512
#include <immintrin.h>
#endif

#include "kernels/tile_lane.h"

#define PB_PART_LANES 8

typedef uint64_t pb_part __attribute__((vector_size(64), may_alias));
typedef int64_t pb_signed_part __attribute__((vector_size(64)));

PB_INLINE pb_part pb_part_gather(const void *const *from) {
    pb_part part = {0};
    PB_EACH_VECTOR (i, 8)
        part[i] = pb_lane_at(from[i]);
    return part;
}

PB_INLINE void pb_parts_gather_pairs(const uint64_t *const *pairs, pb_part *first,
                                     pb_part *second) {
    *first = (pb_part){pairs[0][0], pairs[1][0], pairs[2][0], pairs[3][0],
                       pairs[4][0], pairs[5][0], pairs[6][0], pairs[7][0]};
    *second = (pb_part){pairs[0][1], pairs[1][1], pairs[2][1], pairs[3][1],
                        pairs[4][1], pairs[5][1], pairs[6][1], pairs[7][1]};
}

PB_INLINE pb_part pb_part_max(pb_part a, pb_part b) {
    return (pb_part)_mm512_max_epi64((__m512i)a, (__m512i)b);
}

PB_INLINE pb_part pb_part_above(pb_part a, pb_part b) {
    return (pb_part)((pb_signed_part)a > (pb_signed_part)b);
}

PB_INLINE bool pb_part_any(pb_part mask) {
    return _mm512_test_epi64_mask((__m512i)mask, (__m512i)mask) != 0;
}

/* Lanes 8 to 15 are those of `second`. */
PB_INLINE pb_part pb_part_pick(pb_part first, pb_part second, pb_part lanes) {
    return (pb_part)_mm512_permutex2var_epi64((__m512i)first, (__m512i)lanes, (__m512i)second);
}

PB_INLINE pb_part pb_part_up(pb_part before, pb_part part) {
    return pb_part_pick(before, part, (pb_part){7, 8, 9, 10, 11, 12, 13, 14});
}

PB_INLINE pb_part pb_part_down(pb_part part, pb_part after) {
    return pb_part_pick(part, after, (pb_part){1, 2, 3, 4, 5, 6, 7, 8});
}

/* Three perfect shuffles. */
PB_INLINE void pb_parts_transpose(pb_part *square) {
    const pb_part low = {0, 8, 1, 9, 2, 10, 3, 11};
    PB_EACH_VECTOR (round, 3) {
        pb_part mixed[8];
        PB_EACH_VECTOR (i, 8)
            mixed[i] = pb_part_pick(square[i / 2], square[i / 2 + 4], low + (uint64_t)(i % 2) * 4);
        PB_EACH_VECTOR (i, 8)
            square[i] = mixed[i];
    }
}

#endif
