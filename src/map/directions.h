/* What can be asked about a grid's steps as a whole. */
#ifndef PB_MAP_DIRECTIONS_H
#define PB_MAP_DIRECTIONS_H

#include "map/map.h"

/* Whether none of the steps that the walls and the rules allow is forbidden. Returns
 * PB_ERR_MEMORY. */
pb_status pb_grid_has_every_step(const pb_map *map, bool *has_every_step);

/* By site, the steps that the rules give, forbidden or not. The caller frees them. NULL when out of
 * memory. */
uint8_t *pb_grid_every_step(const pb_map *map);

enum { PB_BLOCK_CELLS = 9 }; /* a cell and the eight round it */

/* The same for one cell, from the map or from which cells of its block are open, row by row. */
uint8_t pb_cell_steps(const pb_map *map, pb_site site);
uint8_t pb_steps_among(const pb_rules *rules, uint32_t x, uint32_t y,
                       const bool open[PB_BLOCK_CELLS]);

/* Stores the cells of the block round `site` that lie on the grid, and returns how many they are.
 * Only their steps depend on that cell. */
size_t pb_block_around(const pb_layout *layout, pb_site site, pb_site block[PB_BLOCK_CELLS]);

#endif
