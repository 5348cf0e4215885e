/* Dense matrices of path weights: making, rescaling and multiplying them. */
#include "search/bhpa/matrix.h"

#include "base/aligned.h"

bool pb_bhpa_matrix_allocate(pb_bhpa_matrix *matrix) {
    size_t bytes = pb_bhpa_matrix_bytes(matrix);
    matrix->data = pb_aligned_alloc(PB_MIN_PLUS_BYTES, bytes ? bytes : PB_MIN_PLUS_BYTES);
    return matrix->data;
}

void pb_bhpa_fill_far(const pb_bhpa_matrix *matrix) {
    size_t count = (size_t)matrix->rows * matrix->columns;
    if (matrix->wide) {
        uint64_t *lanes = pb_bhpa_entry(matrix, 0, 0);
        for (size_t i = 0; i < count; i++)
            lanes[i] = PB_WEIGHT_FAR;
    } else {
        uint32_t *lanes = pb_bhpa_entry(matrix, 0, 0);
        for (size_t i = 0; i < count; i++)
            lanes[i] = PB_BHPA_NARROW_FAR;
    }
}

/* A path that saturated can't hide: its pieces are below the limit, so one of its prefixes lies
 * between the limit and "far". */
bool pb_bhpa_overflows(const pb_bhpa_matrix *matrix) {
    if (matrix->wide)
        return false;
    const uint32_t *lanes = pb_bhpa_entry(matrix, 0, 0);
    uint32_t seen = 0;
    for (size_t i = 0; i < (size_t)matrix->rows * matrix->columns; i++)
        seen |= lanes[i] == PB_BHPA_NARROW_FAR ? 0 : lanes[i];
    return seen >= PB_BHPA_NARROW_LIMIT;
}

static bool copy_rescaled(const pb_bhpa_matrix *matrix, pb_bhpa_ratio ratio, pb_bhpa_matrix *copy) {
    if (!pb_bhpa_matrix_allocate(copy))
        return false;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (uint32_t column = 0; column < matrix->columns; column++) {
            pb_weight weight = pb_bhpa_get(matrix, row, column);
            if (weight != PB_WEIGHT_FAR)
                weight = (ratio.below == 1 ? weight : weight / ratio.below) * ratio.above;
            pb_bhpa_set(copy, row, column, weight);
        }
    }
    return true;
}

bool pb_bhpa_matrix_rescale(const pb_bhpa_matrix *matrix, pb_bhpa_ratio ratio,
                            pb_bhpa_matrix *copy) {
    *copy = (pb_bhpa_matrix){NULL, matrix->rows, matrix->columns, matrix->wide};
    if (!matrix->data)
        return true;
    if (!copy_rescaled(matrix, ratio, copy))
        return false;
    if (!pb_bhpa_overflows(copy))
        return true;
    pb_aligned_free(copy->data);
    copy->wide = true;
    return copy_rescaled(matrix, ratio, copy);
}

/* Narrow lanes hold weights as offsets from a base. Takes the rows from `base` up to the limit
 * above it, and returns the least weight beyond them, or PB_WEIGHT_FAR. */
static pb_weight spread_band(const pb_bhpa_spreader *spreader, const pb_bhpa_matrix *matrix,
                             const uint32_t *rows, uint32_t row_count, const pb_weight *weights,
                             uint32_t first, uint32_t count, pb_weight base, pb_weight *out) {
    pb_weight next_base = PB_WEIGHT_FAR;
    size_t terms = 0;
    for (uint32_t i = 0; i < row_count; i++) {
        pb_weight weight = weights[rows[i]];
        if (weight - base < PB_BHPA_NARROW_LIMIT)
            spreader->terms[terms++] =
                (pb_min_plus_term){pb_bhpa_entry(matrix, rows[i], first), weight - base};
        else if (weight > base && weight < next_base)
            next_base = weight;
    }
    uint32_t *lanes = spreader->lanes;
    pb_bhpa_fill_far(&(pb_bhpa_matrix){(char *)lanes, 1, count, false});
    spreader->min_plus->lower[false](lanes, count * sizeof *lanes, spreader->terms, terms);
    spreader->min_plus->widen(out, lanes, count, base);
    return next_base;
}

void pb_bhpa_spread(const pb_bhpa_spreader *spreader, const pb_bhpa_matrix *matrix,
                    const uint32_t *rows, uint32_t row_count, const pb_weight *weights,
                    uint32_t first, uint32_t count, pb_weight *out) {
    if (matrix->wide) {
        for (uint32_t i = 0; i < row_count; i++)
            spreader->terms[i] =
                (pb_min_plus_term){pb_bhpa_entry(matrix, rows[i], first), weights[rows[i]]};
        spreader->min_plus->lower[true](out, count * sizeof *out, spreader->terms, row_count);
        return;
    }
    pb_weight base = PB_WEIGHT_FAR;
    for (uint32_t i = 0; i < row_count; i++)
        base = weights[rows[i]] < base ? weights[rows[i]] : base;
    while (base != PB_WEIGHT_FAR)
        base = spread_band(spreader, matrix, rows, row_count, weights, first, count, base, out);
}
