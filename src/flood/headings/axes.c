/* Floods a grid with four headings a block at a time, nearest first. A block's two axes take turns
 * until neither gains, so the work grows with the turns on a path rather than with its steps. */
#include <string.h>

#include "flood/state.h"
#include "map/layers/headings.h"

enum { SIDE = PB_AXIS_SIDE, HEADINGS = 4, HEAVIEST_MARGIN = 1 << 12, STEPS_PER_RANK = 4 };

#define SWEPT_STATE 1.5 /* nanoseconds */
#define QUEUED_STATE 120.0

typedef struct lane {
    uint32_t block, way, line, index;
} lane;

/* East and south take their weight from the line before in a flood from sources. */
static uint32_t way_of(const pb_flood *flood, uint32_t heading) {
    return heading / 2 != (flood->view.direction == PB_FLOOD_TO_GOALS);
}

static lane lane_at(const pb_flood *flood, uint32_t x, uint32_t y, uint32_t heading) {
    const pb_axis_plan *plan = &flood->axes.plan;
    if (heading % 2 == 0)
        return (lane){1 + y / SIDE * plan->across + x / SIDE, way_of(flood, heading), x % SIDE,
                      y % SIDE};
    return (lane){1 + (plan->across + x / SIDE) * plan->down + y / SIDE, way_of(flood, heading),
                  y % SIDE, x % SIDE};
}

static lane lane_of(const pb_flood *flood, pb_site state) {
    uint32_t width = flood->view.map->layout.width, stride = flood->axes.plan.stride;
    return lane_at(flood, state % stride % width, state % stride / width, state / stride);
}

/* PB_NO_SITE past the map's edge. */
static pb_site state_of(const pb_flood *flood, lane at) {
    const pb_axis_plan *plan = &flood->axes.plan;
    const pb_layout *layout = &flood->view.map->layout;
    uint32_t squares = plan->across * plan->down, square = (at.block - 1) % squares;
    uint32_t heading = at.way == way_of(flood, 0) ? 0 : 2;
    if (at.block <= squares)
        return pb_layer_site(layout, square % plan->across * SIDE + at.line,
                             square / plan->across * SIDE + at.index, heading);
    return pb_layer_site(layout, square / plan->down * SIDE + at.index,
                         square % plan->down * SIDE + at.line, heading + 1);
}

static uint16_t *lane_in(pb_axis_block *blocks, lane at) {
    return &blocks[at.block].ways[at.way][at.line].lanes[at.index];
}

static lane nth_lane(uint32_t block, uint32_t n) {
    return (lane){block, n / (SIDE * SIDE), n / SIDE % SIDE, n % SIDE};
}

double pb_heading_flood_rate(const pb_map *map) {
    if (map->layout.layers != HEADINGS || !map->terrain_count)
        return QUEUED_STATE;
    double across =
        (double)map->terrains[1].price[0] * (map->layout.width + pb_layer_height(&map->layout));
    return 2 * across + 2 * (double)pb_turn_weight(map) < UINT16_MAX ? SWEPT_STATE : QUEUED_STATE;
}

void pb_axes_lay_out(pb_carver *from, const pb_map *map, bool shares, pb_flood *flood) {
    pb_axis_store *store = &flood->axes;
    pb_axis_plan *plan = &store->plan;
    if (map->layout.layers != HEADINGS)
        return;
    plan->across = (map->layout.width + SIDE - 1) / SIDE;
    plan->down = (pb_layer_height(&map->layout) + SIDE - 1) / SIDE;
    plan->stride = pb_layer_stride(&map->layout);
    size_t count = pb_axis_block_count(plan) + (size_t)2; /* one to spare at each end */
    plan->steps = pb_carve(from, shares ? 0 : count, sizeof(pb_axis_block));
    plan->partner = pb_carve(from, shares ? 0 : count, sizeof(uint32_t));
    plan->has_links = pb_carve(from, shares ? 0 : count, sizeof(bool));
    store->touched = pb_carve(from, count, sizeof(uint32_t));
    store->is_touched = pb_carve(from, count, sizeof(bool));
    store->blocks = pb_carve(from, count, sizeof(pb_axis_block));
    if (store->blocks && !flood->block) {
        memset(store->is_touched, 0, count * sizeof(bool));
        memset(store->blocks, 0, count * sizeof(pb_axis_block));
    }
}

