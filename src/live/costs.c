/* Gives each cost of a live map a terrain and integer prices, at a scale that follows the costs.
 *
 * The scale is always the table's times a power of two. So the table's weights stay exact, and
 * paths that tie in it still tie. */
#include <float.h>

#include "live/edit.h"

#define PRECISE_WEIGHT 4194304.0 /* 2^22: rounding a step of this weight errs by 3e-7 at most */
enum { SPARE_SHIFT = 8, FEWEST_TERRAINS = 16 };

static pb_weight rounded_weight(double weight) {
    return weight < (double)PB_WEIGHT_FAR ? (pb_weight)(weight + 0.5) : PB_WEIGHT_FAR;
}

static pb_weight baked_weight(const pb_live *live, pb_weight weight) {
    int shift = live->costs.shift;
    return shift < 62 && weight <= PB_WEIGHT_FAR >> shift ? weight << shift : PB_WEIGHT_FAR;
}

static void price_terrain(const pb_live *live, uint32_t index) {
    pb_terrain *terrain = &live->map.terrains[index];
    for (unsigned kind = 0; kind < PB_STEP_KINDS; kind++)
        terrain->price[kind] =
            index <= live->costs.baked_count
                ? baked_weight(live, live->costs.baked[index].price[kind])
                : rounded_weight(terrain->cost * pb_step_length(&live->map.rules, kind) *
                                 live->map.scale);
}

static bool link_is_baked(const pb_live_link *link, double cost) {
    return cost == link->original && link->baked < PB_WEIGHT_FAR;
}

pb_weight pb_live_link_weight(const pb_live *live, const pb_live_link *link) {
    return link_is_baked(link, link->cost) ? baked_weight(live, link->baked)
                                           : rounded_weight(link->cost * live->map.scale);
}

static void index_terrains(const pb_live *live) {
    const pb_hash_table *index = &live->costs.by_cost;
    memset(index->slots, 0, pb_hash_table_bytes(index));
    for (uint32_t terrain = 1; terrain <= live->map.terrain_count; terrain++)
        if (live->map.terrains[terrain].cost > 0)
            pb_hash_table_add(index, pb_hash_double(0, live->map.terrains[terrain].cost), terrain);
}

static bool grow_terrains(pb_live *live) {
    pb_live_costs *costs = &live->costs;
    size_t capacity = costs->capacity ? 2 * costs->capacity : (size_t)FEWEST_TERRAINS;
    if (capacity > UINT32_MAX / 2 ||
        !PB_GROW_IN(&live->allocator, live->map.terrains, costs->capacity, capacity) ||
        !PB_GROW_IN(&live->allocator, costs->uses, costs->capacity, capacity))
        return false;
    pb_hash_slot *slots = PB_ALLOCATE(&live->allocator, pb_hash_slot, 2 * capacity);
    if (!slots)
        return false;
    pb_deallocate(&live->allocator, costs->by_cost.slots);
    costs->by_cost.slots = slots;
    costs->by_cost.slot_count = 2 * capacity;
    costs->capacity = capacity;
    memset(live->map.terrains, 0, sizeof *live->map.terrains);
    costs->uses[0] = 0;
    index_terrains(live);
    return true;
}

void pb_live_drop_terrains(pb_live *live) {
    pb_live_costs *costs = &live->costs;
    size_t held = live->map.terrain_count - costs->vacancies;
    if (held <= (size_t)costs->used + costs->original_count + costs->capacity / 4)
        return;
    for (uint32_t index = costs->original_count + 1; index <= live->map.terrain_count; index++) {
        pb_terrain *terrain = &live->map.terrains[index];
        if (costs->uses[index] || terrain->cost == 0)
            continue;
        terrain->cost = 0;
        terrain->price[0] = costs->vacant;
        costs->vacant = index;
        costs->vacancies++;
    }
    index_terrains(live);
}

/* 0 when out of memory. */
static uint32_t terrain_for(pb_live *live, double cost) {
    pb_live_costs *costs = &live->costs;
    uint64_t hash = pb_hash_double(0, cost);
    pb_lookup lookup = pb_hash_table_find(&costs->by_cost, hash);
    while (costs->capacity && pb_lookup_next(&lookup))
        if (live->map.terrains[lookup.item].cost == cost)
            return lookup.item;
    uint32_t index = costs->vacant;
    if (index) {
        costs->vacant = (uint32_t)live->map.terrains[index].price[0];
        costs->vacancies--;
    } else if ((size_t)live->map.terrain_count + 1 < costs->capacity || grow_terrains(live)) {
        index = ++live->map.terrain_count;
    } else {
        return 0;
    }
    live->map.terrains[index].cost = cost;
    costs->uses[index] = 0;
    price_terrain(live, index);
    pb_hash_table_add(&costs->by_cost, hash, index);
    return index;
}

