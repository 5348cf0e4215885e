/* Floods from both ends of a journey, lists the walls that stopped it, and ranks the bridges. */
#include <math.h>
#include <pathbake/placement.h>

#include "base/error.h"
#include "base/sized.h"
#include "flood/blockers/bridging.h"
#include "flood/flood.h"
#include "map/directions.h"
#include "map/layers/layers.h"
#include "map/stances.h"
#include "map/surface/surface.h"

static const pb_blockers_options defaults = {
    .size = sizeof defaults, .bridge_cost = 1, .bridge_length = 1, .max_bridges = 100};

void pb_blockers_options_default(pb_blockers_options *options, size_t size) {
    pb_fill_defaults(options, size, &defaults);
}

static pb_status check(const pb_bridging *b, pb_site place, pb_error *error) {
    if (b->map->layout.kind != PB_MAP_GRID)
        return pb_fail(error, PB_ERR_ARGUMENT, "blockers are blocked cells, and a graph has none");
    if (b->map->layout.layers)
        return pb_refuse_layers(&b->map->layout, "a search for blockers", error);
    if (b->map->measures)
        return pb_refuse_measures(b->map, "a search for blockers", error);
    if (place >= b->map->layout.sites)
        return pb_fail(error, PB_ERR_ARGUMENT, "the place to find blockers for is outside the map");
    if (!isfinite(b->options.bridge_cost) || b->options.bridge_cost <= 0)
        return pb_fail(error, PB_ERR_ARGUMENT, "a bridge's cost must be finite and above 0, not %g",
                       b->options.bridge_cost);
    if (b->options.bridge_length < 1 || b->options.bridge_length > PB_MAX_BRIDGE_CELLS)
        return pb_fail(error, PB_ERR_ARGUMENT, "a bridge's length must be from 1 to %d cells",
                       PB_MAX_BRIDGE_CELLS);
    return PB_OK;
}

/* Copies the seeds, the open ones first and with `offset` taken off. Returns how many are open. */
static size_t take_seeds(const pb_map *map, const pb_seed *seeds, double offset,
                         pb_journey_end *end) {
    size_t open = 0, blocked = end->seed_count;
    for (size_t i = 0; i < end->seed_count; i++)
        end->seeds[pb_site_is_open(map, seeds[i].site) ? open++ : --blocked] =
            (pb_seed){seeds[i].site, fabs(seeds[i].start - offset)};
    return open;
}

static pb_status flood_end(pb_engine *engine, const pb_map *map, pb_flood_direction direction,
                           size_t open_seeds, const pb_journey_end *end, pb_error *error) {
    pb_flood *flood;
    pb_status status = pb_flood_begin(map, direction, end->seeds, open_seeds, &flood, error);
    if (status == PB_OK)
        status = pb_flood_run(engine, flood, error);
    if (status == PB_OK) {
        pb_flood_costs(flood, end->costs);
        for (const pb_seed *seed = end->seeds + open_seeds; seed < end->seeds + end->seed_count;
             seed++)
            end->costs[seed->site] = fmin(end->costs[seed->site], seed->start);
    }
    pb_flood_destroy(flood);
    return status;
}

static pb_status set_end(pb_engine *engine, pb_bridging *b, pb_journey_end *end,
                         const pb_seed *seeds, size_t count, double offset, pb_error *error) {
    *end = (pb_journey_end){calloc(count + 1, sizeof *seeds), count,
                            calloc(b->map->layout.sites, sizeof(double))};
    if (!end->seeds || !end->costs)
        return pb_fail_memory(error);
    return flood_end(engine, b->map, end == &b->start ? PB_FLOOD_FROM_SOURCES : PB_FLOOD_TO_GOALS,
                     take_seeds(b->map, seeds, offset, end), end, error);
}

