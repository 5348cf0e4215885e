/* Prices every step of a tile with terrain, for one visit. Storing the prices would take more
 * memory than the flood itself, and longer to read than this takes. */
#ifndef PB_KERNELS_TILE_PRICES_H
#define PB_KERNELS_TILE_PRICES_H

#include "kernels/surface_prices.h"
#include "kernels/tile_line.h"

/* Laid out as a pb_tile_shape. */
typedef struct pb_tile_prices {
    pb_line steps[2][PB_TILE_SIDE][PB_DIRECTIONS];
} pb_tile_prices;

/* The three directions in which a sweep spreads: straight on, up a lane, and down a lane. */
typedef struct pb_sweep_fan {
    unsigned straight, up, down;
} pb_sweep_fan;

PB_INLINE pb_sweep_fan pb_fan_of(unsigned layout, bool onwards) {
    if (layout == PB_BY_ROWS)
        return onwards ? (pb_sweep_fan){PB_SOUTH, PB_SOUTH_EAST, PB_SOUTH_WEST}
                       : (pb_sweep_fan){PB_NORTH, PB_NORTH_EAST, PB_NORTH_WEST};
    return onwards ? (pb_sweep_fan){PB_EAST, PB_SOUTH_EAST, PB_NORTH_EAST}
                   : (pb_sweep_fan){PB_WEST, PB_SOUTH_WEST, PB_NORTH_WEST};
}

typedef enum pb_pricing { PB_BY_MEAN, PB_BY_SQUARE, PB_BY_START, PB_BY_END } pb_pricing;

enum { PB_FRAMED = PB_TILE_SIDE + 2, PB_FIRST_LANE = 0x01, PB_LAST_LANE = 0x80 };

/* The cells' prices for straight and diagonal steps, with a line of the neighbours at each end. */
typedef struct pb_cell_prices {
    pb_line lines[2][2][PB_FRAMED]; /* by kind of step, layout and line */
} pb_cell_prices;

/* The coordinates from one before `first`. Steps off the map are barred, so any cell serves there.
 */
PB_INLINE void frame_coordinates(uint32_t first, uint32_t end, size_t stride, size_t *coordinates) {
    coordinates[0] = (first ? first - 1 : 0) * stride;
    PB_EACH_VECTOR (i, PB_FRAMED - 1)
        coordinates[i + 1] = (first + i < end ? first + i : first) * stride;
}

/* Looks up the cells at origin + offsets[i], or at origin + i without offsets. */
PB_INLINE void look_up_line(const pb_tile_grid *grid, size_t origin, const size_t *offsets,
                            bool by_byte, bool slanted, pb_line *straight, pb_line *diagonal) {
    const uint64_t *prices[PB_TILE_SIDE];
    PB_EACH_VECTOR (i, PB_TILE_SIDE) {
        size_t site = origin + (offsets ? offsets[i] : i);
        prices[i] = grid->terrains[by_byte ? grid->terrain8[site] : grid->terrain32[site]].price;
    }
    pb_line kinds[2];
    pb_lines_gather_pairs(prices, kinds);
    *straight = kinds[0];
    if (slanted)
        *diagonal = kinds[1];
}

PB_INLINE void look_up_cells(const pb_tile_grid *grid, const pb_tile_visit *visit, bool by_byte,
                             bool slanted, pb_cell_prices *restrict cells) {
    size_t xs[PB_FRAMED], ys[PB_FRAMED];
    frame_coordinates(visit->x, grid->width, 1, xs);
    frame_coordinates(visit->y, grid->height, grid->width, ys);
    bool is_whole = visit->x + PB_TILE_SIDE <= grid->width;
    PB_EACH_ROLLED (i, PB_FRAMED) {
        pb_line *straight = &cells->lines[0][PB_BY_ROWS][i],
                *diagonal = &cells->lines[1][PB_BY_ROWS][i];
        if (is_whole)
            look_up_line(grid, ys[i] + visit->x, NULL, by_byte, slanted, straight, diagonal);
        else
            look_up_line(grid, ys[i], xs + 1, by_byte, slanted, straight, diagonal);
    }
    PB_EACH_ROLLED (end, 2) {
        unsigned i = end * (PB_FRAMED - 1);
        look_up_line(grid, xs[i], ys + 1, by_byte, slanted, &cells->lines[0][PB_BY_COLUMNS][i],
                     &cells->lines[1][PB_BY_COLUMNS][i]);
    }
    unsigned kinds = slanted ? 2 : 1;
    PB_EACH_ROLLED (kind, kinds)
        pb_lines_transpose(&cells->lines[kind][PB_BY_ROWS][1],
                           &cells->lines[kind][PB_BY_COLUMNS][1]);
}

