/* The parts of a tile's line in NEON's vectors, on AArch64. */
#ifndef PB_KERNELS_ARM_PART_NEON_H
#define PB_KERNELS_ARM_PART_NEON_H

#include <arm_neon.h>

#include "kernels/tile_lane.h"

#define PB_PART_LANES (PB_TILE_WIDE ? 2 : 4)

typedef pb_lane pb_part __attribute__((vector_size(16), may_alias));
typedef pb_signed_lane pb_signed_part __attribute__((vector_size(16)));

PB_INLINE pb_part pb_part_gather(const void *const *from) {
    pb_part part = {0};
    PB_EACH_VECTOR (i, PB_PART_LANES)
        part[i] = pb_lane_at(from[i]);
    return part;
}

PB_INLINE void pb_parts_gather_pairs(const uint64_t *const *pairs, pb_part *first,
                                     pb_part *second) {
#if PB_TILE_WIDE
    uint64x2_t a = vld1q_u64(pairs[0]), b = vld1q_u64(pairs[1]);
    *first = (pb_part)vzip1q_u64(a, b);
    *second = (pb_part)vzip2q_u64(a, b);
#else
    uint32x4_t a = vmovn_high_u64(vmovn_u64(vld1q_u64(pairs[0])), vld1q_u64(pairs[1]));
    uint32x4_t b = vmovn_high_u64(vmovn_u64(vld1q_u64(pairs[2])), vld1q_u64(pairs[3]));
    *first = (pb_part)vuzp1q_u32(a, b);
    *second = (pb_part)vuzp2q_u32(a, b);
#endif
}

PB_INLINE pb_part pb_part_above(pb_part a, pb_part b) {
    return (pb_part)((pb_signed_part)a > (pb_signed_part)b);
}

PB_INLINE pb_part pb_part_max(pb_part a, pb_part b) {
    if (PB_TILE_WIDE)
        return (pb_part)vbslq_u32((uint32x4_t)pb_part_above(a, b), (uint32x4_t)a, (uint32x4_t)b);
    return (pb_part)vmaxq_s32((int32x4_t)a, (int32x4_t)b);
}

PB_INLINE bool pb_part_any(pb_part mask) {
    return vmaxvq_u32((uint32x4_t)mask) != 0;
}

PB_INLINE pb_part pb_part_up(pb_part before, pb_part part) {
    return (pb_part)vextq_u32((uint32x4_t)before, (uint32x4_t)part, PB_TILE_WIDE ? 2 : 3);
}

PB_INLINE pb_part pb_part_down(pb_part part, pb_part after) {
    return (pb_part)vextq_u32((uint32x4_t)part, (uint32x4_t)after, PB_TILE_WIDE ? 2 : 1);
}

PB_INLINE void pb_parts_transpose(pb_part *square) {
    enum { HALF = PB_PART_LANES / 2 };
#if !PB_TILE_WIDE
    PB_EACH_VECTOR (i, HALF) {
        uint32x4_t first = (uint32x4_t)square[2 * i], second = (uint32x4_t)square[2 * i + 1];
        square[2 * i] = (pb_part)vtrn1q_u32(first, second);
        square[2 * i + 1] = (pb_part)vtrn2q_u32(first, second);
    }
#endif
    PB_EACH_VECTOR (i, HALF) {
        uint64x2_t first = (uint64x2_t)square[i], second = (uint64x2_t)square[i + HALF];
        square[i] = (pb_part)vtrn1q_u64(first, second);
        square[i + HALF] = (pb_part)vtrn2q_u64(first, second);
    }
}

#endif
