/* Settles a tile in registers by sweeping its rows and its columns in turn, as in fast sweeping
 * (Zhao, 2005), and works out what its borders offer to its neighbours. */
#include "kernels/tile_measures.h"

enum { LAST = PB_TILE_SIDE - 1, MASKS = 256 };

/* Where the prices of a tile's steps come from. The two flags are constants in each kernel. */
typedef struct step_prices {
    bool terrain, slanted;
    const pb_tile_prices *priced;
    const pb_tile_shape *shape;
    const void *masked_prices;
} step_prices;

/* What `from` offers by the steps in one direction from a line. */
PB_INLINE pb_line step(const step_prices *t, unsigned layout, unsigned line, unsigned direction,
                       pb_line from) {
    if (t->terrain)
        return pb_line_subtract(from, t->priced->steps[layout][line][direction]);
    const pb_line *prices = t->masked_prices;
    if (pb_is_diagonal(direction))
        prices += MASKS;
    return pb_line_subtract(from, pb_line_load(prices, t->shape->steps[layout][line][direction]));
}

/* The better of `to` and what a line offers to the next one, or to the one before. */
PB_INLINE pb_line spread(const step_prices *t, unsigned layout, unsigned line, bool onwards,
                         pb_line from, pb_line to) {
    pb_sweep_fan fan = pb_fan_of(layout, onwards);
    to = pb_line_max(to, step(t, layout, line, fan.straight, from));
    if (!t->slanted)
        return to;
    to = pb_line_max(to, step(t, layout, line, fan.up, pb_line_up(from)));
    return pb_line_max(to, step(t, layout, line, fan.down, pb_line_down(from)));
}

/* Each step waits for the one before, so the two ways run together to fill the pipeline. */
PB_INLINE void sweep(const step_prices *t, unsigned layout, pb_line *lines) {
    PB_EACH_LINE (i, LAST) {
        lines[i + 1] = spread(t, layout, i, true, lines[i], lines[i + 1]);
        lines[LAST - i - 1] =
            spread(t, layout, LAST - i, false, lines[LAST - i], lines[LAST - i - 1]);
    }
}

/* Tries every step at once. None waits for another, so this costs less than a sweep. */
PB_INLINE bool is_settled(const step_prices *t, const pb_line *rows) {
    pb_line fell = pb_line_splat(0);
    PB_EACH_LINE (i, PB_TILE_SIDE) {
        pb_line best = pb_line_max(step(t, PB_BY_ROWS, i, PB_EAST, pb_line_up(rows[i])),
                                   step(t, PB_BY_ROWS, i, PB_WEST, pb_line_down(rows[i])));
        if (i > 0)
            best = spread(t, PB_BY_ROWS, i - 1, true, rows[i - 1], best);
        if (i < LAST)
            best = spread(t, PB_BY_ROWS, i + 1, false, rows[i + 1], best);
        fell = pb_line_or(fell, pb_line_above(best, rows[i]));
    }
    return !pb_line_any(fell);
}

PB_INLINE bool any_past(const pb_line *rows, pb_weight limit) {
    /* Negated and cut to its bits, a nearness is its weight plus one, or 0 if unreached. */
    pb_line far = pb_line_splat(PB_TILE_FAR(PB_TILE_WIDE)), highest = pb_line_splat(0);
    PB_EACH_LINE (i, PB_TILE_SIDE)
        highest =
            pb_line_max(highest, pb_line_and(pb_line_subtract(pb_line_splat(0), rows[i]), far));
    return pb_line_any(pb_line_above(highest, pb_line_splat(limit + 1)));
}

PB_INLINE pb_line column_of(const void *cells, unsigned x) {
    const void *from[PB_TILE_SIDE];
    PB_EACH_VECTOR (y, PB_TILE_SIDE)
        from[y] = (const pb_lane *)cells + (size_t)y * PB_TILE_SIDE + x;
    return pb_line_gather(from);
}

