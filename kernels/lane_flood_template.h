/* The lane kernels of one instruction set. Include its vector primitives first:
 *
 *   pb_vec, PB_KERNEL(name)        the vector type, and `name` with the variant's suffix
 *   PB_VEC_BYTES(wide)             the bytes that a vector covers
 *   pb_vsplat, pb_vadd, pb_vmin    in the usual sense
 *   pb_vload, pb_vstore            at an aligned address
 *   pb_vdiffer(seen, a, b)         `seen` with bits set wherever a and b differ
 *   pb_vany(v)                     whether any bit is set
 *   pb_vmark(marks, a, b, bits)    marks | bits in the lanes where a == b
 *   pb_vstore_bytes(to, vectors)   the low bytes of PB_LANE_STEP lanes
 *
 * Those that depend on the lanes' width take `wide`. It and the number of vectors are constants
 * once inlined, so that each loop over a node's lanes unrolls and its costs stay in registers. */
#include <string.h>

#include "kernels/lane_flood.h"
#include "kernels/tile_fold_template.h"

/* The bits of a node's state. */
enum { VISITED = 1, QUEUED = 2 };

enum { CACHE_LINE = 64, FETCH_DISTANCE = 6, CACHED_NODES = 2048 };

#define MAX_VECTORS (PB_LANE_BYTES / PB_VEC_BYTES(false))

/* A flood, copied to where stores through byte pointers can't make the compiler reload it. */
typedef struct lanes {
    bool wide;
    unsigned vectors; /* for each node */
    char *costs;
    pb_lane_arcs out, in;
    uint8_t *state;
    uint32_t *queue, *spare_queue;
    uint32_t queued;
} lanes;

PB_INLINE lanes lanes_of(const pb_lane_flood *flood, bool wide, unsigned count) {
    return (lanes){.wide = wide,
                   .vectors = count * (wide ? 8U : 4U) / PB_VEC_BYTES(wide),
                   .costs = flood->costs,
                   .out = flood->graph->out,
                   .in = flood->graph->in,
                   .state = flood->state,
                   .queue = flood->queues,
                   .spare_queue = flood->queues + flood->graph->nodes + 1};
}

PB_INLINE char *vector_at(const lanes *l, uint32_t node, unsigned vector) {
    return l->costs + ((size_t)node * l->vectors + vector) * PB_VEC_BYTES(l->wide);
}

PB_INLINE uint64_t far_cost(const lanes *l) {
    return l->wide ? PB_FAR_64 : PB_FAR_32;
}

PB_INLINE pb_vec arc_cost(const lanes *l, const pb_lane_arcs *list, uint32_t arc) {
    return pb_vsplat(l->wide ? pb_arc_cost(list, arc) : list->arcs[arc].cost, l->wide);
}

PB_INLINE void fill_far(const lanes *l, pb_vec *mine) {
    PB_EACH_VECTOR (i, l->vectors)
        mine[i] = pb_vsplat(far_cost(l), l->wide);
}

PB_INLINE void load_node(const lanes *l, uint32_t node, pb_vec *mine) {
    PB_EACH_VECTOR (i, l->vectors)
        mine[i] = pb_vload(vector_at(l, node, i), l->wide);
}

PB_INLINE void store_node(const lanes *l, uint32_t node, const pb_vec *mine) {
    PB_EACH_VECTOR (i, l->vectors)
        pb_vstore(vector_at(l, node, i), mine[i], l->wide);
}

PB_INLINE void pull(const lanes *l, uint32_t arc, pb_vec *mine) {
    uint32_t head = pb_arc_node(l->out.arcs[arc]);
    pb_vec cost = arc_cost(l, &l->out, arc);
    PB_EACH_VECTOR (i, l->vectors) {
        pb_vec via = pb_vadd(pb_vload(vector_at(l, head, i), l->wide), cost, l->wide);
        mine[i] = pb_vmin(mine[i], via, l->wide);
    }
}

