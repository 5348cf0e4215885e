/* Vectors of doubles, in the compiler's vector notation, and the one exponential that all kernels
 * share. Include an instruction set's primitives first. Each lane is computed by the same IEEE
 * operations at any width, so results do not depend on the instruction set. */
#ifndef PB_KERNELS_REALS_H
#define PB_KERNELS_REALS_H

#include <string.h>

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
    pb_reals shifted = power + 0x1.8p52; /* its low bits now hold the nearest whole number */
    pb_reals f = power - (shifted - 0x1.8p52);
    pb_reals f2 = f * f;
    /* The Taylor series of 2^f, paired up to shorten the chain of dependent operations. */
    pb_reals terms01 = 1 + f * 0.6931471805599453;
    pb_reals terms23 = 0.2402265069591007 + f * 0.05550410866482158;
    pb_reals terms45 = 0.009618129107628477 + f * 0.0013333558146428443;
    pb_reals terms67 = 0.00015403530393381608 + f * 1.525273380405984e-05;
    pb_reals series = (terms01 + f2 * terms23) + (f2 * f2) * (terms45 + f2 * terms67);
    return pb_rwhere(power >= -1000.0, (pb_real_bits)series + ((pb_real_bits)shifted << 52));
}

#endif