static void study_state(pb_flood *flood, pb_site state, uint32_t x, uint32_t y, uint32_t heading) {
    const pb_axis_plan *plan = &flood->axes.plan;
    const pb_spread spread = pb_spread_of(&flood->view);
    if (spread.first_link[state + 1] - spread.first_link[state] > 2)
        plan->has_links[lane_at(flood, x, y, heading).block] = true;
    if (!(spread.map->directions[state] >> heading & 1))
        return;
    if (!spread.backwards) {
        x += (uint32_t)pb_direction_x(heading);
        y += (uint32_t)pb_direction_y(heading);
    }
    if (y < plan->down * SIDE) /* only a damaged table has steps between the layers */
        *lane_in(plan->steps, lane_at(flood, x, y, heading)) =
            (uint16_t)pb_grid_step_weight(spread.map, state, heading);
}

void pb_axes_study(pb_flood *flood) {
    pb_axis_plan *plan = &flood->axes.plan;
    const pb_map *map = flood->view.map;
    plan->turn = pb_turn_weight(map);
    if (!plan->across || !map->arc_count ||
        flood->range.heaviest_step + 2 * plan->turn > HEAVIEST_MARGIN) {
        plan->steps = NULL;
        return;
    }
    size_t count = pb_axis_block_count(plan) + (size_t)2;
    memset(plan->steps, UINT8_MAX, count * sizeof *plan->steps);
    memset(plan->has_links, 0, count * sizeof *plan->has_links);
    for (uint32_t y = 0; y < plan->down * SIDE; y += SIDE) {
        for (uint32_t x = 0; x < plan->across * SIDE; x += SIDE) {
            uint32_t first = lane_at(flood, x, y, 0).block, second = lane_at(flood, x, y, 1).block;
            plan->partner[first] = second;
            plan->partner[second] = first;
        }
    }
    const uint32_t width = map->layout.width, height = pb_layer_height(&map->layout);
    for (uint32_t heading = 0; heading < HEADINGS; heading++)
        for (uint32_t y = 0, state = heading * plan->stride; y < height; y++)
            for (uint32_t x = 0; x < width; x++, state++)
                study_state(flood, state, x, y, heading);
}

static void forget_blocks(pb_axis_store *store) {
    for (uint32_t i = 0; i < store->touched_count; i++) {
        memset(&store->blocks[store->touched[i]], 0, sizeof *store->blocks);
        store->is_touched[store->touched[i]] = false;
    }
    store->touched_count = 0;
}

void pb_axes_clear(pb_flood *flood) {
    pb_axis_store *store = &flood->axes;
    const pb_flood_units *units = &flood->view.units;
    forget_blocks(store);
    store->in_use = store->plan.steps && units->multiplier == 1;
    if (!store->in_use)
        return;
    bool is_capped = units->cap < UINT16_MAX;
    store->top = is_capped ? (uint16_t)(units->cap + 1) : UINT16_MAX;
    store->margin = is_capped ? 0 : (uint16_t)(flood->range.heaviest_step + 2 * store->plan.turn);
    flood->queue.shift = pb_highest_bit(flood->range.usual_step * STEPS_PER_RANK);
}

static pb_weight weight_of(const pb_axis_store *store, uint16_t nearness) {
    return nearness ? (pb_weight)(store->top - nearness) : PB_WEIGHT_FAR;
}

pb_weight pb_axes_weight(const pb_flood *flood, pb_site state) {
    if (state % flood->axes.plan.stride >=
        flood->axes.plan.down * SIDE * flood->view.map->layout.width)
        return PB_WEIGHT_FAR;
    return weight_of(&flood->axes, *lane_in(flood->axes.blocks, lane_of(flood, state)));
}

/* As pb_flood_cost_of, in a form that vectorises. */
static inline void line_costs(const pb_flood *flood, const uint16_t *lanes, size_t apart,
                              size_t count, double *restrict costs) {
    const pb_flood_units units = flood->view.units;
    const int32_t top = flood->axes.top;
    for (size_t i = 0; i < count; i++) {
        int32_t nearness = lanes[i * apart];
        float unreached = nearness ? 0 : INFINITY;
        costs[i] = units.offset + (top - nearness) / units.scale + unreached;
    }
}