/* Lowers the visited nodes that have an arc to this one, and queues those that fell. */
PB_INLINE void push(lanes *l, uint32_t node, const pb_vec *mine) {
    for (uint32_t arc = l->in.first[node], end = l->in.first[node + 1]; arc < end; arc++) {
        uint32_t tail = pb_arc_node(l->in.arcs[arc]);
        unsigned state = l->state[tail];
        if (!state)
            continue;
        pb_vec cost = arc_cost(l, &l->in, arc), fallen = pb_vsplat(0, l->wide);
        PB_EACH_VECTOR (i, l->vectors) {
            pb_vec old = pb_vload(vector_at(l, tail, i), l->wide);
            pb_vec low = pb_vmin(old, pb_vadd(mine[i], cost, l->wide), l->wide);
            pb_vstore(vector_at(l, tail, i), low, l->wide);
            fallen = pb_vdiffer(fallen, old, low);
        }
        /* Whether it fell is a coin toss, so queue it without a branch. */
        unsigned now = state | (pb_vany(fallen) ? QUEUED : 0);
        l->state[tail] = (uint8_t)now;
        l->queue[l->queued] = tail;
        l->queued += now != state;
    }
}

/* Pushes from the queued nodes until nothing falls. Going in rounds keeps Bellman and Ford's bound;
 * taking each round backwards follows the lanes that run against the order. */
PB_INLINE void repair(lanes *l) {
    while (l->queued) {
        uint32_t *round = l->queue, count = l->queued;
        l->queue = l->spare_queue;
        l->spare_queue = round;
        l->queued = 0;
        while (count--) {
            pb_vec mine[MAX_VECTORS];
            l->state[round[count]] = VISITED;
            load_node(l, round[count], mine);
            push(l, round[count], mine);
        }
    }
}

/* Gives a node its first costs, from the neighbours visited so far. */
PB_INLINE void visit(lanes *l, uint32_t node, pb_vec *mine) {
    for (uint32_t arc = l->out.first[node], end = l->out.first[node + 1]; arc < end; arc++)
        if (l->state[pb_arc_node(l->out.arcs[arc])])
            pull(l, arc, mine);
    store_node(l, node, mine);
    l->state[node] = VISITED;
    push(l, node, mine);
}

/* The order jumps about a large core, so nothing that a visit needs would be in the cache. */
PB_INLINE void fetch_ahead(const lanes *l, const uint32_t *order) {
    __builtin_prefetch(&l->out.first[order[2 * FETCH_DISTANCE]]);
    __builtin_prefetch(&l->in.first[order[2 * FETCH_DISTANCE]]);
    uint32_t node = order[FETCH_DISTANCE];
    __builtin_prefetch(&l->out.arcs[l->out.first[node]]);
    __builtin_prefetch(&l->out.arcs[l->out.first[node + 1]]);
    __builtin_prefetch(&l->in.arcs[l->in.first[node]]);
    __builtin_prefetch(&l->in.arcs[l->in.first[node + 1]]);
    PB_EACH_VECTOR (line, l->vectors * PB_VEC_BYTES(l->wide) / CACHE_LINE)
        __builtin_prefetch(vector_at(l, node, 0) + line * CACHE_LINE, 1);
}

PB_INLINE void flood_core(pb_lane_flood *flood, bool wide, unsigned count) {
    lanes l = lanes_of(flood, wide, count);
    const uint32_t *order = flood->order;
    uint32_t core = flood->graph->core, targets = flood->targets, at = 0;
    uint32_t fetch_end = core > CACHED_NODES ? flood->band_ends[flood->bands - 1] : 0;
    size_t cost_bytes = wide ? 8 : 4;
    pb_vec mine[MAX_VECTORS];
    memset(l.state, 0, flood->graph->nodes);
    for (uint32_t band = 0; band < flood->bands; band++) {
        for (uint32_t end = flood->band_ends[band]; at < end; at++) {
            if (at + 2 * FETCH_DISTANCE < fetch_end)
                fetch_ahead(&l, order + at);
            fill_far(&l, mine);
            if (at < targets) {
                store_node(&l, order[at], mine);
                memset(vector_at(&l, order[at], 0) + at * cost_bytes, 0, cost_bytes);
                load_node(&l, order[at], mine);
            }
            visit(&l, order[at], mine);
        }
        repair(&l);
    }
    fill_far(&l, mine);
    for (uint32_t node = 0; at < core && node < core; node++) {
        if (!l.state[node])
            store_node(&l, node, mine);
        l.state[node] = VISITED;
    }
    flood->flooded = core;
}

PB_INLINE void flood_knot(lanes *l, uint32_t begin, uint32_t end) {
    for (uint32_t node = begin; node < end; node++) {
        pb_vec mine[MAX_VECTORS];
        fill_far(l, mine);
        visit(l, node, mine);
    }
    repair(l);
}

