/* The baker's kernels: flooding a graph towards many targets at once, one target to a lane. */
#ifndef PB_KERNELS_LANE_FLOOD_H
#define PB_KERNELS_LANE_FLOOD_H

#include <pathbake/engine.h>

enum {
    PB_MAX_DEGREE = 8,    /* arcs out of a node, so that a set of moves fits a byte */
    PB_LANE_STEP = 16,    /* a flood has a multiple of this many lanes */
    PB_MAX_LANES = 64,    /* with 32-bit costs; half as many with 64 */
    PB_LANE_BYTES = 256,  /* the most that one node's lanes take */
    PB_SWEEP_NODES = 128, /* the most that one sweep covers */
};

/* The cost of an unreachable target. Every arc and every shortest path must cost less, by 2. */
#define PB_FAR_32 ((UINT32_C(1) << 31) - 1)
#define PB_FAR_64 ((UINT64_C(1) << 62) - 1)

#define PB_MAX_LANE_NODES (UINT32_C(1) << 24)

typedef struct pb_lane_arc {
    uint32_t link; /* the node at the other end << 8 | the moves that the arc stands for */
    uint32_t cost;
} pb_lane_arc;

typedef struct pb_lane_arcs {
    uint32_t *first; /* by node, and one more */
    pb_lane_arc *arcs;
    uint32_t *cost_high; /* by arc: its cost's upper half; NULL if all are 0 */
} pb_lane_arcs;

static inline uint32_t pb_arc_node(pb_lane_arc arc) {
    return arc.link >> 8;
}

static inline uint32_t pb_arc_moves(pb_lane_arc arc) {
    return arc.link & 0xff;
}

static inline uint64_t pb_arc_cost(const pb_lane_arcs *list, uint32_t arc) {
    uint64_t high = list->cost_high ? list->cost_high[arc] : 0;
    return high << 32 | list->arcs[arc].cost;
}

/* The core comes first: it holds every target, and no arc leaves it. The rest is the fringe, in
 * which arcs lead to earlier nodes except within a knot: a run of nodes with cycles among them. */
typedef struct pb_lane_graph {
    uint32_t nodes, core;
    pb_lane_arcs out;
    pb_lane_arcs in;    /* only the arcs within the core or within one knot */
    uint32_t *knot_end; /* by fringe node: where the knot that starts there ends, or 0 */
} pb_lane_graph;

typedef struct pb_lane_flood {
    const pb_lane_graph *graph;
    unsigned lanes;
    unsigned targets; /* they start the order, each with its lane; lanes beyond have none */
    /* The core nodes that reach a target. Any order gives the same costs, but it is fastest with
     * the nearest first. Repairs wait for the end of a band, and the last band ends the order. */
    const uint32_t *order;
    const uint32_t *band_ends;
    uint32_t bands;
    void *costs;      /* `lanes` for each node, aligned to 64 bytes */
    uint8_t *state;   /* scratch: one for each node */
    uint32_t *queues; /* scratch: two for each node, and two more */
    uint32_t flooded; /* nodes below this have their final costs */
} pb_lane_flood;

/* For each lane, the moves that start a shortest path to its target; none if there is no path, or
 * no need of one. */
typedef struct pb_lane_moves {
    _Alignas(64) uint8_t lane[PB_MAX_LANES];
} pb_lane_moves;

/* Of a node's moves, the low byte has those that are shortest to all the targets that it reaches,
 * and the high byte those that are shortest to none. Verdicts combine by AND. */
typedef uint16_t pb_verdict;

typedef struct pb_lane_kernels {
    unsigned max_lanes;
    unsigned cost_bytes;
    /* Finds the core's costs. */
    void (*flood_core)(pb_lane_flood *flood);
    /* Then writes the moves of nodes `begin` to `end`, flooding the fringe as it gets there. Calls
     * must cover the fringe in rising order. Lanes past the flood's are left as they were. */
    void (*sweep)(pb_lane_flood *flood, uint32_t begin, uint32_t end, pb_lane_moves *moves);
    /* ANDs each node's verdict on these lanes into `verdicts`. */
    void (*judge)(const pb_lane_moves *moves, uint32_t count, pb_verdict *verdicts);
    const struct pb_fold_kernels *fold;
} pb_lane_kernels;

/* Each variant has its kernels for 32-bit costs, then those for 64. */
extern const pb_lane_kernels pb_lane_kernels_scalar[2], pb_lane_kernels_avx2[2],
    pb_lane_kernels_avx512[2], pb_lane_kernels_neon[2];

/* `isa` must be available, and not PB_ISA_AUTO. */
const pb_lane_kernels *pb_lane_kernels_for(pb_isa isa, bool wide);

#endif
