/* Fails each allocation of an edit, a repair, a chase and a search for blockers in turn.
 * AddressSanitizer finds what then leaks. */
#include <math.h>
#include <pathbake/pathbake.h>
#include <stdlib.h>

#include "stress/allocator.h"

enum { SIDE = 12, CELLS = SIDE * SIDE, WALL = 5, PLACE = SIDE - 2 };

static pb_status follow(const pb_map *map) {
    pb_chase *chase;
    pb_status status = pb_chase_create(map, &chase, NULL);
    long before = allocations;
    for (pb_site goal = 0; status == PB_OK && goal < 2; goal++) {
        status = pb_chase_move_goal(chase, goal, NULL, NULL);
        pb_chase_relax(chase, CELLS);
    }
    require(allocations == before, "a frame allocated");
    pb_chase_destroy(chase);
    return status;
}

/* Sets the cost at the place, after the edit. */
static pb_status change(pb_engine *engine, const pb_map *map, double *cost) {
    pb_edit edits[] = {{WALL, 1, 3}, {2 * SIDE, 0, INFINITY}, {1, 2, 1}};
    pb_blockers_options options;
    pb_blockers_options_default(&options, sizeof options);
    options.bridge_length = 4;
    pb_map *edited = NULL;
    pb_flood *flood = NULL;
    pb_blockers *blockers = NULL;
    pb_status status = pb_map_edit(map, edits, 3, &edited, NULL);
    if (status == PB_OK)
        status = pb_flood_create(map, NULL, &flood, NULL);
    if (status == PB_OK)
        status = pb_flood_start(flood, &(pb_seed){0, 0}, 1, INFINITY, NULL);
    if (status == PB_OK && pb_flood_advance(engine, flood, UINT64_MAX))
        status = pb_flood_repair(engine, flood, edited, NULL, NULL);
    if (status == PB_OK && pb_map_layout(map)->kind == PB_MAP_GRID)
        status = pb_blockers_find(engine, flood, PLACE, &options, &blockers, NULL);
    if (status == PB_OK) {
        *cost = pb_flood_cost(flood, PLACE);
        status = follow(edited);
    }
    pb_blockers_destroy(blockers);
    pb_flood_destroy(flood);
    pb_map_destroy(edited);
    return status;
}

static void check(pb_engine *engine, pb_map *map) {
    double right = NAN, cost = NAN;
    allocations = 0;
    require(map && change(engine, map, &right) == PB_OK && isfinite(right), "the first try failed");
    long count = allocations;
    require(count > 0, "the allocator is not being watched");
    for (failing_allocation = 1; failing_allocation <= count; failing_allocation++) {
        allocations = 0;
        pb_status status = change(engine, map, &cost);
        require(status == PB_ERR_MEMORY || (status == PB_OK && cost == right), "a wrong result");
    }
    failing_allocation = 0;
    pb_map_destroy(map);
}

int main(void) {
    pb_engine *engine;
    require(pb_engine_create(NULL, &engine, NULL) == PB_OK, "no engine");
    double costs[CELLS];
    pb_arc ring[CELLS];
    for (pb_site site = 0; site < CELLS; site++) {
        costs[site] = site % SIDE == WALL && site / SIDE < SIDE - 3 ? 0 : 1 + 2 * (site / SIDE % 2);
        ring[site] = (pb_arc){site, (site + 1) % CELLS, 1};
    }
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.links = (pb_arc[]){{2 * SIDE, 3, 2}, {PLACE, 3, 50}};
    options.link_count = 2;
    pb_map *map;
    pb_map_from_arcs(CELLS, ring, CELLS, &options, &map, NULL);
    check(engine, map);
    for (options.rules.agent_size = 1; options.rules.agent_size <= 2; options.rules.agent_size++) {
        pb_map_from_costs(SIDE, SIDE, costs, &options, &map, NULL);
        check(engine, map);
    }
    pb_engine_destroy(engine);
    return 0;
}
