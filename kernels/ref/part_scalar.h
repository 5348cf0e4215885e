/* The parts of a tile's line in plain C: one lane each. */
#ifndef PB_KERNELS_REF_PART_SCALAR_H
#define PB_KERNELS_REF_PART_SCALAR_H

#include "kernels/tile_lane.h"

#define PB_PART_LANES 1

typedef pb_lane pb_part;

PB_INLINE pb_part pb_part_gather(const void *const *from) {
    return pb_lane_at(from[0]);
}

PB_INLINE void pb_parts_gather_pairs(const uint64_t *const *pairs, pb_part *first,
                                     pb_part *second) {
    *first = (pb_lane)pairs[0][0];
    *second = (pb_lane)pairs[0][1];
}

PB_INLINE pb_part pb_part_max(pb_part a, pb_part b) {
    return (pb_signed_lane)a > (pb_signed_lane)b ? a : b;
}

PB_INLINE pb_part pb_part_above(pb_part a, pb_part b) {
    return 0 - (pb_part)((pb_signed_lane)a > (pb_signed_lane)b);
}

PB_INLINE bool pb_part_any(pb_part mask) {
    return mask != 0;
}

/* The last lane of `before`, and then all but the last of `part`. */
PB_INLINE pb_part pb_part_up(pb_part before, pb_part part) {
    (void)part;
    return before;
}

/* All but the first lane of `part`, and then the first of `after`. */
PB_INLINE pb_part pb_part_down(pb_part part, pb_part after) {
    (void)part;
    return after;
}

PB_INLINE void pb_parts_transpose(const pb_part *square) {
    (void)square;
}

#endif
