/* Vectors of doubles, in the compiler's vector notation, and their
 * exponential. Include an instruction set's primitives first. Each lane is computed by the same
 * IEEE operations at any width, so results do not depend on the instruction set. */
#ifndef PB_KERNELS_REALS_H
#define PB_KERNELS_REALS_H

#include <string.h>

#include "kernels/exp2.h"
#include "kernels/vec.h"

#define PB_REAL_LANES (PB_VEC_BYTES(true) / sizeof(double))

typedef double pb_reals __attribute__((vector_size(PB_VEC_BYTES(true))));
typedef uint64_t pb_real_bits __attribute__((vector_size(PB_VEC_BYTES(true))));

PB_INLINE pb_reals pb_rload(const double *from) {
    pb_reals v;
    memcpy(&v, from, sizeof v);
    return v;
}

PB_INLINE void pb_rstore(double *to, pb_reals v) {
    memcpy(to, &v, sizeof v);
}

/* `v` in the lanes where a comparison held, and 0 in the others. */
#define pb_rwhere(comparison, v) ((pb_reals)((pb_real_bits)(comparison) & (pb_real_bits)(v)))

/* 2^power to a relative 1e-8, for a power of at most 0; exactly 1 at 0. Below -1000 it gives 0. */
PB_INLINE pb_reals pb_rexp2(pb_reals power) {
    pb_reals shifted = power + PB_ROUNDER, f = power - (shifted - PB_ROUNDER), f2 = f * f;
    pb_reals series = PB_EXP2_SERIES(f, f2);
    return pb_rwhere(power >= -1000.0, (pb_real_bits)series + ((pb_real_bits)shifted << 52));
}

#endif
