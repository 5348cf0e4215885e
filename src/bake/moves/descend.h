/* The recursion: each region's graph is smaller than its parent's, down to leaves in which every
 * target gets a lane. */
#ifndef PB_BAKE_MOVES_DESCEND_H
#define PB_BAKE_MOVES_DESCEND_H

#include "bake/moves/flood.h"
#include "bake/moves/pieces.h"
#include "bake/moves/recorder.h"

typedef struct pb_descent {
    pb_flooder flooder;
    const pb_pieces *pieces;
    pb_piece_room *room;
    bool *wanted; /* by piece */
    /* Takes over a piece's fragment, on failure too. Several workers may call it at once. */
    pb_status (*finish)(pb_worker *worker, uint32_t piece, uint8_t *fragment, void *context);
    /* For pb_descend_on_demand: the next pieces to bake, or none if there are no more. */
    pb_status (*ask)(pb_worker *worker, uint32_t *first, uint32_t *count, void *context);
    void *context;
} pb_descent;

/* Bakes the wanted pieces of a region, and only the graphs that they need. `graph` is that of the
 * region's parent, or the root's. */
pb_status pb_descend_from(pb_worker *worker, const pb_descent *job, const pb_region *region,
                          const pb_region_graph *graph);

/* Bakes what `ask` names, keeping the graphs that one range of pieces shares with the next. No
 * piece may be wanted at first. */
pb_status pb_descend_on_demand(pb_worker *worker, const pb_descent *job, const pb_region *whole);

#endif
