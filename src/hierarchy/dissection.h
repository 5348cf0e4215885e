/* A nested dissection of a map, and the shortcuts that eliminating its nodes leaves.
 *
 * A region is cut in two by a separator, and so on down. A front is one separator, or one small
 * region, with its border: the nodes of the separators above that its region touches. Nodes are
 * eliminated from the bottom up, as in a multifrontal factorisation, but with minima for sums and
 * sums for products. Some shortest path between any two nodes then climbs and descends, so two
 * passes in a fixed order find every cost. This is a customisable contraction hierarchy (Dibbelt,
 * Strasser and Wagner), swept as in PHAST (Delling, Goldberg, Nowatzyk and Werneck). */
#ifndef PB_HIERARCHY_DISSECTION_H
#define PB_HIERARCHY_DISSECTION_H

#include "hierarchy/graph.h"
#include "kernels/matrix.h"

enum { PB_FORK_NODES = 2048 }; /* a smaller region is not worth a steal */

/* A node has two numbers. Its position counts through the fronts, parents first, so a region is a
 * range. Its slot counts only the nodes above it, so a walk down the tree keeps a stack of rows. */
typedef struct pb_front {
    uint32_t begin, end; /* the region's positions; the front's own nodes come first */
    uint32_t own;        /* how many those are */
    uint32_t slot;       /* of the first */
    uint32_t border_count;
    uint32_t *border;        /* slots, rising; for labels, only until the arcs are found */
    struct pb_front *halves; /* two of them, or NULL */

    /* Totals over the region. */
    uint32_t depth;    /* every slot is below this */
    size_t tree_bytes; /* fronts and borders */
    size_t row_bytes;  /* the own rows of each front, on one side */
    size_t path_bytes; /* the most that the fronts on a path down take as squares, on one side */
    double triangles;  /* steps of elimination */
    uint32_t fronts;
    uint64_t label_lanes; /* for each node, the slots down to its own */
    size_t arc_count;     /* once they are found */

    /* The arcs up from own node i on side s start at arc_first[i * sides + s]. Rows are slots.
     * For labels, those fall, and every arc is the only shortest way that stays so low. */
    size_t *arc_first;
    pb_row_arc *arcs;
} pb_front;

typedef enum pb_cut_effort {
    PB_CUT_QUICKLY,
    PB_CUT_BY_FLOW, /* several times as long, for shorter separators */
    PB_CUT_SAMPLE,  /* roughly, and only one half of each region: enough to foretell the rest */
} pb_cut_effort;

typedef struct pb_dissection {
    const pb_arc_graph *graph;
    pb_cut_effort effort;
    size_t arc_room; /* the most bytes that the arcs may take */

    pb_site *site_at;   /* by position */
    uint32_t *position; /* by open site */
    uint32_t *slot;     /* by open site; until it has one, its cluster */
    bool has_clusters;  /* the nodes of each lie together in every region */
    pb_front root;
    size_t arc_bytes;
} pb_dissection;

/* What pb_dissect needs at its peak. */
size_t pb_dissection_bytes(const pb_dissection *whole);

/* What pb_find_shortcuts is then likely to need, with so many workers. */
size_t pb_shortcut_bytes(const pb_dissection *whole, unsigned workers);

/* Whether rows and columns of cells will do as separators. */
bool pb_dissects_by_lines(const pb_map *map);

/* A task that takes a pb_dissection with only its first three fields set, and finds all but the
 * arcs. */
pb_status pb_dissect(pb_worker *worker, void *dissection);

/* A task that then finds the arcs, failing with PB_ERR_MEMORY if they outgrow `arc_room`. */
pb_status pb_find_shortcuts(pb_worker *worker, void *dissection);

/* Works out the totals of a dissected region again, for lanes of another width. */
void pb_total_fronts(pb_front *front, bool wide);

/* A task that takes a front, and does most of pb_dissection_free for its region. */
pb_status pb_free_fronts(pb_worker *worker, void *context);

void pb_dissection_free(pb_dissection *dissection); /* after a failure too */

static inline uint32_t pb_front_size(const pb_front *front) {
    return front->border_count + front->own;
}

/* The half that a sample goes on in: the smaller, which is quicker, unless it is very small. */
static inline const pb_front *pb_sampled_half(const pb_front *front) {
    const pb_front *halves = front->halves;
    const uint32_t sizes[2] = {halves[0].end - halves[0].begin, halves[1].end - halves[1].begin};
    const unsigned smaller = sizes[1] < sizes[0];
    return halves + (sizes[smaller] >= sizes[!smaller] / 3 ? smaller : !smaller);
}

/* The arcs up from a front's own node. */
static inline const pb_row_arc *pb_arcs_up(const pb_dissection *whole, const pb_front *front,
                                           uint32_t node, unsigned side, size_t *count) {
    unsigned sides = whole->graph->sides;
    const size_t *first = front->arc_first + (size_t)node * sides + (side & (sides - 1));
    *count = first[1] - first[0];
    return front->arcs + first[0];
}

/* Runs a task for each half of a front, at once if that pays. */
static inline pb_status pb_on_halves(pb_worker *worker, bool at_once, pb_task_fn task, void *first,
                                     void *second) {
    if (at_once)
        return pb_fork(worker, task, first, task, second);
    size_t mark = pb_scratch_mark(worker);
    pb_status status = task(worker, first);
    pb_scratch_rewind(worker, mark);
    if (status == PB_OK)
        status = task(worker, second);
    pb_scratch_rewind(worker, mark);
    return status;
}

static inline bool pb_front_is_large(const pb_front *front) {
    return front->end - front->begin >= PB_FORK_NODES;
}

/* Advances a stage that counts nodes, by the largest regions that are not shared out. */
static inline pb_status pb_count_front(pb_worker *worker, const pb_front *front) {
    if (!pb_front_is_large(front))
        return PB_OK;
    uint32_t nodes = front->own;
    for (const pb_front *half = front->halves; half && half < front->halves + 2; half++)
        nodes += pb_front_is_large(half) ? 0 : half->end - half->begin;
    return pb_advance(worker, nodes);
}

#endif
