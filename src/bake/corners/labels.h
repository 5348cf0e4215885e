/* Turns the corners' hub labels into those of the jump points, with the trees that paths follow. */
#ifndef PB_BAKE_CORNERS_LABELS_H
#define PB_BAKE_CORNERS_LABELS_H

#include "bake/corners/trees.h"

/* Makes CPAR, CJMP, CLAB, CTR0 and CTRE. Sets *wide if narrow numbers will not do. It frees
 * the trees' nodes as it goes. */
pb_status pb_pack_corner_labels(pb_worker *worker, pb_corner_grid *grid, const pb_turn_trees *trees,
                                bool *wide);

#endif
