/* Makes a live map from an array, with the stages that its other makers share, and destroys it. */
#include <inttypes.h>

#include "base/sized.h"
#include "live/edit.h"
#include "map/layers/layers.h"

static pb_live_options live_defaults(void) {
    pb_live_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    options.rules = pb_default_rules();
    return options;
}

void pb_live_options_default(pb_live_options *options, size_t size) {
    pb_live_options defaults = live_defaults();
    pb_fill_defaults(options, size, &defaults);
}

pb_status pb_live_take_options(const pb_live_options *given, pb_live_options *options,
                               pb_error *error) {
    *options = live_defaults();
    if (given && given->size < sizeof given->size)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the options have no size; fill them with pb_live_options_default first");
    pb_copy_sized(options, given);
    if (!options->allocator.allocate != !options->allocator.release)
        return pb_fail(error, PB_ERR_ARGUMENT, "the allocator needs both of its functions");
    if (options->forbidden_count && !options->forbidden)
        return pb_fail(error, PB_ERR_ARGUMENT, "the forbidden moves are NULL");
    return PB_OK;
}

static bool allocate_cells(pb_live *live) {
    size_t sites = live->map.layout.sites;
    live->cells = PB_ALLOCATE(&live->allocator, pb_cell_code, sites);
    live->originals = PB_ALLOCATE(&live->allocator, pb_cell_code, sites);
    live->afloat = PB_ALLOCATE(&live->allocator, uint8_t, sites);
    live->map.terrain32 = PB_ALLOCATE(&live->allocator, uint32_t, sites);
    live->map.directions = PB_ALLOCATE(&live->allocator, uint8_t, sites);
    return live->cells && live->originals && live->afloat && live->map.terrain32 &&
           live->map.directions;
}

pb_status pb_live_begin(const pb_allocator *allocator, const pb_layout *layout,
                        const pb_rules *rules, pb_live **result, pb_error *error) {
    if (layout->compass) {
        pb_refuse_layers(layout, "a live map", error);
        return PB_ERR_ARGUMENT;
    }
    if (rules->moves > PB_MOVES_HEX_EVEN_Q)
        return pb_fail(error, PB_ERR_ARGUMENT, "a live map can't take 16 `moves`");
    if (layout->sites > PB_MAX_SITES)
        return pb_fail(error, PB_ERR_LIMIT, "a live map has at most %" PRIu32 " sites",
                       PB_MAX_SITES);
    pb_live *live = *result = PB_ALLOCATE(allocator, pb_live, 1);
    if (!live)
        return pb_fail_memory(error);
    live->allocator = *allocator;
    live->map.layout = *layout;
    live->map.layout.mesh = NULL;
    live->map.rules = *rules;
    live->map.nodes = layout->sites;
    live->map.scale = live->costs.base_scale = 1;
    live->heuristic_is_stale = true;
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++)
        live->offsets[direction] = pb_direction_offset(direction, layout->width);
    live->marks = PB_ALLOCATE(allocator, uint8_t, layout->sites);
    return live->marks && (!pb_live_is_grid(live) || allocate_cells(live)) ? PB_OK
                                                                           : pb_fail_memory(error);
}

pb_status pb_live_forbid(pb_live *live, pb_query move, pb_error *error) {
    const pb_layout *layout = &live->map.layout;
    if (!pb_live_is_grid(live) && move.from < layout->sites && move.to < layout->sites) {
        pb_live_link *link = pb_live_link_for(live, move.from, move.to);
        if (link)
            link->forbidden = true;
        return link ? PB_OK : pb_fail_memory(error);
    }
    unsigned direction = 0;
    pb_status status = pb_direction_of_move(layout, move, &direction, error);
    if (status != PB_OK)
        return status;
    if (!live->forbidden)
        live->forbidden = PB_ALLOCATE(&live->allocator, uint8_t, layout->sites);
    if (!live->forbidden)
        return pb_fail_memory(error);
    live->forbidden[move.from] |= (uint8_t)(1U << direction);
    return PB_OK;
}

bool pb_live_enter_link(pb_live *live, pb_arc arc, bool is_link) {
    if (is_link && pb_live_has_wide_links(live))
        return pb_live_enter_wide_link(live, arc);
    pb_live_link *link = pb_live_link_for(live, arc.from, arc.to);
    if (!link)
        return false;
    if (arc.from != arc.to && arc.cost < link->original)
        link->original = arc.cost;
    if (is_link && arc.cost < link->ceiling)
        link->ceiling = arc.cost;
    return true;
}

