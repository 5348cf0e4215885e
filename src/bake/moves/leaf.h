/* Bakes a region so small that every target gets a lane. */
#ifndef PB_BAKE_MOVES_LEAF_H
#define PB_BAKE_MOVES_LEAF_H

#include "bake/moves/recorder.h"

/* Gives the leaf's targets their places in the rows, and records the runs over them. */
pb_status pb_bake_leaf(pb_worker *worker, const pb_flooder *flooder, const pb_region_graph *graph,
                       const pb_region *leaf, pb_recorder *recorder);

#endif