void pb_axes_costs(const pb_flood *flood, double *costs) {
    const pb_layout *layout = &flood->view.map->layout;
    const uint32_t width = layout->width, height = pb_layer_height(layout);
    for (uint32_t heading = 0; heading < HEADINGS; heading++) {
        for (uint32_t y = 0; y < height; y++, costs += width) {
            for (uint32_t x = 0; x < width; x += SIDE) {
                lane at = lane_at(flood, x, y, heading);
                const uint16_t *lanes =
                    (const uint16_t *)flood->axes.blocks[at.block].ways[at.way] +
                    (size_t)at.line * SIDE + at.index;
                if (width - x < SIDE)
                    line_costs(flood, lanes, heading % 2 ? 1 : SIDE, width - x, costs + x);
                else if (heading % 2)
                    line_costs(flood, lanes, 1, SIDE, costs + x);
                else
                    line_costs(flood, lanes, SIDE, SIDE, costs + x);
            }
        }
        for (size_t i = 0; i < (size_t)layout->layer_gap * width; i++)
            *costs++ = INFINITY;
    }
}

size_t pb_axes_reached(const pb_flood *flood) {
    const pb_axis_store *store = &flood->axes;
    size_t reached = 0;
    for (uint32_t i = 0; i < store->touched_count; i++) {
        const uint16_t *lanes = (const uint16_t *)&store->blocks[store->touched[i]];
        for (size_t n = 0; n < sizeof(pb_axis_block) / sizeof *lanes; n++)
            reached += lanes[n] != 0;
    }
    return reached;
}

static inline void touch(pb_axis_store *store, uint32_t block) {
    if (!store->is_touched[block])
        store->touched[store->touched_count++] = block;
    store->is_touched[block] = true;
}

static inline void wake(pb_flood *flood, uint32_t block, uint16_t nearness) {
    if (nearness)
        pb_queue_offer(&flood->queue, block - 1, (pb_weight)(flood->axes.top - nearness));
}

bool pb_axes_lower(pb_flood *flood, pb_site state, pb_weight weight) {
    pb_axis_store *store = &flood->axes;
    if (weight + store->margin >= store->top)
        return false;
    lane at = lane_of(flood, state);
    uint16_t nearness = *lane_in(store->blocks, at) = (uint16_t)(store->top - weight);
    touch(store, at.block);
    wake(flood, at.block, nearness);
    wake(flood, store->plan.partner[at.block], nearness);
    return true;
}

static bool follow_links(pb_flood *flood, uint32_t block) {
    const pb_flood_view *view = &flood->view;
    const uint32_t *first_link = pb_spread_of(view).first_link;
    for (uint32_t n = 0; n < 2 * SIDE * SIDE; n++) {
        pb_weight own = weight_of(&flood->axes, *lane_in(flood->axes.blocks, nth_lane(block, n)));
        pb_site state = own < PB_WEIGHT_FAR ? state_of(flood, nth_lane(block, n)) : PB_NO_SITE;
        if (state == PB_NO_SITE || first_link[state + 1] - first_link[state] <= 2)
            continue;
        for (pb_flood_cursor move = pb_flood_uphill(view, state); pb_flood_next(view, &move);) {
            pb_weight weight = own + move.weight;
            if (weight <= view->units.cap && weight < pb_axes_weight(flood, move.site) &&
                !pb_axes_lower(flood, move.site, weight))
                return false;
        }
    }
    return true;
}

bool pb_axes_advance(pb_isa isa, pb_flood *flood, uint64_t visits) {
    pb_axis_sweep_fn *const sweep = pb_axis_sweep_for(isa);
    pb_axis_store *store = &flood->axes;
    const pb_axis_plan plan = store->plan;
    for (uint32_t item; visits && pb_queue_pop(&flood->queue, PB_WEIGHT_FAR, &item); visits--) {
        const uint32_t block = item + 1, partner = plan.partner[block];
        touch(store, block);
        pb_axis_news news = sweep(&store->blocks[block], &plan.steps[block],
                                  &store->blocks[partner], (uint16_t)plan.turn);
        if (news.faintest < store->margin || (plan.has_links[block] && !follow_links(flood, block)))
            return false;
        wake(flood, partner, news.across);
        wake(flood, block - 1, news.before);
        wake(flood, block + 1, news.after);
    }
    return true;
}

void pb_axes_hand_over(pb_flood *flood) {
    pb_axis_store *store = &flood->axes;
    store->in_use = false;
    pb_queue_drain(&flood->queue, NULL, NULL);
    flood->queue.shift = pb_highest_bit(flood->range.lightest);
    for (uint32_t i = 0; i < store->touched_count; i++) {
        for (uint32_t n = 0; n < 2 * SIDE * SIDE; n++) {
            lane at = nth_lane(store->touched[i], n);
            uint16_t nearness = *lane_in(store->blocks, at);
            if (nearness && state_of(flood, at) != PB_NO_SITE)
                pb_flood_lower(flood, state_of(flood, at), weight_of(store, nearness));
        }
    }
    forget_blocks(store);
}