/* Returns the side's bit if its neighbour would fall. `past_cap` is the best nearness that is. */
PB_INLINE unsigned offer(const step_prices *t, pb_tile_visit *visit, unsigned side, pb_line edge,
                         pb_line past_cap) {
    unsigned layout = side == PB_EAST || side == PB_WEST ? PB_BY_COLUMNS : PB_BY_ROWS;
    bool onwards = side == PB_EAST || side == PB_SOUTH;
    unsigned own = onwards ? LAST : 0;
    pb_line old = layout == PB_BY_ROWS ? pb_line_load(visit->neighbours[side], LAST - own)
                                       : column_of(visit->neighbours[side], LAST - own);
    pb_line to_beat = pb_line_max(old, past_cap);
    pb_line best = spread(t, layout, own, onwards, edge, to_beat);
    pb_line fell = pb_line_above(best, to_beat), gains = pb_line_and(best, fell);
    pb_line_store(&visit->gains[side], 0, gains);
    pb_line_store(&visit->borders[side], 0, pb_line_max(old, gains));
    return (unsigned)pb_line_any(fell) << side;
}

PB_INLINE unsigned settle(const pb_tile_rules *rules, pb_tile_visit *visit, step_prices t) {
    pb_line rows[PB_TILE_SIDE], columns[PB_TILE_SIDE];
    void *cells = visit->cells;
    PB_EACH_LINE (i, PB_TILE_SIDE)
        rows[i] = pb_line_load(cells, i);
    do {
        /* Keeps the compiler from loading every price ahead of the loop, only to spill it. */
        __asm__("" : "+r"(t.shape), "+r"(t.priced));
        sweep(&t, PB_BY_ROWS, rows);
        pb_lines_transpose(rows, columns);
        sweep(&t, PB_BY_COLUMNS, columns);
        pb_lines_transpose(columns, rows);
        __asm__("" : "+r"(t.shape), "+r"(t.priced));
    } while (!visit->is_plain && !is_settled(&t, rows));

    pb_line past_cap = pb_line_splat(PB_TILE_FAR(PB_TILE_WIDE) - rules->cap - 1);
    if (__builtin_expect(any_past(rows, rules->limit), 0)) {
        if (rules->limit < rules->cap)
            return PB_TILE_SATURATED;
        PB_EACH_LINE (i, PB_TILE_SIDE)
            rows[i] = pb_line_and(rows[i], pb_line_above(rows[i], past_cap));
    }
    PB_EACH_LINE (i, PB_TILE_SIDE)
        pb_line_store(cells, i, rows[i]);
    return offer(&t, visit, PB_EAST, columns[LAST], past_cap) |
           offer(&t, visit, PB_WEST, columns[0], past_cap) |
           offer(&t, visit, PB_SOUTH, rows[LAST], past_cap) |
           offer(&t, visit, PB_NORTH, rows[0], past_cap);
}

PB_INLINE unsigned settle_uniform(const pb_tile_rules *rules, pb_tile_visit *visit, bool slanted) {
    return settle(rules, visit,
                  (step_prices){false, slanted, NULL, visit->shape, rules->masked_prices});
}

PB_INLINE unsigned settle_terrain(const pb_tile_rules *rules, pb_tile_visit *visit, bool slanted) {
    pb_tile_prices prices;
    if (rules->grid.surface && rules->grid.surface->measures)
        pb_measure_tile(rules, visit, slanted, &prices);
    else
        pb_price_tile(rules, visit, slanted, &prices);
    return settle(rules, visit, (step_prices){true, slanted, &prices, NULL, NULL});
}

static unsigned uniform_straight(const pb_tile_rules *rules, pb_tile_visit *visit) {
    return settle_uniform(rules, visit, false);
}

static unsigned uniform_slanted(const pb_tile_rules *rules, pb_tile_visit *visit) {
    return settle_uniform(rules, visit, true);
}

static unsigned terrain_straight(const pb_tile_rules *rules, pb_tile_visit *visit) {
    return settle_terrain(rules, visit, false);
}

static unsigned terrain_slanted(const pb_tile_rules *rules, pb_tile_visit *visit) {
    return settle_terrain(rules, visit, true);
}

const pb_tile_kernels PB_TILE_KERNELS = {{uniform_straight, uniform_slanted},
                                         {terrain_straight, terrain_slanted}};
