/* The product of a sparse vector and a dense matrix, where sums are minima and products are sums.
 */
#ifndef PB_KERNELS_MIN_PLUS_H
#define PB_KERNELS_MIN_PLUS_H

#include <pathbake/engine.h>

/* Rows are aligned to this, and their length is a multiple of it. */
enum { PB_MIN_PLUS_BYTES = 64 };

typedef struct pb_min_plus_term {
    const void *row;
    uint64_t weight;
} pb_min_plus_term;

/* Lowers each out[i] to the least term.weight + term.row[i]. `out` may be one of the rows. Values
 * and weights are below 2^31 in 32-bit lanes, and below 2^62 in 64-bit ones. */
typedef void (*pb_min_plus_fn)(void *out, size_t bytes, const pb_min_plus_term *terms,
                               size_t count);

#define PB_MIN_PLUS_FAR UINT32_C(0x7fffffff)

typedef struct pb_min_plus_kernels {
    pb_min_plus_fn lower[2]; /* for 32-bit lanes, then for 64 */
    /* Lowers each out[i] to base + lanes[i], unless that lane is PB_MIN_PLUS_FAR. */
    void (*widen)(uint64_t *out, const uint32_t *lanes, size_t count, uint64_t base);
} pb_min_plus_kernels;

extern const pb_min_plus_kernels pb_min_plus_scalar, pb_min_plus_avx2, pb_min_plus_avx512,
    pb_min_plus_neon;

/* `isa` must be available, and not PB_ISA_AUTO. */
const pb_min_plus_kernels *pb_min_plus_for(pb_isa isa);

#endif
