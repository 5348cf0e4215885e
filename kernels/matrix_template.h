/* The matrix kernels, written once, mostly as loops that the compiler turns into each instruction
 * set's vectors. A variant that can write around the cache defines PB_STREAMS, pb_stream_line and
 * pb_stream_fence. */
#include <math.h>
#include <string.h>

#include "kernels/matrix.h"

enum { LINE = 64, CHUNK = 32, TILE = 16, STRIP_VECTORS = 8 };

typedef union value_chunk {
    _Alignas(LINE) double f64[CHUNK];
    float f32[CHUNK];
    uint32_t u32[CHUNK];
    uint16_t u16[CHUNK];
} value_chunk;

#ifndef PB_STREAMS
PB_INLINE void pb_stream_line(char *to, const char *from) {
    memcpy(to, from, LINE);
}

static void pb_stream_fence(void) {}
#endif

/* Keeps a strip of the row in registers while every arc passes over it. */
PB_INLINE void pull_strip(char *to, pb_rows rows, unsigned vectors, const pb_row_arc *arcs,
                          size_t count, bool wide) {
    pb_vec costs[STRIP_VECTORS];
    PB_EACH_VECTOR (v, vectors) {
        costs[v] = pb_vsplat(pb_far_lane(wide), wide);
    }
    for (const pb_row_arc *arc = arcs; arc < arcs + count; arc++) {
        const char *from = pb_row(rows, arc->row);
        pb_vec weight = pb_vsplat(arc->weight, wide);
        PB_EACH_VECTOR (v, vectors) {
            pb_vec onward = pb_vload(from + (size_t)v * PB_VEC_BYTES(wide), wide);
            costs[v] = pb_vmin(costs[v], pb_vadd(onward, weight, wide), wide);
        }
    }
    PB_EACH_VECTOR (v, vectors) {
        pb_vstore(to + (size_t)v * PB_VEC_BYTES(wide), costs[v], wide);
    }
}

typedef struct key_shape {
    unsigned row_bits, dropped_bits;
} key_shape;

/* Drops as few of the weights' low bits as will make room for the row. */
PB_INLINE key_shape shape_keys(uint64_t weights, uint64_t rows, unsigned key_bits) {
    unsigned row_bits = 64 - (unsigned)__builtin_clzll(rows | 1);
    unsigned bits = row_bits + 64 - (unsigned)__builtin_clzll(weights | 1);
    return (key_shape){row_bits, bits > key_bits ? bits - key_bits : 0};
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
    {clear_32, gather_32, scatter_32, transpose_32, prune_32, pull_32, push_32, relax_32,
     convert_32, pb_stream_fence},
    {clear_64, gather_64, scatter_64, transpose_64, prune_64, pull_64, push_64, relax_64,
     convert_64, pb_stream_fence},
};
