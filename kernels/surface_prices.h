/* The weight of a step on a cost surface. Maps and kernels share these functions, whose IEEE
 * operations give the same bits one at a time or in vectors. */
#ifndef PB_KERNELS_SURFACE_PRICES_H
#define PB_KERNELS_SURFACE_PRICES_H

#include <math.h>

#include "kernels/exp2.h"
#include "kernels/surface.h"

#define PB_MEASURED_WEIGHT_LIMIT (UINT64_C(1) << 51)
#define PB_TOBLER_PACE 0.6 /* seconds a metre at the top speed, which is 6 km/h */

/* A terrain's price, for a cell of a plain surface. */
static inline pb_weight pb_surface_price(double cost, double length, double scale) {
    /* The double below one half makes this round() without a call. */
    int64_t price = (int64_t)(cost * length * scale + 0x1.fffffffffffffp-2);
    return (pb_weight)(price ? price : cost > 0);
}

static inline const pb_row_moves *pb_moves_of_row(const pb_cost_surface *surface, uint32_t row) {
    return surface->rows + (surface->measures->row_lengths ? row : 0);
}

/* A side that is blocked costs 0, and takes no part. */
static inline double pb_mean_of_square(double from, double to, double side, double other_side) {
    return ((from + to) + (side + other_side)) /
           (2 + (side > 0 ? 1.0 : 0.0) + (other_side > 0 ? 1.0 : 0.0));
}

/* What a gradient multiplies a step's length by. Tobler (1993) has a speed of
 * 6 exp(-3.5 |gradient + 0.05|) km/h, whose constant factor is in the length. */
static inline double pb_slope_factor(pb_slope_cost rule, double gradient) {
    if (rule == PB_SLOPE_DISTANCE)
        return sqrt(1 + gradient * gradient);
    return pb_exp2(fabs(gradient + 0.05) * (3.5 * 1.4426950408889634));
}

/* At least 1. From PB_MEASURED_WEIGHT_LIMIT on, or for NaN, it is any number below 2^52. */
static inline pb_weight pb_measured_weight(double cost, double length, double factor,
                                           double scale) {
    pb_weight weight =
        pb_bits_of_real(cost * length * factor * scale + 0x1p52) & ((UINT64_C(1) << 52) - 1);
    return weight + (weight == 0);
}

#endif
