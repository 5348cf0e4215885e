/* What can be asked about a grid's steps as a whole. */
#ifndef PB_MAP_DIRECTIONS_H
#define PB_MAP_DIRECTIONS_H

#include "map/map.h"
#include "map/step_rules.h"

/* Whether none of the steps that the walls and the rules allow is forbidden. Returns
 * PB_ERR_MEMORY. */
pb_status pb_grid_has_every_step(const pb_map *map, bool *has_every_step);

/* By site, the steps that the rules give, forbidden or not. The caller frees them. NULL when out of
 * memory. */
uint8_t *pb_grid_every_step(const pb_map *map);

/* The same for one cell. */
uint8_t pb_cell_steps(const pb_map *map, pb_site site);

/* Stores the cells of the block round `site` that lie on the grid, and returns how many they are.
 * Only their steps depend on that cell. */
size_t pb_block_around(const pb_layout *layout, pb_site site, pb_site block[PB_BLOCK_CELLS]);

#endif
