/* Dense matrices of path weights, in 32-bit lanes where the weights allow it. */
#ifndef PB_SEARCH_BHPA_MATRIX_H
#define PB_SEARCH_BHPA_MATRIX_H

#include "kernels/min_plus.h"
#include "kernels/steps.h"

/* A narrow weight is below the limit, so the sum of two is never taken for "far". */
#define PB_BHPA_NARROW_LIMIT (UINT32_C(1) << 30)
#define PB_BHPA_NARROW_FAR PB_MIN_PLUS_FAR

typedef struct pb_bhpa_matrix {
    char *data;
    uint32_t rows, columns; /* the columns are padded, and the padding is far */
    bool wide;
} pb_bhpa_matrix;

/* Rounds a number of columns up to whole vectors of either width. */
static inline uint32_t pb_bhpa_pad(uint32_t columns) {
    const uint32_t lanes = PB_MIN_PLUS_BYTES / sizeof(uint32_t);
    return (columns + lanes - 1) / lanes * lanes;
}

static inline size_t pb_bhpa_lane_bytes(const pb_bhpa_matrix *matrix, size_t lanes) {
    return lanes * (matrix->wide ? sizeof(uint64_t) : sizeof(uint32_t));
}

static inline size_t pb_bhpa_matrix_bytes(const pb_bhpa_matrix *matrix) {
    return pb_bhpa_lane_bytes(matrix, (size_t)matrix->rows * matrix->columns);
}

static inline void *pb_bhpa_entry(const pb_bhpa_matrix *matrix, uint32_t row, uint32_t column) {
    return matrix->data + pb_bhpa_lane_bytes(matrix, (size_t)row * matrix->columns + column);
}

static inline pb_weight pb_bhpa_get(const pb_bhpa_matrix *matrix, uint32_t row, uint32_t column) {
    const void *entry = pb_bhpa_entry(matrix, row, column);
    if (matrix->wide)
        return *(const uint64_t *)entry;
    uint32_t narrow = *(const uint32_t *)entry;
    return narrow == PB_BHPA_NARROW_FAR ? PB_WEIGHT_FAR : narrow;
}

/* A weight too great for a narrow matrix is stored as one that pb_bhpa_overflows notices. */
static inline void pb_bhpa_set(const pb_bhpa_matrix *matrix, uint32_t row, uint32_t column,
                               pb_weight weight) {
    void *entry = pb_bhpa_entry(matrix, row, column);
    if (matrix->wide)
        *(uint64_t *)entry = weight;
    else if (weight < PB_BHPA_NARROW_LIMIT)
        *(uint32_t *)entry = (uint32_t)weight;
    else
        *(uint32_t *)entry = weight == PB_WEIGHT_FAR ? PB_BHPA_NARROW_FAR : PB_BHPA_NARROW_LIMIT;
}

/* Gives `data` memory, not cleared, for pb_aligned_free. False if there is none. */
bool pb_bhpa_matrix_allocate(pb_bhpa_matrix *matrix);

void pb_bhpa_fill_far(const pb_bhpa_matrix *matrix);

/* Whether a narrow matrix holds a weight beyond its limit, and so can't be trusted. */
bool pb_bhpa_overflows(const pb_bhpa_matrix *matrix);

typedef struct pb_bhpa_ratio {
    uint64_t above, below;
} pb_bhpa_ratio;

/* Copies a matrix with every weight multiplied by a ratio that keeps it whole. */
bool pb_bhpa_matrix_rescale(const pb_bhpa_matrix *matrix, pb_bhpa_ratio ratio,
                            pb_bhpa_matrix *copy);

/* Room for pb_bhpa_spread: a term for each row, and a narrow lane for each column. */
typedef struct pb_bhpa_spreader {
    const pb_min_plus_kernels *min_plus;
    pb_min_plus_term *terms;
    uint32_t *lanes;
} pb_bhpa_spreader;

/* Lowers out[i] to the least weights[row] + matrix[row][first + i] over the listed rows. `first`
 * and `count` are padded numbers, and `out` is aligned as a row is. */
void pb_bhpa_spread(const pb_bhpa_spreader *spreader, const pb_bhpa_matrix *matrix,
                    const uint32_t *rows, uint32_t row_count, const pb_weight *weights,
                    uint32_t first, uint32_t count, pb_weight *out);

#endif
