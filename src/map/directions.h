/* What can be asked about a grid's steps as a whole. */
#ifndef PB_MAP_DIRECTIONS_H
#define PB_MAP_DIRECTIONS_H

#include "map/map.h"

/* Whether none of the steps that the walls and the rules allow is forbidden. Returns
 * PB_ERR_MEMORY. */
pb_status pb_grid_has_every_step(const pb_map *map, bool *has_every_step);

#endif
