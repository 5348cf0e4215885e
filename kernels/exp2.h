/* The one exponential that all kernels share. Unlike libm's, it is the same on every CPU. */
#ifndef PB_KERNELS_EXP2_H
#define PB_KERNELS_EXP2_H

#include <stdint.h>
#include <string.h>

/* Added to a number, this leaves the nearest whole number in the low bits. */
#define PB_ROUNDER 0x1.8p52

/* 2^f to a relative 1e-8, for f from -1/2 to 1/2 and its square f2, be they doubles or vectors. The
 * terms of the Taylor series are paired up to shorten the chain of dependent operations. */
#define PB_EXP2_SERIES(f, f2)                                                                      \
    (((1 + (f)*0.6931471805599453) + (f2) * (0.2402265069591007 + (f)*0.05550410866482158)) +      \
     ((f2) * (f2)) * ((0.009618129107628477 + (f)*0.0013333558146428443) +                         \
                      (f2) * (0.00015403530393381608 + (f)*1.525273380405984e-05)))

static inline uint64_t pb_bits_of_real(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* For a power from -1000 to 1000. */
static inline double pb_exp2(double power) {
    double shifted = power + PB_ROUNDER, f = power - (shifted - PB_ROUNDER), f2 = f * f, result;
    uint64_t bits = pb_bits_of_real(PB_EXP2_SERIES(f, f2)) + (pb_bits_of_real(shifted) << 52);
    memcpy(&result, &bits, sizeof result);
    return result;
}

#endif
