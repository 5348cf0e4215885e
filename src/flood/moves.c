/* Finds the moves that end at a site. */
#include "flood/moves.h"

#include <string.h>

size_t pb_reverse_arcs_bytes(const pb_map *map) {
    if (!map->first_arc)
        return 0;
    return map->arc_count * (sizeof(pb_weight) + sizeof(pb_site)) +
           ((size_t)map->layout.sites + 1) * sizeof(uint32_t);
}

pb_reverse_arcs pb_reverse_arcs_build(const pb_map *map, void *memory) {
    if (!map->first_arc)
        return (pb_reverse_arcs){0};
    uint32_t sites = map->layout.sites;
    pb_weight *weight = memory;
    pb_site *tail = (pb_site *)(weight + map->arc_count);
    uint32_t *first = tail + map->arc_count;
    memset(first, 0, ((size_t)sites + 1) * sizeof *first);
    for (uint32_t arc = 0; arc < map->arc_count; arc++)
        first[map->arc_head[arc]]++;
    for (pb_site site = 0; site < sites; site++)
        first[site + 1] += first[site];
    for (pb_site site = sites; site-- > 0;) {
        for (uint32_t arc = map->first_arc[site]; arc < map->first_arc[site + 1]; arc++) {
            uint32_t place = --first[map->arc_head[arc]];
            tail[place] = site;
            weight[place] = map->arc_weight[arc];
        }
    }
    return (pb_reverse_arcs){first, tail, weight};
}

unsigned pb_directions_into(const pb_map *map, pb_site site) {
    if ((map->symmetric && !map->first_arc) || (map->surface && map->surface->is_two_way))
        return pb_grid_moves(map, site);
    /* No step leaves the grid, so a neighbour that wraps around a row has no step back. */
    unsigned directions = 0;
    for (unsigned direction = 0; direction < pb_grid_move_count(map); direction++) {
        pb_site from = site + pb_direction_offset(direction, map->layout.width);
        if (from < map->layout.sites)
            directions |= (pb_grid_moves(map, from) >> pb_opposite(direction) & 1) << direction;
    }
    return directions;
}
