/* The matrix kernels, written once as loops that the compiler turns into each instruction set's
 * vectors. A variant that can write around the cache defines PB_STREAMS, pb_stream_line and
 * pb_stream_fence. */
#include <math.h>
#include <string.h>

#include "kernels/matrix.h"

enum { LINE = 64, CHUNK = 256, TILE = 16 };

#ifndef PB_STREAMS
PB_INLINE void pb_stream_line(char *to, const char *from) {
    memcpy(to, from, LINE);
}

static void pb_stream_fence(void) {}
#endif

/* Whole cache lines are written without being read first. */
PB_INLINE void stream_bytes(char *to, const char *from, size_t bytes) {
    size_t at = (size_t)(-(uintptr_t)to % LINE);
    at = at < bytes ? at : bytes;
    memcpy(to, from, at);
    for (; bytes - at >= LINE; at += LINE)
        pb_stream_line(to + at, from + at);
    memcpy(to + at, from + at, bytes - at);
}

/* Without a branch, which would keep a division out of the vectors. */
PB_INLINE double infinite_if(bool far, double cost) {
    return cost + (far ? (double)INFINITY : 0.0);
}

/* Adding 2^52 rounds to nearest, and leaves the integer in the low bits. */
PB_INLINE uint32_t rounded(double value) {
    uint64_t bits;
    value += 0x1p52;
    memcpy(&bits, &value, sizeof bits);
    return (uint32_t)bits;
}

#define LANE uint32_t
#define SIGNED_LANE int32_t
#define FAR PB_MIN_PLUS_FAR
#define SIZED(name) name##_32
#include "kernels/matrix_lanes_template.h"

#define LANE uint64_t
#define SIGNED_LANE int64_t
#define FAR PB_WEIGHT_FAR
#define SIZED(name) name##_64
#include "kernels/matrix_lanes_template.h"

const pb_matrix_kernels PB_KERNEL(pb_matrix_kernels)[2] = {
    {clear_32, gather_32, scatter_32, transpose_32, prune_32, push_32, relax_32, convert_32,
     pb_stream_fence},
    {clear_64, gather_64, scatter_64, transpose_64, prune_64, push_64, relax_64, convert_64,
     pb_stream_fence},
};
