/* Works out once what a search needs to know of a map. */
#include "search/domain.h"

enum { SITE_BITS = 30 };
_Static_assert(PB_MAX_SITES <= UINT32_C(1) << SITE_BITS, "rows are found by multiplying");

static pb_weight lightest_move(const pb_map *map) {
    pb_weight lightest = map->terrain_count ? pb_lowest_price(&map->terrains[1]) : PB_WEIGHT_FAR;
    for (uint32_t arc = 0; arc < map->arc_count; arc++)
        if (map->arc_weight[arc] < lightest)
            lightest = map->arc_weight[arc];
    return lightest;
}

pb_status pb_domain_init(pb_domain *domain, const pb_map *map) {
    *domain = (pb_domain){.map = *map, .kind = PB_DOMAIN_GRAPH, .lightest = lightest_move(map)};
    if (map->layout.kind != PB_MAP_GRID)
        return PB_OK;
    uint32_t width = map->layout.width;
    bool is_uniform = map->terrain_count == 1 && !map->arc_count;
    domain->kind = is_uniform ? PB_DOMAIN_UNIFORM : PB_DOMAIN_TERRAIN;
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++)
        domain->offsets[direction] = pb_direction_offset(direction, width);
    /* Exact for every site (Granlund and Montgomery, 1994). */
    domain->row_shift = SITE_BITS + 32 - (unsigned)__builtin_clz(width);
    domain->row_factor = (UINT64_C(1) << domain->row_shift) / width + 1;
    return pb_pruning_init(&domain->pruning, map);
}
