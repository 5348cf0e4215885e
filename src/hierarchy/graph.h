/* A map's moves as plain lists, both ways round. */
#ifndef PB_HIERARCHY_GRAPH_H
#define PB_HIERARCHY_GRAPH_H

#include <pathbake/engine.h>

#include "map/map.h"

/* Most of the work on a hierarchy or a matrix has two sides: one follows the arcs, and one goes
 * against them. On a symmetric map they are the same thing, and only the first is worked out. */
enum { PB_FORWARD = 0, PB_BACKWARD = 1 };

typedef struct pb_arc_lists {
    size_t *first; /* by site, and one more */
    pb_site *other_end;
    void *weights; /* lanes */
} pb_arc_lists;

typedef struct pb_arc_graph {
    const pb_map *map;
    /* No move may then weigh nothing, or repeated next steps could go round for ever. So weights
     * are shifted up by `tie_bits`, and a free move weighs 1. */
    bool for_labels;

    unsigned tie_bits;
    size_t arc_count;
    pb_weight dearest;    /* move */
    uint32_t most_moves;  /* out of one site */
    uint32_t path_bound;  /* on the weight of every shortest path, unless `wide` */
    unsigned sides;       /* 1 or 2 */
    bool wide;            /* a shortest path may be too dear for a 32-bit lane */
    pb_arc_lists arcs[2]; /* by side */
} pb_arc_graph;

/* A task that takes a pb_arc_graph with only `map` and `for_labels` set, and sets all but the
 * lists. Fails with PB_ERR_LIMIT if there is no room for `tie_bits`. */
pb_status pb_arc_graph_survey(pb_worker *worker, void *context);

/* The survey's two steps. The first leaves the graph narrow unless one move is too dear for that,
 * and the second bounds whole paths. */
pb_status pb_arc_graph_tally(pb_worker *worker, pb_arc_graph *graph);
pb_status pb_arc_graph_narrow(pb_worker *worker, pb_arc_graph *graph);

/* Stands in for the survey in a forecast. If the graph is `to_be_listed`, its arcs are counted
 * exactly; their weights may then be cut short. */
void pb_arc_graph_guess(pb_arc_graph *graph, bool to_be_listed);

/* What the lists will take. */
size_t pb_arc_graph_bytes(const pb_arc_graph *graph);

/* A task that then makes the lists. Free the graph after a failure too. */
pb_status pb_arc_graph_list(pb_worker *worker, void *context);
void pb_arc_graph_free(pb_arc_graph *graph);

#endif
