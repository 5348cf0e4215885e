/* A whole map as plain arrays. */
#include "map/arrays.h"

bool pb_map_costs(const pb_map *map, double *costs) {
    if (map->layout.kind != PB_MAP_GRID)
        return false;
    for (pb_site site = 0; site < map->layout.sites; site++)
        costs[site] = pb_site_is_water(map, site) ? PB_WATER : pb_map_cell_cost(map, site);
    return true;
}

size_t pb_map_arcs(const pb_map *map, pb_arc *arcs, size_t capacity) {
    size_t count = 0;
    for (pb_site site = 0; site < map->layout.sites; site++)
        count += count < capacity ? pb_map_moves(map, site, arcs + count, capacity - count)
                                  : pb_move_count(map, site);
    return count;
}
