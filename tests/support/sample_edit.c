#include "support/sample_edit.h"

#include <math.h>

#include "map/origin.h"
#include "support/random.h"

static double new_cost(uint64_t *random) {
    static const double costs[] = {1, 2, 3, 0.25, 7.5, M_PI};
    return random_chance(random, 50) ? costs[random_below(random, 6)]
                                     : 1 + random_below(random, 4000) / 100.0;
}

static pb_edit cell_edit(const pb_map *map, uint64_t *random) {
    static const double walls[] = {0, INFINITY, NAN};
    pb_edit edit = {.site = random_below(random, map->layout.sites), .cost = 1};
    if (random_chance(random, 40))
        edit.cost = walls[random_below(random, 3)];
    else if (map->terrain_count)
        edit.cost = map->terrains[1 + random_below(random, map->terrain_count)].cost;
    return edit;
}

static pb_edit arc_edit(const pb_map *map, uint64_t *random) {
    pb_edit edit = {.site = random_below(random, map->layout.sites), .cost = INFINITY};
    uint32_t degree = pb_move_count(map, edit.site);
    edit.to = degree && random_chance(random, 70)
                  ? map->arc_head[map->first_arc[edit.site] + random_below(random, degree)]
                  : random_below(random, map->layout.sites);
    if (map->arc_count && random_chance(random, 60))
        edit.cost = map->origin->arc_costs[random_below(random, map->arc_count)];
    return edit;
}

size_t sample_edits(const pb_map *map, uint64_t *random, pb_edit edits[MAX_SAMPLE_EDITS]) {
    bool grid = map->layout.kind == PB_MAP_GRID, two_way = !grid && random_chance(random, 40);
    bool new_costs = random_chance(random, 20);
    size_t count = random_below(random, random_chance(random, 10) ? MAX_SAMPLE_EDITS : 7);
    for (size_t i = 0; i < count; i++) {
        edits[i] = grid ? cell_edit(map, random) : arc_edit(map, random);
        if (new_costs)
            edits[i].cost = grid ? new_cost(random) : floor(new_cost(random) * 4) / 4;
        if (two_way && i % 2)
            edits[i] = (pb_edit){edits[i - 1].to, edits[i - 1].site, edits[i - 1].cost};
    }
    return count;
}
