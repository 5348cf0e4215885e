/* Maps whose agent has a heading. Each heading is a layer that keeps only the steps that go its
 * way, and each turn is an arc to the same cell of the next layer or the last. */
#ifndef PB_MAP_LAYERS_HEADINGS_H
#define PB_MAP_LAYERS_HEADINGS_H

#include "base/headings.h"
#include "map/map.h"

/* Puts a map with headings in the place of a finished grid, if the two options ask for that. On
 * failure it destroys the grid, and sets *map to NULL. */
pb_status pb_add_headings(pb_map **map, bool headings, double turn_cost, pb_error *error);

/* The weight of one turn; 0 on a map without open cells. */
pb_weight pb_turn_weight(const pb_map *map);

/* Whether any of the arcs is no turn. */
static inline bool pb_has_links_beside_turns(const pb_map *map) {
    return map->arc_count != 2 * (uint64_t)map->nodes;
}

#endif
