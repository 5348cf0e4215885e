/* Adds one source of an influence field to the sites around it.
 *
 * Sums are fixed-point numbers held in doubles: every term is rounded to a multiple of one power of
 * two, and no sum passes 2^52 of those, so no addition rounds. */
#ifndef PB_KERNELS_STAMP_H
#define PB_KERNELS_STAMP_H

#include <pathbake/field.h>

enum {
    PB_STAMP_SIDE = 256, /* the most rows or points in one call */
    /* Kernels work in whole vectors. They may read this many items past the end of any array or
     * row, and write back those of the sums unchanged. */
    PB_STAMP_SLACK = 8,
};

/* A source, ready to be added. Negating `peak` gives exactly the negated terms. */
typedef struct pb_stamp {
    double x, y; /* in the plane */
    double peak;
    double reach; /* the radius, squared */
    /* Gaussian: the term is peak * 2^(rate * d^2). Linear: it is peak * (1 + rate * d). */
    double rate;
    pb_falloff falloff;
} pb_stamp;

/* Sites in rows and columns. A column or row at infinity gets nothing. */
typedef struct pb_patch {
    double *sums;
    size_t pitch; /* from one row of sums to the next */
    const double *column_x, *row_y;
    size_t columns, rows;
} pb_patch;

/* `capacity` is 2^52 times the resolution, and no less than the peak's size. */
typedef struct pb_stamp_kernels {
    void (*add_to_patch)(const pb_stamp *stamp, double capacity, const pb_patch *patch);
    /* Stores the term of each point. */
    void (*sample)(const pb_stamp *stamp, double capacity, const double *x, const double *y,
                   size_t count, double *terms);
    /* Rounds sums to floats. It keeps within `count`. */
    void (*to_floats)(const double *sums, size_t count, float *values);
} pb_stamp_kernels;

extern const pb_stamp_kernels pb_stamp_scalar, pb_stamp_avx2, pb_stamp_avx512, pb_stamp_neon;

/* `isa` must be available, and not PB_ISA_AUTO. */
const pb_stamp_kernels *pb_stamp_for(pb_isa isa);

#endif
