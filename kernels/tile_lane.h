/* The lane of the tile kernels in a file that has set PB_TILE_WIDE to 0 or 1. */
#ifndef PB_KERNELS_TILE_LANE_H
#define PB_KERNELS_TILE_LANE_H

#include <string.h>

#include "kernels/vec.h"

/* Unoptimised, the inlined copies take very long to compile. */
#ifndef __OPTIMIZE__
#undef PB_INLINE
#define PB_INLINE static inline
#endif

#if PB_TILE_WIDE
typedef uint64_t pb_lane;
typedef int64_t pb_signed_lane;
#else
typedef uint32_t pb_lane;
typedef int32_t pb_signed_lane;
#endif

PB_INLINE pb_lane pb_lane_at(const void *from) {
    pb_lane lane;
    memcpy(&lane, from, sizeof lane);
    return lane;
}

#endif