/* The prices of a plain surface's cells at origin + offsets[i]. */
PB_INLINE pb_line price_cells(const pb_cost_surface *surface, size_t origin, const size_t *offsets,
                              unsigned kind) {
    union {
        pb_lane lanes[PB_TILE_SIDE];
        pb_line line;
    } prices;
    PB_EACH_VECTOR (i, PB_TILE_SIDE)
        prices.lanes[i] = (pb_lane)pb_surface_price(surface->costs[origin + offsets[i]],
                                                    surface->shortest[kind], surface->scale);
    return prices.line;
}

static __attribute__((noinline)) void look_up_surface(const pb_cost_surface *surface,
                                                      const pb_tile_visit *visit, bool slanted,
                                                      pb_cell_prices *restrict cells) {
    size_t xs[PB_FRAMED], ys[PB_FRAMED];
    frame_coordinates(visit->x, surface->width, 1, xs);
    frame_coordinates(visit->y, surface->height, surface->width, ys);
    unsigned kinds = slanted ? 2 : 1;
    PB_EACH_ROLLED (kind, kinds) {
        pb_line *rows = cells->lines[kind][PB_BY_ROWS],
                *columns = cells->lines[kind][PB_BY_COLUMNS];
        PB_EACH_ROLLED (i, PB_FRAMED)
            rows[i] = price_cells(surface, ys[i], xs + 1, kind);
        columns[0] = price_cells(surface, xs[0], ys + 1, kind);
        columns[PB_FRAMED - 1] = price_cells(surface, xs[PB_FRAMED - 1], ys + 1, kind);
        pb_lines_transpose(rows + 1, columns + 1);
    }
}

PB_INLINE pb_line price_by_ends(pb_pricing pricing, pb_line start, pb_line end) {
    if (pricing == PB_BY_START)
        return start;
    return pricing == PB_BY_END ? end : pb_line_divide(pb_line_add(start, end), 2);
}

/* As pb_step_weight. */
PB_INLINE pb_line price_diagonal(pb_pricing pricing, pb_line start, pb_line end, pb_line side,
                                 pb_line other_side) {
    if (pricing != PB_BY_SQUARE)
        return price_by_ends(pricing, start, end);
    pb_line sum = pb_line_add(pb_line_add(start, end), pb_line_add(side, other_side));
    pb_line open = pb_line_above(side, pb_line_splat(0));
    pb_line other_open = pb_line_above(other_side, pb_line_splat(0));
    return pb_line_select(pb_line_and(open, other_open), pb_line_divide(sum, 4),
                          pb_line_select(pb_line_or(open, other_open), pb_line_divide(sum, 3),
                                         pb_line_divide(sum, 2)));
}

typedef struct pb_line_pricer {
    const void *bars;
    const uint8_t *steps;
    bool is_open; /* no step is barred */
    pb_line *prices;
} pb_line_pricer;

/* `wrapped` is the bit of the lane that a shift filled from the other end, or 0. */
PB_INLINE void put_price(const pb_line_pricer *line, unsigned direction, unsigned wrapped,
                         pb_line price) {
    if (!line->is_open)
        price = pb_line_or(price, pb_line_load(line->bars, line->steps[direction]));
    else if (wrapped)
        price = pb_line_or(price, pb_line_load(line->bars, UINT8_MAX ^ wrapped));
    line->prices[direction] = price;
}

/* The steps from line `from` of the frame to the next one, or to the one before. */
PB_INLINE void price_fan(const pb_line_pricer *line, const pb_cell_prices *cells, unsigned layout,
                         unsigned from, bool onwards, pb_pricing pricing, bool slanted) {
    pb_sweep_fan fan = pb_fan_of(layout, onwards);
    unsigned to = onwards ? from + 1 : from - 1;
    put_price(line, fan.straight, 0,
              price_by_ends(pricing, cells->lines[0][layout][from], cells->lines[0][layout][to]));
    if (!slanted)
        return;
    pb_line start = cells->lines[1][layout][from], end = cells->lines[1][layout][to];
    put_price(line, fan.up, PB_FIRST_LANE,
              price_diagonal(pricing, pb_line_up(start), end, start, pb_line_up(end)));
    put_price(line, fan.down, PB_LAST_LANE,
              price_diagonal(pricing, pb_line_down(start), end, start, pb_line_down(end)));
}

PB_INLINE void price_lines(const pb_tile_rules *rules, const pb_tile_shape *shape,
                           const pb_cell_prices *restrict cells, pb_pricing pricing, bool slanted,
                           bool is_open, pb_tile_prices *restrict prices) {
    PB_EACH_VECTOR (layout, 2) {
        PB_EACH_ROLLED (i, PB_TILE_SIDE) {
            pb_line_pricer line = {rules->masked_prices, shape->steps[layout][i], is_open,
                                   prices->steps[layout][i]};
            price_fan(&line, cells, layout, i + 1, true, pricing, slanted);
            price_fan(&line, cells, layout, i + 1, false, pricing, slanted);
            if (layout == PB_BY_ROWS) {
                pb_line row = cells->lines[0][layout][i + 1];
                put_price(&line, PB_EAST, PB_FIRST_LANE,
                          price_by_ends(pricing, pb_line_up(row), row));
                put_price(&line, PB_WEST, PB_LAST_LANE,
                          price_by_ends(pricing, pb_line_down(row), row));
            }
        }
    }
}