/* Whether the flood came next to a position where the agent would cover this wall. */
static bool stopped_flood(const pb_bridging *b, const double *costs, pb_site wall) {
    static const bool all_open[PB_BLOCK_CELLS] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
    const pb_layout *layout = &b->map->layout;
    int64_t x = pb_site_x(layout, wall), y = pb_site_y(layout, wall);
    int64_t size = b->origin->agent_size;
    for (int64_t top = y < size ? 0 : y - size + 1; top <= y; top++) {
        for (int64_t left = x < size ? 0 : x - size + 1; left <= x; left++) {
            unsigned steps =
                pb_steps_among(&b->map->rules, (uint32_t)left, (uint32_t)top, all_open);
            for (; steps; steps &= steps - 1) {
                unsigned direction = (unsigned)__builtin_ctz(steps);
                pb_site beside = pb_cell_site(layout, left + pb_direction_x(direction),
                                              top + pb_direction_y(direction));
                if (pb_map_is_open(b->map, beside) && costs[beside] < b->cost)
                    return true;
            }
        }
    }
    return false;
}

/* Lists the walls that stopped the flood, and each wall that may be a bridge by itself. */
static bool survey_walls(pb_bridging *b, const double *flood_costs, pb_list *stoppers,
                         pb_list *bridges) {
    for (pb_site site = 0; site < b->map->layout.sites; site++) {
        if (pb_origin_cell_cost(b->origin, b->map, site) > 0)
            continue;
        if (stopped_flood(b, flood_costs, site) && !pb_list_add_site(stoppers, site))
            return false;
        pb_bridge bridge = {.cell_count = 1, .cells = {site}};
        if (!pb_bridge_bound(b, &bridge) ||
            (bridge.cost < b->wanted && !pb_list_add_bridge(bridges, &bridge)))
            return false;
    }
    return true;
}

static int compare_cells(const void *a, const void *b) {
    const pb_bridge *left = a, *right = b;
    int order = (left->cell_count > right->cell_count) - (left->cell_count < right->cell_count);
    for (uint32_t i = 0; !order && i < left->cell_count; i++)
        order = pb_compare_sites(&left->cells[i], &right->cells[i]);
    return order;
}

static int compare_costs(const void *a, const void *b) {
    double left = ((const pb_bridge *)a)->cost, right = ((const pb_bridge *)b)->cost;
    return left != right ? (left > right) - (left < right) : compare_cells(a, b);
}

/* Keeps each set of cells once, with its lowest estimate, and sorts by that. */
static void sort_candidates(pb_list *candidates) {
    pb_bridge *bridges = candidates->items;
    qsort(bridges, candidates->count, sizeof *bridges, compare_cells);
    pb_bridge *last = bridges;
    for (size_t i = 1; i < candidates->count; i++) {
        if (compare_cells(last, &bridges[i]) != 0)
            *++last = bridges[i];
        last->cost = fmin(last->cost, bridges[i].cost);
    }
    candidates->count = (size_t)(last - bridges) + 1;
    qsort(bridges, candidates->count, sizeof *bridges, compare_costs);
}

static bool is_part_of(const pb_bridge *part, const pb_bridge *whole) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < whole->cell_count && found < part->cell_count; i++)
        found += whole->cells[i] == part->cells[found];
    return found == part->cell_count;
}

static bool costs_less(const pb_bridge *a, const pb_bridge *b) {
    return a->cost < b->cost * (1 - PB_BRIDGE_NOISE);
}

/* Adds a priced bridge to the best, unless some of its cells would do as well. */
static bool keep(const pb_bridging *b, const pb_bridge *bridge, pb_list *best) {
    pb_bridge *kept = best->items;
    size_t count = 0;
    for (size_t i = 0; i < best->count; i++)
        if (is_part_of(&kept[i], bridge) && !costs_less(bridge, &kept[i]))
            return true;
    for (size_t i = 0; i < best->count; i++)
        if (!is_part_of(bridge, &kept[i]) || costs_less(&kept[i], bridge))
            kept[count++] = kept[i];
    best->count = count;
    if (!pb_list_add_bridge(best, bridge))
        return false;
    kept = best->items;
    /* Costs that differ only by the order of their sums count as equal. */
    for (size_t i = 0; i < count; i++)
        if (fabs(kept[i].cost - bridge->cost) <= bridge->cost * 1e-9)
            kept[count].cost = kept[i].cost;
    pb_bridge added = kept[count];
    for (; count > 0 && compare_costs(&added, &kept[count - 1]) < 0; count--)
        kept[count] = kept[count - 1];
    kept[count] = added;
    best->count -= best->count > b->options.max_bridges;
    return true;
}

