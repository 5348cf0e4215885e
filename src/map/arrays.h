/* A grid's costs as arrays and files give them. */
#ifndef PB_MAP_ARRAYS_H
#define PB_MAP_ARRAYS_H

#include <math.h>
#include <pathbake/map_arrays.h>

#include "map/map.h"

static inline double pb_map_cell_cost(const pb_map *map, pb_site site) {
    return pb_terrain_at(map, site) ? pb_cost_at(map, site) : INFINITY;
}

#endif
