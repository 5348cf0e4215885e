/* The kernels of dense matrices, beside those of min_plus.h.
 *
 * A row is an array of 32-bit or 64-bit costs, called lanes, aligned and padded to
 * PB_MIN_PLUS_BYTES. A lane without a path is "far", and no lane is above that. */
#ifndef PB_KERNELS_MATRIX_H
#define PB_KERNELS_MATRIX_H

#include <pathbake/array_file.h>

#include "kernels/min_plus.h"
#include "kernels/steps.h"

enum { PB_GROUP_LANES = 16 };

static inline uint64_t pb_far_lane(bool wide) {
    return wide ? PB_WEIGHT_FAR : PB_MIN_PLUS_FAR;
}

static inline size_t pb_lane_size(bool wide) {
    return wide ? 8 : 4;
}

static inline size_t pb_row_bytes(size_t lanes, bool wide) {
    return (lanes * pb_lane_size(wide) + PB_MIN_PLUS_BYTES - 1) & ~(size_t)(PB_MIN_PLUS_BYTES - 1);
}

/* Long rows lie an odd number of cache lines apart, so that a column spreads over the cache. */
static inline size_t pb_row_stride(size_t lanes, bool wide) {
    size_t bytes = pb_row_bytes(lanes, wide);
    return bytes >= 512 ? bytes | PB_MIN_PLUS_BYTES : bytes;
}

static inline uint64_t pb_lane_at(const void *row, size_t lane, bool wide) {
    return wide ? ((const uint64_t *)row)[lane] : ((const uint32_t *)row)[lane];
}

static inline void pb_set_lane(void *row, size_t lane, uint64_t cost, bool wide) {
    if (wide)
        ((uint64_t *)row)[lane] = cost;
    else
        ((uint32_t *)row)[lane] = (uint32_t)cost;
}

typedef struct pb_rows {
    char *first;
    size_t stride; /* in bytes */
} pb_rows;

static inline void *pb_row(pb_rows rows, size_t index) {
    return rows.first + index * rows.stride;
}

/* An arc to the node that has this row. Packed, as there are some ten for each node of a map. */
typedef struct __attribute__((packed, aligned(4))) pb_row_arc {
    uint64_t weight;
    uint32_t row;
} pb_row_arc;

/* How lanes become a matrix's values. */
typedef struct pb_value_format {
    pb_dtype type;
    double units;      /* weight units in one map unit */
    double inverse[2]; /* two parts that divide a 32-bit lane by `units` exactly, or zeroes */
    double scale;      /* of integer types */
    uint64_t largest;  /* the dearest weight that the type holds */
    bool past_cache;   /* the matrix is too large to stay in the cache, so write around it */
} pb_value_format;

typedef struct pb_matrix_kernels {
    /* Makes every lane far. */
    void (*clear)(void *row, size_t bytes);
    /* to[i] = from[index[i]] */
    void (*gather)(void *to, const void *from, const uint32_t *index, size_t count);
    /* Lowers to[index[i]] to from[i]. */
    void (*scatter)(void *to, const void *from, const uint32_t *index, size_t count);
    /* Row i of `to` becomes column i of `from`, which has `rows` rows and `columns` columns. */
    void (*transpose)(pb_rows to, pb_rows from, size_t rows, size_t columns);
    /* From a node's arcs to `count` others, and the true costs `among` those, finds its true costs
     * to them. Returns how many arcs it `kept`: just those that no cheaper one can stand in for.
     * It sets the padding of `arcs`. */
    size_t (*prune)(void *costs, void *arcs, size_t count, pb_rows among, pb_row_arc *kept);
    /* Sets each lane to the least, over the arcs, of the weight plus that lane of the arc's row. */
    void (*pull)(void *row, size_t bytes, pb_rows rows, const pb_row_arc *arcs, size_t count);
    /* For each arc, lowers its row of PB_GROUP_LANES lanes to `from` plus its weight. */
    void (*push)(void *rows, const void *from, const pb_row_arc *arcs, size_t count);
    /* Lowers `to` to `from` plus a weight, and returns whether any lane fell. */
    bool (*relax)(void *to, const void *from, uint64_t weight, size_t bytes);
    /* Returns false if the type can't hold some cost. `values` needs only its type's alignment. */
    bool (*convert)(void *values, const void *lanes, size_t count, const pb_value_format *format);
    /* Orders this thread's writes around the cache before whatever it does next. */
    void (*fence)(void);
} pb_matrix_kernels;

/* Each variant has its kernels for 32-bit lanes, then those for 64. */
extern const pb_matrix_kernels pb_matrix_kernels_scalar[2], pb_matrix_kernels_avx2[2],
    pb_matrix_kernels_avx512[2], pb_matrix_kernels_neon[2];

/* `isa` must be available, and not PB_ISA_AUTO. */
const pb_matrix_kernels *pb_matrix_kernels_for(pb_isa isa, bool wide);

#endif
