/* Works out a block's matrices by eliminating its seam: nested dissection (George, 1973) in the
 * min-plus algebra. A leaf is treated as if all of its cells were seam. */
#include <string.h>

#include "search/bhpa/block.h"

enum {
    PIVOTS_AT_ONCE = 16,
    TERMS_AT_ONCE = 64,
    WORK_PER_TASK = 1 << 19, /* in sums */
    LEAF_CELLS = (PB_BHPA_LEAF_SIDE + 1) * (PB_BHPA_LEAF_SIDE + 1),
};

/* The weights between all cells of a block's front, while they are being lowered. */
typedef struct front {
    pb_bhpa_matrix matrix;
    pb_min_plus_fn min_plus;
    uint32_t seam_count;
    uint32_t first_pivot, pivot_end; /* the pivots that rows are passing through now */
    bool symmetric;
} front;

static bool start_front(pb_worker *worker, const pb_bhpa_input *input, uint32_t seam_count,
                        uint32_t boundary_count, bool wide, front *f) {
    uint32_t size = pb_bhpa_pad(seam_count) + pb_bhpa_pad(boundary_count);
    *f = (front){.matrix = {NULL, size, size, wide},
                 .min_plus = input->min_plus->lower[wide],
                 .seam_count = seam_count,
                 .symmetric = input->map->symmetric};
    f->matrix.data = pb_scratch(worker, pb_bhpa_matrix_bytes(&f->matrix) + 1, 1);
    if (f->matrix.data)
        pb_bhpa_fill_far(&f->matrix);
    return f->matrix.data;
}

/* Whether the way from a row's cell to a pivot is no better than that through another pivot. Every
 * step weighs something, so two pivots can't excuse each other. */
static inline bool is_implied(const pb_bhpa_matrix *matrix, uint32_t row, uint32_t pivot,
                              uint32_t other, pb_weight weight) {
    return pb_bhpa_get(matrix, row, other) + pb_bhpa_get(matrix, other, pivot) <= weight;
}

/* Lowers a row, from a column on, by the paths through some pivots. Their own rows must already
 * allow for each other. */
static void pass_through(const front *f, uint32_t row, uint32_t first_column, uint32_t begin,
                         uint32_t end) {
    const pb_bhpa_matrix matrix = f->matrix;
    void *out = pb_bhpa_entry(&matrix, row, first_column);
    size_t bytes = pb_bhpa_lane_bytes(&matrix, matrix.columns - first_column);
    pb_min_plus_term terms[TERMS_AT_ONCE];
    size_t count = 0;
    for (uint32_t pivot = begin; pivot < end; pivot++) {
        pb_weight weight = pb_bhpa_get(&matrix, row, pivot);
        if (weight == PB_WEIGHT_FAR ||
            (pivot > begin && is_implied(&matrix, row, pivot, pivot - 1, weight)) ||
            (pivot + 1 < end && is_implied(&matrix, row, pivot, pivot + 1, weight)))
            continue;
        terms[count++] = (pb_min_plus_term){pb_bhpa_entry(&matrix, pivot, first_column), weight};
        if (count == TERMS_AT_ONCE) {
            f->min_plus(out, bytes, terms, count);
            count = 0;
        }
    }
    if (count > 0)
        f->min_plus(out, bytes, terms, count);
}

static pb_status for_rows(pb_worker *worker, front *f, uint32_t rows, pb_range_fn body) {
    size_t work_per_row = (size_t)(f->pivot_end - f->first_pivot) * f->matrix.columns;
    size_t grain = WORK_PER_TASK / (work_per_row + 1) + 1;
    return rows <= grain ? body(worker, 0, rows, f) : pb_for(worker, rows, grain, body, f);
}

static pb_status lower_seam_rows(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const front *f = context;
    for (uint32_t row = (uint32_t)begin; row < end; row++)
        if (row < f->first_pivot || row >= f->pivot_end)
            pass_through(f, row, 0, f->first_pivot, f->pivot_end);
    return PB_OK;
}

/* Floyd and Warshall's algorithm on the seam's rows, a few pivots at a time. */
static pb_status close_seam(pb_worker *worker, front *f) {
    pb_status status = PB_OK;
    for (uint32_t first = 0; first < f->seam_count && status == PB_OK; first = f->pivot_end) {
        f->first_pivot = first;
        f->pivot_end =
            f->seam_count - first < PIVOTS_AT_ONCE ? f->seam_count : first + PIVOTS_AT_ONCE;
        for (uint32_t pivot = first; pivot < f->pivot_end; pivot++)
            for (uint32_t row = first; row < f->pivot_end; row++)
                if (row != pivot)
                    pass_through(f, row, 0, pivot, pivot + 1);
        status = for_rows(worker, f, f->seam_count, lower_seam_rows);
    }
    return status;
}