PB_INLINE pb_pricing pricing_of(const pb_tile_rules *rules) {
    if (rules->grid.rules.step_cost == PB_STEP_ENTER)
        return rules->backwards ? PB_BY_START : PB_BY_END;
    return pb_sides_are_priced(&rules->grid.rules) ? PB_BY_SQUARE : PB_BY_MEAN;
}

/* Copies of the loop for the common cases pay only where a line is one vector. */
PB_INLINE void price_steps(const pb_tile_rules *rules, const pb_tile_visit *visit,
                           const pb_cell_prices *cells, bool slanted, pb_tile_prices *prices) {
    pb_pricing pricing = pricing_of(rules);
    if (PB_PARTS == 1 && pricing == PB_BY_MEAN && visit->is_open)
        price_lines(rules, visit->shape, cells, PB_BY_MEAN, slanted, true, prices);
    else if (PB_PARTS == 1 && pricing == PB_BY_MEAN)
        price_lines(rules, visit->shape, cells, PB_BY_MEAN, slanted, false, prices);
    else
        price_lines(rules, visit->shape, cells, pricing, slanted, false, prices);
}

/* Where cells are not square, the steps north and south have prices of their own. */
static __attribute__((noinline)) void
reprice_down_steps(const pb_tile_rules *rules, const pb_tile_visit *visit, pb_tile_prices *prices) {
    const pb_tile_grid *grid = &rules->grid;
    size_t xs[PB_FRAMED], ys[PB_FRAMED];
    frame_coordinates(visit->x, grid->width, 1, xs);
    frame_coordinates(visit->y, grid->height, grid->width, ys);
    pb_line rows[PB_FRAMED];
    PB_EACH_ROLLED (row, PB_FRAMED) {
        if (grid->surface) {
            rows[row] = price_cells(grid->surface, ys[row], xs + 1, PB_STEP_DOWN);
            continue;
        }
        const uint64_t *pairs[PB_TILE_SIDE];
        PB_EACH_VECTOR (i, PB_TILE_SIDE) {
            size_t site = ys[row] + xs[i + 1];
            uint32_t terrain = grid->terrain8 ? grid->terrain8[site] : grid->terrain32[site];
            pairs[i] = &grid->terrains[terrain].price[PB_STEP_DOWN - 1];
        }
        pb_line kinds[2];
        pb_lines_gather_pairs(pairs, kinds);
        rows[row] = kinds[1];
    }
    pb_pricing pricing = pricing_of(rules);
    PB_EACH_ROLLED (i, PB_TILE_SIDE) {
        pb_line_pricer line = {rules->masked_prices, visit->shape->steps[PB_BY_ROWS][i], false,
                               prices->steps[PB_BY_ROWS][i]};
        put_price(&line, PB_SOUTH, 0, price_by_ends(pricing, rows[i + 1], rows[i + 2]));
        put_price(&line, PB_NORTH, 0, price_by_ends(pricing, rows[i + 1], rows[i]));
    }
}

/* After the means are taken, so that they round as the map's do. */
PB_INLINE void multiply_prices(pb_weight multiplier, bool slanted, pb_tile_prices *prices) {
    pb_line far = pb_line_splat(PB_TILE_FAR(PB_TILE_WIDE));
    unsigned directions = slanted ? PB_DIRECTIONS : PB_TILE_SIDES;
    PB_EACH_ROLLED (i, 2 * PB_TILE_SIDE) {
        unsigned layout = i / PB_TILE_SIDE;
        PB_EACH_ROLLED (direction, directions) {
            if (layout == PB_BY_COLUMNS && (direction == PB_SOUTH || direction == PB_NORTH))
                continue; /* never used, so never priced */
            pb_line *price = &prices->steps[layout][i % PB_TILE_SIDE][direction];
            *price =
                pb_line_select(pb_line_above(far, *price), pb_line_times(*price, multiplier), far);
        }
    }
}

PB_INLINE void pb_price_tile(const pb_tile_rules *rules, const pb_tile_visit *visit, bool slanted,
                             pb_tile_prices *restrict prices) {
    const pb_tile_grid *grid = &rules->grid;
    pb_cell_prices cells;
    if (grid->surface)
        look_up_surface(grid->surface, visit, slanted, &cells);
    else if (PB_PARTS == 1 && grid->terrain8)
        look_up_cells(grid, visit, true, slanted, &cells);
    else
        look_up_cells(grid, visit, grid->terrain8 != NULL, slanted, &cells);
    price_steps(rules, visit, &cells, slanted, prices);
    if (!pb_cells_are_square(&grid->rules))
        reprice_down_steps(rules, visit, prices);
    if (rules->multiplier != 1)
        multiply_prices(rules->multiplier, slanted, prices);
}

#endif
