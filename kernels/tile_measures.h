/* Prices every step of a tile on a measured surface, for one visit. */
#ifndef PB_KERNELS_TILE_MEASURES_H
#define PB_KERNELS_TILE_MEASURES_H

#include "kernels/tile_prices.h"

enum { PB_NO_SLOPES = -1 }; /* in place of a pb_slope_cost */

/* A tile's cells, and those round it. */
typedef struct pb_framed_cells {
    double costs[PB_FRAMED][PB_FRAMED], heights[PB_FRAMED][PB_FRAMED];
    const pb_row_moves *rows[PB_TILE_SIDE];
} pb_framed_cells;

typedef union pb_tile_weights {
    pb_lane cells[PB_TILE_SIDE][PB_TILE_SIDE];
    pb_line lines[PB_TILE_SIDE];
} pb_tile_weights;

PB_INLINE void frame_values(const pb_cost_surface *surface, const pb_tile_visit *visit,
                            const double *values, double framed[PB_FRAMED][PB_FRAMED]) {
    size_t xs[PB_FRAMED], ys[PB_FRAMED];
    frame_coordinates(visit->x, surface->width, 1, xs);
    frame_coordinates(visit->y, surface->height, surface->width, ys);
    bool is_inner = visit->x > 0 && visit->x + PB_TILE_SIDE < surface->width;
    PB_EACH_ROLLED (y, PB_FRAMED) {
        if (is_inner)
            memcpy(framed[y], values + ys[y] + xs[0], sizeof framed[y]);
        for (unsigned x = 0; !is_inner && x < PB_FRAMED; x++)
            framed[y][x] = values[ys[y] + xs[x]];
    }
}

/* By the cell that weight spreads from. A step that is barred gets any weight that fits a lane. */
PB_INLINE void weigh_steps(const pb_tile_rules *rules, const pb_framed_cells *restrict cells,
                           unsigned direction, pb_pricing pricing, int slopes,
                           pb_tile_weights *restrict weights) {
    const ptrdiff_t down = pb_direction_y(direction), across = pb_direction_x(direction);
    const double scale = rules->grid.surface->scale, sense = rules->backwards ? -1 : 1;
    PB_EACH_ROLLED (y, PB_TILE_SIDE) {
        const double length = cells->rows[y]->length[direction];
        const double gradient = cells->rows[y]->gradient[direction] * sense;
        const double *here = cells->costs[y + 1] + 1, *there = cells->costs[y + 1 + down] + 1;
        const double *from = cells->heights[y + 1] + 1, *to = cells->heights[y + 1 + down] + 1;
#pragma GCC unroll 1
        for (ptrdiff_t x = 0; x < PB_TILE_SIDE; x++) {
            double start = here[x], end = there[x + across];
            double cost = pricing == PB_BY_MEAN    ? (start + end) / 2
                          : pricing == PB_BY_START ? start
                          : pricing == PB_BY_END
                              ? end
                              : pb_mean_of_square(start, end, here[x + across], there[x]);
            double factor =
                slopes == PB_NO_SLOPES
                    ? 1
                    : pb_slope_factor((pb_slope_cost)slopes, (to[x + across] - from[x]) * gradient);
            weights->cells[y][x] = (pb_lane)(pb_measured_weight(cost, length, factor, scale) &
                                             PB_TILE_FAR(PB_TILE_WIDE));
        }
    }
}

/* The common cases get loops without branches, which compilers turn into vector code. */
static __attribute__((noinline)) void weigh_direction(const pb_tile_rules *rules,
                                                      const pb_framed_cells *restrict cells,
                                                      unsigned direction,
                                                      pb_tile_weights *restrict weights) {
    const pb_measures *measures = rules->grid.surface->measures;
    int slopes = measures->heights ? (int)measures->slope_cost : PB_NO_SLOPES;
    pb_pricing pricing = pricing_of(rules);
    if (pricing == PB_BY_SQUARE && !pb_is_diagonal(direction))
        pricing = PB_BY_MEAN;
    if (pricing == PB_BY_MEAN && slopes == PB_SLOPE_TOBLER)
        weigh_steps(rules, cells, direction, PB_BY_MEAN, PB_SLOPE_TOBLER, weights);
    else if (pricing == PB_BY_MEAN && slopes == PB_NO_SLOPES)
        weigh_steps(rules, cells, direction, PB_BY_MEAN, PB_NO_SLOPES, weights);
    else
        weigh_steps(rules, cells, direction, pricing, slopes, weights);
}

/* Moves each weight to the lane where its step ends. */
PB_INLINE void put_weights(const pb_tile_rules *rules, const pb_tile_shape *shape, unsigned layout,
                           unsigned direction, const pb_line *lines, pb_tile_prices *prices) {
    int lanes = layout == PB_BY_ROWS ? pb_direction_x(direction) : pb_direction_y(direction);
    PB_EACH_ROLLED (i, PB_TILE_SIDE) {
        pb_line_pricer line = {rules->masked_prices, shape->steps[layout][i], false,
                               prices->steps[layout][i]};
        put_price(&line, direction, 0,
                  lanes > 0   ? pb_line_up(lines[i])
                  : lanes < 0 ? pb_line_down(lines[i])
                              : lines[i]);
    }
}

static __attribute__((noinline)) void pb_measure_tile(const pb_tile_rules *rules,
                                                      const pb_tile_visit *visit, bool slanted,
                                                      pb_tile_prices *restrict prices) {
    const pb_cost_surface *surface = rules->grid.surface;
    pb_framed_cells cells;
    frame_values(surface, visit, surface->costs, cells.costs);
    if (surface->measures->heights)
        frame_values(surface, visit, surface->measures->heights, cells.heights);
    PB_EACH_ROLLED (y, PB_TILE_SIDE)
        cells.rows[y] =
            pb_moves_of_row(surface, visit->y + y < surface->height ? visit->y + y : visit->y);
    unsigned directions = slanted ? PB_DIRECTIONS : PB_TILE_SIDES;
    PB_EACH_ROLLED (direction, directions) {
        pb_tile_weights weights;
        weigh_direction(rules, &cells, direction, &weights);
        put_weights(rules, visit->shape, PB_BY_ROWS, direction, weights.lines, prices);
        if (direction == PB_SOUTH || direction == PB_NORTH)
            continue;
        pb_line columns[PB_TILE_SIDE];
        pb_lines_transpose(weights.lines, columns);
        put_weights(rules, visit->shape, PB_BY_COLUMNS, direction, columns, prices);
    }
    if (rules->multiplier != 1)
        multiply_prices(rules->multiplier, slanted, prices);
}

#endif