bool pb_live_code_for(pb_live *live, double cost, pb_cell_code *code) {
    *code = 0;
    if (!pb_cost_is_open(cost))
        return true;
    uint32_t terrain = terrain_for(live, pb_unit_cost(cost));
    *code = 2 * terrain + (cost == PB_WATER);
    return terrain != 0;
}

static void ask_scale(pb_live_demand *demand, double scale) {
    demand->least_scale = scale > demand->least_scale ? scale : demand->least_scale;
}

void pb_live_demand_cells(const pb_live *live, pb_cell_code code, double count,
                          pb_live_demand *demand) {
    if (!code)
        return;
    const pb_rules *rules = &live->map.rules;
    double cost = live->map.terrains[code / 2].cost, shortest = 1, longest = 1;
    for (unsigned kind = 0; kind < PB_STEP_KINDS; kind++) {
        double length = pb_step_length(rules, kind);
        shortest = length < shortest ? length : shortest;
        longest = length > longest ? length : longest;
    }
    /* A path may also pay for a third of a cell in each of the four diagonals that pass it. */
    demand->total += count * cost * longest * (pb_sides_are_priced(rules) ? 3 : 1);
    if (code / 2 > live->costs.baked_count)
        ask_scale(demand, PRECISE_WEIGHT / (cost * shortest));
}

void pb_live_demand_link(const pb_live *live, const pb_live_link *link, double cost,
                         pb_live_demand *demand) {
    if (cost == 0 || cost == INFINITY)
        return;
    double base = live->costs.base_scale;
    bool is_whole = cost * base >= 1 && cost * base == floor(cost * base);
    demand->total += cost;
    if (!link_is_baked(link, cost))
        ask_scale(demand, is_whole && cost * base < PRECISE_WEIGHT ? base : PRECISE_WEIGHT / cost);
}

static bool total_fits(double total, double scale) {
    /* The slack covers each weight's rounding. */
    return isnormal(scale) && total * scale < 0.999 * (double)PB_WEIGHT_FAR;
}

static void rescale(pb_live *live, int shift) {
    live->costs.shift = shift;
    live->map.scale = ldexp(live->costs.base_scale, shift);
    for (uint32_t index = 1; index <= live->map.terrain_count; index++)
        if (live->map.terrains[index].cost > 0)
            price_terrain(live, index);
    for (uint32_t index = 1; index <= live->link_count; index++)
        live->links[index].weight = pb_live_link_weight(live, &live->links[index]);
    live->was_rescaled = true;
}

pb_status pb_live_meet_demand(pb_live *live, pb_live_demand demand, pb_error *error) {
    pb_live_costs *costs = &live->costs;
    if (demand.least_scale <= live->map.scale &&
        total_fits(costs->total + demand.total, live->map.scale)) {
        costs->total += demand.total;
        return PB_OK;
    }
    for (uint32_t index = 1; index <= live->map.terrain_count; index++)
        if (costs->uses[index])
            pb_live_demand_cells(live, 2 * index, costs->uses[index], &demand);
    for (uint32_t index = 1; index <= live->link_count; index++)
        pb_live_demand_link(live, &live->links[index], live->links[index].cost, &demand);
    ask_scale(&demand, live->table ? costs->base_scale : DBL_MIN);

    int shift = costs->shift;
    if (demand.least_scale > live->map.scale)
        shift = isfinite(demand.least_scale)
                    ? ilogb(demand.least_scale) - ilogb(costs->base_scale) + SPARE_SHIFT
                    : 0;
    /* Room to spare, where precision allows it, so that the next edit need not rescale again. */
    while (!total_fits(4 * demand.total, ldexp(costs->base_scale, shift)) &&
           ldexp(costs->base_scale, shift - 1) >= demand.least_scale)
        shift--;
    double scale = ldexp(costs->base_scale, shift);
    if (scale < demand.least_scale || !total_fits(demand.total, scale))
        return pb_fail(error, PB_ERR_LIMIT,
                       "the costs would lie too far apart to be summed in 62 bits; raise the "
                       "cheapest, or lower or block the dearest");
    costs->total = demand.total;
    if (shift != costs->shift)
        rescale(live, shift);
    return PB_OK;
}
