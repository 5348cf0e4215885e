/* Lists the jump points that each cell reaches by one leg.
 *
 * The list of a cell in one leading direction is that of the next cell, and what its own tails
 * reach. So a whole run of leading steps has one list each way, sorted from its far end, and each
 * of its cells reads as much as lies ahead of it. With four moves every cell reads all of one. */
#ifndef PB_BAKE_CORNERS_LISTS_H
#define PB_BAKE_CORNERS_LISTS_H

#include "bake/corners/grid.h"

/* Makes CLS0, and CLST with wide numbers. */
pb_status pb_list_jump_points(pb_worker *worker, pb_corner_grid *grid);

/* Rewrites CLST with narrow numbers. */
pb_status pb_narrow_lists(pb_worker *worker, pb_corner_grid *grid);

#endif