static pb_status lower_boundary_rows(pb_worker *worker, size_t begin, size_t end, void *context) {
    const front *f = context;
    uint32_t first = pb_bhpa_pad(f->seam_count);
    for (uint32_t i = (uint32_t)begin; i < end; i++)
        pass_through(f, first + i, f->symmetric ? first : 0, 0, f->seam_count);
    return pb_advance(worker, 0);
}

static bool make_across(pb_bhpa_block *block, bool wide) {
    block->across =
        (pb_bhpa_matrix){NULL, block->boundary_count, pb_bhpa_pad(block->boundary_count), wide};
    return pb_bhpa_matrix_allocate(&block->across);
}

/* Numbers a leaf's open cells, by their place in a full leaf. Returns how many there are. */
static uint32_t number_cells(const pb_map *map, pb_bhpa_rect rect, uint32_t *number,
                             pb_site *sites) {
    uint32_t count = 0;
    for (uint32_t y = rect.top; y <= rect.bottom; y++) {
        for (uint32_t x = rect.left; x <= rect.right; x++) {
            sites[count] = y * map->layout.width + x;
            number[(y - rect.top) * (PB_BHPA_LEAF_SIDE + 1) + x - rect.left] = count;
            count += pb_site_is_open(map, sites[count]);
        }
    }
    return count;
}

static void enter_steps(const pb_map *map, pb_bhpa_rect rect, const uint32_t *number,
                        const pb_site *sites, const front *f) {
    for (uint32_t i = 0; i < f->seam_count; i++) {
        uint32_t x = pb_site_x(&map->layout, sites[i]), y = pb_site_y(&map->layout, sites[i]);
        pb_bhpa_set(&f->matrix, i, i, 0);
        for (unsigned left = map->directions[sites[i]]; left; left &= left - 1) {
            unsigned direction = (unsigned)__builtin_ctz(left);
            uint32_t to_x = x + (uint32_t)pb_direction_x(direction);
            uint32_t to_y = y + (uint32_t)pb_direction_y(direction);
            if (pb_bhpa_holds(rect, to_x, to_y))
                pb_bhpa_set(&f->matrix, i,
                            number[(to_y - rect.top) * (PB_BHPA_LEAF_SIDE + 1) + to_x - rect.left],
                            pb_grid_step_weight(map, sites[i], direction));
        }
    }
}

/* Notes whether a leaf's weights are simply octile distances. */
static void note_even_steps(const front *f, pb_bhpa_block *block) {
    const pb_bhpa_rect rect = block->rect;
    const uint32_t width = rect.right - rect.left + 1, height = rect.bottom - rect.top + 1;
    if (width < 2 || height < 2 || f->seam_count < width * height)
        return;
    const pb_weight steps[2] = {pb_bhpa_get(&f->matrix, 0, 1),
                                pb_bhpa_get(&f->matrix, 0, width + 1)};
    if (steps[1] == PB_WEIGHT_FAR || steps[1] < steps[0] || steps[1] > 2 * steps[0])
        return;
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
                uint32_t to_x = x + (uint32_t)pb_direction_x(direction),
                         to_y = y + (uint32_t)pb_direction_y(direction);
                if (to_x < width && to_y < height &&
                    pb_bhpa_get(&f->matrix, y * width + x, to_y * width + to_x) !=
                        steps[pb_is_diagonal(direction)])
                    return;
            }
        }
    }
    memcpy(block->even_steps, steps, sizeof steps);
}

/* The two below return PB_ERR_LIMIT, having stored nothing, if narrow lanes are too narrow. */
static pb_status weigh_leaf(pb_worker *worker, const pb_bhpa_input *input, pb_bhpa_block *block,
                            bool wide) {
    uint32_t number[LEAF_CELLS] = {0}, picked[LEAF_CELLS];
    pb_site sites[LEAF_CELLS] = {0};
    uint32_t count = number_cells(input->map, block->rect, number, sites);
    front f;
    if (!start_front(worker, input, count, 0, wide, &f))
        return PB_ERR_MEMORY;
    enter_steps(input->map, block->rect, number, sites, &f);
    pb_status status = close_seam(worker, &f);
    if (status != PB_OK)
        return status;
    if (pb_bhpa_overflows(&f.matrix))
        return PB_ERR_LIMIT;
    if (!make_across(block, wide))
        return PB_ERR_MEMORY;
    note_even_steps(&f, block);
    pb_bhpa_fill_far(&block->across);
    for (uint32_t i = 0; i < block->boundary_count; i++)
        picked[i] = pb_bhpa_find(sites, count, block->boundary[i]);
    for (uint32_t i = 0; i < block->boundary_count; i++)
        for (uint32_t j = 0; j < block->boundary_count; j++)
            pb_bhpa_set(&block->across, i, j, pb_bhpa_get(&f.matrix, picked[i], picked[j]));
    return PB_OK;
}

