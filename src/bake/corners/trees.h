/* Cuts a hub's tree of shortest paths down to the corners that a path must turn at. */
#ifndef PB_BAKE_CORNERS_TREES_H
#define PB_BAKE_CORNERS_TREES_H

#include "bake/corners/grid.h"
#include "bake/hubs/hubs.h"

typedef struct pb_turn_node {
    uint32_t place;
    uint32_t up; /* twice its parent's number, plus 1 if a link leads there */
} pb_turn_node;

/* How a member of the hub's tree sets out: the node to go to, times 16, and the direction of the
 * first step, or PB_NO_STEP if it is that node. */
typedef uint32_t pb_departure;

typedef struct pb_turn_tree {
    pb_turn_node *nodes;      /* from malloc; parents first, and the hub at 0 */
    pb_departure *departures; /* by member */
    uint32_t count;
    uint32_t entries;   /* of jump points that list the hub */
    pb_weight heaviest; /* of those */
} pb_turn_tree;

/* It starts with its grid and its hubs, and the rest zero. */
typedef struct pb_turn_trees {
    const pb_corner_grid *grid;
    pb_hubs *hubs;
    pb_turn_tree *all;     /* by rank, with the second way after the first */
    pb_departure **blocks; /* which hold the departures */
    size_t block_count;
} pb_turn_trees;

enum { PB_NO_STEP = PB_DIRECTIONS };

static inline uint32_t pb_departure_node(pb_departure departure) {
    return departure / 16;
}

/* A jump point lists only the hubs that lie on round its corner. Any other has as short a way that
 * leads earlier, and so passes a different jump point. */
static inline bool pb_jump_point_takes(pb_jump_point point, pb_departure departure) {
    return ((unsigned)(point.exits ^ point.forwarded) | 1U << PB_NO_STEP) >> departure % 16 & 1;
}

/* Takes a pb_turn_trees, and makes those of some ranks from the hubs' trees, which it frees. */
pb_status pb_make_turn_trees(pb_worker *worker, size_t begin, size_t end, void *context);

void pb_turn_trees_free(pb_turn_trees *trees);

#endif
