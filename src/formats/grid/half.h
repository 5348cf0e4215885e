/* IEEE's 16-bit floats, which arrays and rasters may hold. */
#ifndef PB_FORMATS_GRID_HALF_H
#define PB_FORMATS_GRID_HALF_H

#include <math.h>
#include <stdint.h>

static inline double pb_from_half(uint32_t bits) {
    int exponent = (int)(bits >> 10 & 0x1F);
    uint32_t fraction = bits & 0x3FF;
    double size = exponent == 0x1F ? (fraction ? NAN : INFINITY)
                  : exponent       ? ldexp(fraction + 0x400, exponent - 25)
                                   : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

#endif