/* Marks, in each lane, the arcs that cost just what the node's costs fall by along them. */
PB_INLINE void mark_moves(const lanes *l, uint32_t node, pb_vec *mine, pb_lane_moves *moves) {
    pb_vec marks[MAX_VECTORS];
    PB_EACH_VECTOR (i, l->vectors) {
        /* Or a free arc between two nodes that are both far would match. */
        mine[i] = pb_vmin(mine[i], pb_vsplat(far_cost(l) - 1, l->wide), l->wide);
        marks[i] = pb_vsplat(0, l->wide);
    }
    for (uint32_t arc = l->out.first[node], end = l->out.first[node + 1]; arc < end; arc++) {
        uint32_t head = pb_arc_node(l->out.arcs[arc]);
        pb_vec cost = arc_cost(l, &l->out, arc);
        pb_vec bits = pb_vsplat(pb_arc_moves(l->out.arcs[arc]), l->wide);
        PB_EACH_VECTOR (i, l->vectors) {
            pb_vec via = pb_vadd(pb_vload(vector_at(l, head, i), l->wide), cost, l->wide);
            marks[i] = pb_vmark(marks[i], via, mine[i], bits, l->wide);
        }
    }
    unsigned per_step = PB_LANE_STEP * (l->wide ? 8U : 4U) / PB_VEC_BYTES(l->wide);
    PB_EACH_VECTOR (step, l->vectors / per_step)
        pb_vstore_bytes(moves->lane + step * PB_LANE_STEP, marks + step * per_step, l->wide);
}

PB_INLINE void sweep(pb_lane_flood *flood, uint32_t begin, uint32_t end, pb_lane_moves *moves,
                     bool wide, unsigned count) {
    lanes l = lanes_of(flood, wide, count);
    const uint32_t *knot_end = flood->graph->knot_end;
    uint32_t core = flood->graph->core, flooded = flood->flooded;
    for (uint32_t node = begin; node < end; node++) {
        pb_vec mine[MAX_VECTORS];
        if (node == flooded && knot_end[node - core]) {
            flooded = knot_end[node - core];
            flood_knot(&l, node, flooded);
        }
        if (node < flooded) {
            load_node(&l, node, mine);
        } else {
            fill_far(&l, mine);
            for (uint32_t arc = l.out.first[node]; arc < l.out.first[node + 1]; arc++)
                pull(&l, arc, mine);
            store_node(&l, node, mine);
            l.state[flooded++] = VISITED;
        }
        mark_moves(&l, node, mine, moves++);
    }
    flood->flooded = flooded;
}

static void flood_core_32(pb_lane_flood *flood) {
    if (flood->lanes == 16)
        flood_core(flood, false, 16);
    else if (flood->lanes == 32)
        flood_core(flood, false, 32);
    else if (flood->lanes == 48)
        flood_core(flood, false, 48);
    else
        flood_core(flood, false, 64);
}

static void flood_core_64(pb_lane_flood *flood) {
    if (flood->lanes == 16)
        flood_core(flood, true, 16);
    else
        flood_core(flood, true, 32);
}

static void sweep_32(pb_lane_flood *flood, uint32_t begin, uint32_t end, pb_lane_moves *moves) {
    if (flood->lanes == 16)
        sweep(flood, begin, end, moves, false, 16);
    else if (flood->lanes == 32)
        sweep(flood, begin, end, moves, false, 32);
    else if (flood->lanes == 48)
        sweep(flood, begin, end, moves, false, 48);
    else
        sweep(flood, begin, end, moves, false, 64);
}

static void sweep_64(pb_lane_flood *flood, uint32_t begin, uint32_t end, pb_lane_moves *moves) {
    if (flood->lanes == 16)
        sweep(flood, begin, end, moves, true, 16);
    else
        sweep(flood, begin, end, moves, true, 32);
}

/* Plain loops over bytes, which each variant's compiler vectorises. */
static void judge(const pb_lane_moves *moves, uint32_t count, pb_verdict *verdicts) {
    for (uint32_t node = 0; node < count; node++) {
        uint8_t always = 0xff, ever = 0;
        for (unsigned lane = 0; lane < PB_MAX_LANES; lane++) {
            uint8_t shortest = moves[node].lane[lane];
            always &= shortest ? shortest : 0xff;
            ever |= shortest;
        }
        verdicts[node] &= (pb_verdict)((ever ^ 0xff) << 8 | always);
    }
}

const pb_lane_kernels PB_KERNEL(pb_lane_kernels)[2] = {
    {PB_MAX_LANES, 4, flood_core_32, sweep_32, judge, &fold_kernels},
    {PB_MAX_LANES / 2, 8, flood_core_64, sweep_64, judge, &fold_kernels},
};