/* Prices the candidates, the most promising first, until none is left that could be kept. */
static pb_status rank(pb_worker *worker, pb_bridging *b, pb_list *candidates, pb_list *best) {
    pb_bridge *bridges = candidates->items;
    if (!candidates->count || !b->options.max_bridges)
        return PB_OK;
    sort_candidates(candidates);
    for (pb_bridge *bridge = bridges; bridge < bridges + candidates->count; bridge++) {
        if (best->count == b->options.max_bridges &&
            !costs_less(bridge, (pb_bridge *)best->items + best->count - 1))
            break;
        pb_status status = pb_advance(worker, 0);
        if (status == PB_OK)
            status = pb_bridge_price(worker, b, bridge);
        if (status != PB_OK)
            return status;
        if (bridge->cost < b->wanted && !keep(b, bridge, best))
            return PB_ERR_MEMORY;
    }
    return PB_OK;
}

typedef struct search_job {
    pb_bridging *bridging;
    const double *flood_costs;
    pb_blockers *found;
} search_job;

static pb_status search(pb_worker *worker, void *context) {
    const search_job *job = context;
    pb_bridging *b = job->bridging;
    pb_list candidates = {0};
    pb_status status = PB_ERR_MEMORY;
    if (survey_walls(b, job->flood_costs, &job->found->cells, &candidates))
        status = b->options.bridge_length > 1 ? pb_bridges_explore(worker, b, &candidates) : PB_OK;
    if (status == PB_OK)
        status = rank(worker, b, &candidates, &job->found->bridges);
    free(candidates.items);
    return status;
}

static bool list_links(pb_bridging *b) {
    const pb_map_origin *origin = b->origin;
    for (size_t index = 0; index < origin->link_count; index++) {
        const pb_arc *link = &origin->links[index];
        pb_link_ways ways =
            pb_ways_of_link(&b->map->layout, origin->agent_size, link->from, link->to);
        for (uint64_t i = 0; i < ways.count; i++) {
            pb_query move = pb_link_way(&ways, i);
            pb_arc *added = pb_list_extend(&b->links, 1, sizeof *added);
            if (!added)
                return false;
            *added = (pb_arc){move.from, move.to, link->cost};
        }
    }
    if (b->links.count)
        qsort(b->links.items, b->links.count, sizeof(pb_arc), pb_compare_site_pairs);
    return true;
}

static bool prepare(pb_bridging *b) {
    b->labels = calloc(b->map->layout.sites, sizeof *b->labels);
    if (!b->origin || !b->labels || !list_links(b))
        return false;
    for (pb_site site = 0; site < b->map->layout.sites; site++)
        b->labels[site] = INFINITY;
    for (size_t i = 0; i < b->links.count; i++) {
        const pb_arc *link = (const pb_arc *)b->links.items + i;
        if (pb_site_is_open(b->map, link->from) && pb_site_is_open(b->map, link->to))
            continue;
        pb_arc *closed = pb_list_extend(&b->closed_links, 1, sizeof *closed);
        if (!closed)
            return false;
        *closed = *link;
    }
    return true;
}

static pb_status find(pb_engine *engine, pb_bridging *b, const pb_flood_view *view, pb_site place,
                      pb_blockers *found, pb_error *error) {
    bool to_goals = view->direction == PB_FLOOD_TO_GOALS;
    pb_journey_end *flooded = to_goals ? &b->finish : &b->start;
    double offset = INFINITY;
    for (size_t i = 0; i < view->seed_count; i++)
        offset = fmin(offset, view->seeds[i].start);
    pb_status status = set_end(engine, b, flooded, view->seeds, view->seed_count, offset, error);
    if (status == PB_OK)
        status = set_end(engine, b, to_goals ? &b->start : &b->finish, &(pb_seed){place, 0}, 1, 0,
                         error);
    if (status != PB_OK)
        return status;
    b->cost = pb_site_is_open(b->map, place) ? flooded->costs[place] : INFINITY;
    b->wanted = b->cost * (1 - PB_BRIDGE_NOISE);
    found->cost = offset + b->cost;

    status = pb_engine_run(engine, 1, search, &(search_job){b, flooded->costs, found}, error);
    for (size_t i = 0; i < found->bridges.count; i++) {
        pb_bridge *bridge = (pb_bridge *)found->bridges.items + i;
        bridge->saving = b->cost - bridge->cost;
        bridge->cost += offset;
    }
    return status;
}

