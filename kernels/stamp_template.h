/* The influence kernels, written once over vectors of doubles. The including file defines
 * PB_SQRT(v), the square root of each lane. */
#include <math.h>

#include "kernels/reals.h"
#include "kernels/stamp.h"

enum { STRIP_VECTORS = 4 };

static const double lane_numbers[PB_STAMP_SLACK] = {0, 1, 2, 3, 4, 5, 6, 7};

/* Beside `bias`, a double has no bits left below the resolution. */
PB_INLINE pb_reals to_fixed(pb_reals terms, double bias) {
    return (terms + bias) - bias;
}

PB_INLINE pb_reals squared_gaps(const double *places, double centre) {
    pb_reals gaps = pb_rload(places) - centre;
    return gaps * gaps;
}

/* What a patch's rows share across its columns. */
typedef struct row_factors {
    double room[PB_STAMP_SIDE]; /* the squared gap in x that is still within reach */
    double part[PB_STAMP_SIDE]; /* Gaussian: the row's factor. Linear: its squared gap in y. */
} row_factors;

/* Keeps the factors of a few vectors of columns in registers, and goes down the rows. A Gaussian is
 * the product of one in x and one in y, so a cell costs a multiplication, not an exponential. */
PB_INLINE void add_to_strip(const pb_stamp *stamp, double bias, const pb_patch *patch,
                            const row_factors *rows, size_t first, unsigned vectors,
                            pb_falloff falloff) {
    const double peak = stamp->peak, rate = stamp->rate;
    pb_reals gaps[STRIP_VECTORS], factors[STRIP_VECTORS];
    PB_EACH_VECTOR (v, vectors) {
        gaps[v] = squared_gaps(patch->column_x + first + v * PB_REAL_LANES, stamp->x);
        factors[v] = falloff == PB_FALLOFF_GAUSSIAN ? pb_rexp2(gaps[v] * rate) : gaps[v];
    }
    /* Lanes past the last column get a NaN, which is within no reach. */
    double last_lanes = (double)(int)(patch->columns - first - (vectors - 1) * PB_REAL_LANES);
    gaps[vectors - 1] = (pb_reals)((pb_real_bits)gaps[vectors - 1] |
                                   (pb_real_bits)(pb_rload(lane_numbers) >= last_lanes));

    double *sums = patch->sums + first;
    const size_t pitch = patch->pitch, row_count = patch->rows;
    for (size_t row = 0; row < row_count; row++) {
        const double room = rows->room[row], part = rows->part[row];
        PB_EACH_VECTOR (v, vectors) {
            pb_reals terms = (pb_reals){0} + peak;
            if (falloff == PB_FALLOFF_GAUSSIAN)
                terms = to_fixed(factors[v] * part, bias);
            else if (falloff == PB_FALLOFF_LINEAR)
                terms = to_fixed(peak * (1 + rate * PB_SQRT(factors[v] + part)), bias);
            double *at = sums + row * pitch + v * PB_REAL_LANES;
            pb_rstore(at, pb_rload(at) + pb_rwhere(gaps[v] <= room, terms));
        }
    }
}

PB_INLINE void add_with_falloff(const pb_stamp *stamp, double bias, const pb_patch *patch,
                                pb_falloff falloff) {
    row_factors rows;
    for (size_t row = 0; row < patch->rows; row += PB_REAL_LANES) {
        pb_reals gaps = squared_gaps(patch->row_y + row, stamp->y);
        pb_rstore(rows.room + row, stamp->reach - gaps);
        pb_rstore(rows.part + row, falloff == PB_FALLOFF_GAUSSIAN
                                       ? stamp->peak * pb_rexp2(gaps * stamp->rate)
                                       : gaps);
    }
    for (size_t first = 0; first < patch->columns; first += STRIP_VECTORS * PB_REAL_LANES) {
        size_t left = patch->columns - first;
        if (left > 3 * PB_REAL_LANES)
            add_to_strip(stamp, bias, patch, &rows, first, 4, falloff);
        else if (left > 2 * PB_REAL_LANES)
            add_to_strip(stamp, bias, patch, &rows, first, 3, falloff);
        else if (left > PB_REAL_LANES)
            add_to_strip(stamp, bias, patch, &rows, first, 2, falloff);
        else
            add_to_strip(stamp, bias, patch, &rows, first, 1, falloff);
    }
}

static void add_to_patch(const pb_stamp *stamp, double capacity, const pb_patch *patch) {
    double bias = copysign(capacity, stamp->peak);
    if (stamp->falloff == PB_FALLOFF_GAUSSIAN)
        add_with_falloff(stamp, bias, patch, PB_FALLOFF_GAUSSIAN);
    else if (stamp->falloff == PB_FALLOFF_LINEAR)
        add_with_falloff(stamp, bias, patch, PB_FALLOFF_LINEAR);
    else
        add_with_falloff(stamp, bias, patch, PB_FALLOFF_CONSTANT);
}

static void sample(const pb_stamp *stamp, double capacity, const double *x, const double *y,
                   size_t count, double *terms) {
    double bias = copysign(capacity, stamp->peak);
    for (size_t i = 0; i < count; i += PB_REAL_LANES) {
        pb_reals gaps = squared_gaps(x + i, stamp->x) + squared_gaps(y + i, stamp->y);
        pb_reals shares = (pb_reals){0} + 1;
        if (stamp->falloff == PB_FALLOFF_GAUSSIAN)
            shares = pb_rexp2(gaps * stamp->rate);
        else if (stamp->falloff == PB_FALLOFF_LINEAR)
            shares = 1 + stamp->rate * PB_SQRT(gaps);
        pb_rstore(terms + i, pb_rwhere(gaps <= stamp->reach, to_fixed(stamp->peak * shares, bias)));
    }
}

/* Plain, which compilers vectorise well. */
static void to_floats(const double *restrict sums, size_t count, float *restrict values) {
    for (size_t i = 0; i < count; i++)
        values[i] = (float)sums[i];
}

const pb_stamp_kernels PB_KERNEL(pb_stamp) = {add_to_patch, sample, to_floats};