/* Lays out the jump points if some costs would let them be used. */
static bool prepare_jumps(pb_live *live) {
    const pb_rules *rules = &live->map.rules;
    pb_terrain terrains[2];
    memset(terrains, 0, sizeof terrains);
    for (unsigned kind = 0; kind < PB_STEP_KINDS; kind++)
        terrains[1].price[kind] = (pb_weight)fmin(pb_step_length(rules, kind) * 1e9, 1e18);
    pb_map outline = live->map;
    outline.terrains = terrains;
    outline.terrain_count = 1;
    /* Margins keep the order of a terrain's prices from hanging on their rounding. */
    live->can_prune = !live->forbidden && rules->moves == PB_MOVES_8 &&
                      pb_cells_are_square(rules) && rules->diagonal > 1.001 &&
                      rules->diagonal < 1.999;
    return live->forbidden || pb_jps_rules_refusal(&outline) ||
           pb_jps_grid_init_blocked(&live->jumps, &live->map, pb_jps_rules_of(&outline),
                                    &live->allocator);
}

/* Applies the original costs, as one edit of a map where all is blocked. */
static pb_status apply_originals(pb_live *live, pb_error *error) {
    const pb_layout *layout = &live->map.layout;
    pb_live_demand demand = {0, 0};
    for (pb_site site = 0; live->cells && site < layout->sites; site++)
        pb_live_set_cell(live, site, live->originals[site]);
    live->costs.original_count = live->map.terrain_count;
    for (uint32_t index = 1; index <= live->map.terrain_count; index++)
        pb_live_demand_cells(live, 2 * index, live->costs.uses[index], &demand);
    for (uint32_t index = 1; index <= live->link_count; index++)
        pb_live_demand_link(live, &live->links[index], live->links[index].original, &demand);
    pb_status status =
        pb_live_check_water(live, live->has_had_water && !live->table, live->costs.used > 1, error);
    if (status == PB_OK)
        status = pb_live_meet_demand(live, demand, error);
    if (status != PB_OK)
        return status;
    if (live->doors.count)
        live->is_shut = PB_ALLOCATE(&live->allocator, bool, live->doors.count);
    if (!prepare_jumps(live) || (live->doors.count && !live->is_shut))
        return pb_fail_memory(error);
    for (uint32_t index = 1; index <= live->link_count; index++)
        pb_live_price_link(live, &live->links[index], live->links[index].original);
    pb_area all = {0, 0, layout->width, layout->height};
    if (live->cells)
        pb_live_refresh(live, all);
    live->has_changed = true;
    pb_live_finish_edit(live);
    return PB_OK;
}

pb_status pb_live_end(pb_live **live, pb_status status, pb_error *error) {
    if (status == PB_OK && !(*live)->revision)
        status = apply_originals(*live, error);
    if (status != PB_OK) {
        pb_live_destroy(*live);
        *live = NULL;
    }
    return status;
}

static pb_status take_costs(pb_live *live, const double *costs, pb_error *error) {
    const pb_layout *layout = &live->map.layout;
    double last = 0;
    pb_cell_code code = 0;
    for (pb_site site = 0; site < layout->sites; site++) {
        if (pb_site_is_in_gap(layout, site))
            continue;
        double cost = costs ? *costs++ : 1;
        if (cost < 0 && cost != PB_WATER)
            return pb_live_refuse_cost(layout, site, cost, error);
        if (cost != last && !pb_live_code_for(live, cost, &code))
            return pb_fail_memory(error);
        last = cost;
        live->originals[site] = code;
    }
    return PB_OK;
}

pb_status pb_live_from_costs(uint32_t width, uint32_t height, const double *costs,
                             const pb_live_options *given, pb_live **live, pb_error *error) {
    *live = NULL;
    pb_live_options options;
    pb_layout layout;
    pb_status status = pb_live_take_options(given, &options, error);
    if (status == PB_OK)
        status = pb_settle_rules(&options.rules, error);
    if (status == PB_OK)
        status = pb_grid_layout(width, height, &options.rules, &layout, error);
    if (status == PB_OK && options.floors)
        status = pb_stack_floors(&layout, options.floors, error);
    if (status == PB_OK)
        status = pb_live_begin(&options.allocator, &layout, &options.rules, live, error);
    if (status == PB_OK)
        status = take_costs(*live, costs, error);
    for (size_t i = 0; status == PB_OK && i < options.forbidden_count; i++) {
        status = pb_live_forbid(*live, options.forbidden[i], error);
        if (status != PB_OK)
            pb_prefix_error(error, "forbidden move %" PRIu64, (uint64_t)i);
    }
    return pb_live_end(live, status, error);
}

void pb_live_destroy(pb_live *live) {
    if (!live)
        return;
    pb_allocator allocator = live->allocator;
    void *blocks[] = {live->cells,
                      live->originals,
                      live->afloat,
                      live->forbidden,
                      live->marks,
                      live->map.terrain32,
                      live->map.terrains,
                      live->map.directions,
                      live->map.coordinates,
                      live->costs.uses,
                      live->costs.by_cost.slots,
                      live->costs.baked,
                      live->links,
                      live->first_link[0],
                      live->first_link[1],
                      live->jumps.open,
                      live->doors.items,
                      live->is_shut,
                      live};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        pb_deallocate(&allocator, blocks[i]);
}

const pb_layout *pb_live_layout(const pb_live *live) {
    return &live->map.layout;
}