static void enter_half(const front *f, const pb_bhpa_matrix *across, const uint32_t *columns) {
    const uint32_t count = across->rows;
    for (uint32_t i = 0; i < count; i++) {
        if (!f->matrix.wide && !across->wide) {
            const uint32_t *from = pb_bhpa_entry(across, i, 0);
            uint32_t *to = pb_bhpa_entry(&f->matrix, columns[i], 0);
            for (uint32_t j = 0; j < count; j++)
                to[columns[j]] = from[j] < to[columns[j]] ? from[j] : to[columns[j]];
            continue;
        }
        for (uint32_t j = 0; j < count; j++)
            if (pb_bhpa_get(across, i, j) < pb_bhpa_get(&f->matrix, columns[i], columns[j]))
                pb_bhpa_set(&f->matrix, columns[i], columns[j], pb_bhpa_get(across, i, j));
    }
}

/* A cell of both the seam and the boundary has two places, which are no distance apart. */
static void join_twins(const front *f, const pb_bhpa_block *block) {
    for (uint32_t i = 0; i < block->seam_count; i++) {
        uint32_t twin = pb_bhpa_find(block->boundary, block->boundary_count, block->seam[i]);
        if (twin == PB_BHPA_NOWHERE)
            continue;
        pb_bhpa_set(&f->matrix, i, pb_bhpa_pad(block->seam_count) + twin, 0);
        pb_bhpa_set(&f->matrix, pb_bhpa_pad(block->seam_count) + twin, i, 0);
    }
}

static bool store_along(const front *f, pb_bhpa_block *block) {
    block->along = (pb_bhpa_matrix){NULL, 2, pb_bhpa_pad(f->seam_count), true};
    if (!pb_bhpa_matrix_allocate(&block->along))
        return false;
    pb_bhpa_fill_far(&block->along);
    for (uint32_t i = 0; i + 1 < f->seam_count; i++) {
        pb_bhpa_set(&block->along, 0, i, pb_bhpa_get(&f->matrix, i, i + 1));
        pb_bhpa_set(&block->along, 1, i, pb_bhpa_get(&f->matrix, i + 1, i));
    }
    return true;
}

static bool store_seam(const front *f, pb_bhpa_block *block) {
    const pb_bhpa_matrix *matrix = &f->matrix;
    block->from_seam = (pb_bhpa_matrix){NULL, f->seam_count, matrix->columns, matrix->wide};
    if (!pb_bhpa_matrix_allocate(&block->from_seam) || !store_along(f, block))
        return false;
    memcpy(block->from_seam.data, matrix->data, pb_bhpa_matrix_bytes(&block->from_seam));
    if (f->symmetric)
        return true;
    block->to_seam = block->from_seam;
    if (!pb_bhpa_matrix_allocate(&block->to_seam))
        return false;
    for (uint32_t seam = 0; seam < f->seam_count; seam++)
        for (uint32_t other = 0; other < matrix->rows; other++)
            pb_bhpa_set(&block->to_seam, seam, other, pb_bhpa_get(matrix, other, seam));
    return true;
}

static pb_status weigh_halves(pb_worker *worker, const pb_bhpa_input *input, pb_bhpa_block *block,
                              bool wide) {
    front f;
    if (!start_front(worker, input, block->seam_count, block->boundary_count, wide, &f))
        return PB_ERR_MEMORY;
    for (unsigned side = 0; side < 2; side++)
        enter_half(&f, &block->halves[side]->across, block->columns[side]);
    join_twins(&f, block);
    pb_status status = close_seam(worker, &f);
    f.first_pivot = 0;
    if (status == PB_OK)
        status = for_rows(worker, &f, block->boundary_count, lower_boundary_rows);
    if (status != PB_OK)
        return status;
    if (pb_bhpa_overflows(&f.matrix))
        return PB_ERR_LIMIT;
    if (!make_across(block, wide))
        return PB_ERR_MEMORY;
    uint32_t first = pb_bhpa_pad(block->seam_count);
    for (uint32_t i = 0; i < block->boundary_count; i++)
        memcpy(pb_bhpa_entry(&block->across, i, 0), pb_bhpa_entry(&f.matrix, first + i, first),
               pb_bhpa_lane_bytes(&f.matrix, block->across.columns));
    bool stored = pb_bhpa_fits(block->rect, input->shape.floor_side) || store_seam(&f, block);
    return stored ? PB_OK : PB_ERR_MEMORY;
}

pb_status pb_bhpa_block_weigh(pb_worker *worker, const pb_bhpa_input *input, pb_bhpa_block *block) {
    pb_status status = PB_ERR_LIMIT;
    bool wide =
        block->halves[0] && (block->halves[0]->across.wide || block->halves[1]->across.wide);
    for (; status == PB_ERR_LIMIT; wide = true) {
        size_t mark = pb_scratch_mark(worker);
        status = (block->halves[0] ? weigh_halves : weigh_leaf)(worker, input, block, wide);
        pb_scratch_rewind(worker, mark);
        if (wide)
            break;
    }
    return status;
}