static void free_bridging(pb_bridging *b) {
    free(b->start.seeds);
    free(b->start.costs);
    free(b->finish.seeds);
    free(b->finish.costs);
    free(b->closed_links.items);
    free(b->labels);
    free(b->links.items);
    free(b->labelled.items);
    free(b->opened.items);
    free(b->nearby.items);
    free(b->heap.entries);
}

static bool floats_over(const pb_map *map, pb_site cell) {
    pb_stances stances = pb_stances_over(&map->layout, pb_link_reach(map), cell);
    for (uint32_t i = 0; i < stances.count; i++)
        if (pb_site_is_water(map, pb_stance(&stances, i)))
            return true;
    return false;
}

/* A bridge turns water into land, so a journey over land sees all water as walls. Leaves
 * *dry alone if there is no water. */
static pb_status block_water(const pb_flood *flood, const pb_map_origin *origin, pb_site place,
                             pb_map **dry, pb_error *error) {
    const pb_map *map = pb_flood_view_of(flood)->map;
    bool afloat = pb_site_is_water(map, place) && isfinite(pb_flood_cost(flood, place));
    for (size_t i = 0; i < origin->link_count; i++)
        afloat |= floats_over(map, origin->links[i].from) || floats_over(map, origin->links[i].to);
    if (afloat)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "bridges are found only for a journey over land, and this may cross water");
    pb_list edits = {0};
    pb_status status = PB_OK;
    for (pb_site site = 0; status == PB_OK && site < map->layout.sites; site++) {
        if (!pb_site_is_water(map, site) && pb_origin_cell_cost(origin, map, site) != PB_WATER)
            continue;
        pb_edit *edit = pb_list_extend(&edits, 1, sizeof *edit);
        if (edit)
            *edit = (pb_edit){.site = site};
        else
            status = pb_fail_memory(error);
    }
    if (status == PB_OK && edits.count)
        status = pb_map_edit(map, edits.items, edits.count, dry, error);
    free(edits.items);
    return status;
}

pb_status pb_blockers_find(pb_engine *engine, const pb_flood *flood, pb_site place,
                           const pb_blockers_options *options, pb_blockers **blockers,
                           pb_error *error) {
    if (blockers)
        *blockers = NULL;
    if (!engine || !flood || !blockers)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine, flood and blockers must not be NULL");
    const pb_flood_view *view = pb_flood_view_of(flood);
    pb_bridging b = {.map = view->map, .origin = view->map->origin, .options = defaults};
    pb_copy_sized(&b.options, options);
    pb_status status = check(&b, place, error);
    if (status != PB_OK)
        return status;
    pb_map_origin *inferred = NULL;
    if (!b.origin)
        b.origin = inferred = pb_origin_infer(b.map);
    pb_map *dry = NULL;
    if (b.origin)
        status = block_water(flood, b.origin, place, &dry, error);
    if (dry) {
        b.map = dry;
        b.origin = dry->origin;
    }
    pb_blockers *found = calloc(1, sizeof *found);
    if (status == PB_OK && !(found && prepare(&b)))
        status = pb_fail_memory(error);
    if (status == PB_OK)
        status = find(engine, &b, view, place, found, error);
    if (status == PB_OK) {
        found->layout = pb_layout_of_cells(&b.map->layout);
        *blockers = found;
    } else {
        pb_blockers_destroy(found);
    }
    free_bridging(&b);
    pb_map_destroy(dry);
    pb_origin_destroy(inferred);
    return status;
}
