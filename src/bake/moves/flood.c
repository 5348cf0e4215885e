/* Finds the order in which a lane flood visits the core, and runs it. */
#include "bake/moves/flood.h"

#include "base/heap.h"
#include "engine/scratch.h"

enum {
    BAND_STEPS = 4, /* a band's width */
    FETCH_DISTANCE = 8,
    SHARED_SWEEP_NODES = 256 * PB_SWEEP_NODES,
};

typedef struct visit_order {
    uint32_t *nodes, *band_ends;
    uint32_t found, bands;
} visit_order;

static pb_status order_by_steps(pb_worker *worker, const pb_lane_graph *graph, visit_order *order) {
    uint32_t *unseen = PB_TAKE(worker, uint32_t, graph->core), *nodes = order->nodes,
             found = order->found;
    if (!unseen)
        return PB_ERR_MEMORY;
    for (uint32_t node = 0; node < graph->core; node++)
        unseen[node] = 1;
    for (uint32_t at = 0; at < found; at++)
        unseen[nodes[at]] = 0;
    const pb_lane_arcs in = graph->in;
    for (uint32_t at = 0, steps = 1; at < found; steps++) {
        for (uint32_t level_end = found; at < level_end; at++) {
            if (at + 2 * FETCH_DISTANCE < found) {
                __builtin_prefetch(&in.first[nodes[at + 2 * FETCH_DISTANCE]]);
                __builtin_prefetch(&in.arcs[in.first[nodes[at + FETCH_DISTANCE]]]);
                __builtin_prefetch(&in.arcs[in.first[nodes[at + FETCH_DISTANCE] + 1]]);
            }
            for (uint32_t arc = in.first[nodes[at]], end = in.first[nodes[at] + 1]; arc < end;
                 arc++) {
                uint32_t tail = pb_arc_node(in.arcs[arc]);
                nodes[found] = tail;
                found += unseen[tail];
                unseen[tail] = 0;
            }
        }
        if (steps % BAND_STEPS == 0 || at == found)
            order->band_ends[order->bands++] = at;
    }
    return PB_OK;
}

/* Dijkstra's order. A band ends when some path has grown by BAND_STEPS steps, which each entry
 * carries as its tie. */
static pb_status order_by_cost(pb_worker *worker, const pb_lane_graph *graph, visit_order *order) {
    const pb_lane_arcs in = graph->in;
    pb_weight *costs = PB_TAKE(worker, pb_weight, graph->core);
    size_t room = (size_t)in.first[graph->core] + 1;
    pb_heap heap = {PB_TAKE(worker, pb_heap_entry, room), 0, room};
    if (!costs || !heap.entries)
        return PB_ERR_MEMORY;
    memset(costs, 0xff, graph->core * sizeof *costs);
    uint32_t targets = order->found, band_steps = BAND_STEPS;
    for (uint32_t at = 0; at < targets; at++)
        costs[order->nodes[at]] = 0;
    for (uint32_t at = 0; at < targets || heap.count;) {
        pb_heap_entry here =
            at < targets ? (pb_heap_entry){.item = order->nodes[at]} : pb_heap_pop(&heap);
        if (here.key != costs[here.item])
            continue;
        if (here.tie >= band_steps) {
            order->band_ends[order->bands++] = at;
            band_steps = here.tie + BAND_STEPS;
        }
        order->nodes[at++] = here.item;
        order->found = at;
        for (uint32_t arc = in.first[here.item]; arc < in.first[here.item + 1]; arc++) {
            pb_heap_entry next = {here.key + pb_arc_cost(&in, arc), here.tie + 1,
                                  pb_arc_node(in.arcs[arc])};
            if (next.key < costs[next.item]) {
                costs[next.item] = next.key;
                pb_heap_push(&heap, next);
            }
        }
    }
    order->band_ends[order->bands++] = order->found;
    return PB_OK;
}

size_t pb_spare_scratch(const pb_worker *worker, const pb_flooder *flooder) {
    size_t used = pb_scratch_mark(worker),
           allowed =
               flooder->scratch_bytes + (worker == flooder->root_holder ? flooder->root_bytes : 0);
    return used < allowed ? allowed - used : 0;
}

size_t pb_flood_bytes(const pb_flooder *flooder, const pb_lane_graph *graph, uint32_t lanes) {
    enum { ORDER_AND_QUEUE_BYTES = 14 };
    return (size_t)graph->nodes * (lanes * flooder->kernels->cost_bytes + ORDER_AND_QUEUE_BYTES);
}

uint32_t pb_batch_size(const pb_worker *worker, const pb_flooder *flooder,
                       const pb_lane_graph *graph, uint32_t targets) {
    uint32_t lanes = flooder->kernels->max_lanes;
    while (lanes > PB_LANE_STEP &&
           pb_flood_bytes(flooder, graph, lanes) > pb_spare_scratch(worker, flooder))
        lanes -= PB_LANE_STEP;
    uint32_t floods = (targets + lanes - 1) / lanes;
    return floods ? pb_whole_steps((targets + floods - 1) / floods) : PB_LANE_STEP;
}

typedef struct sweeper {
    const pb_lane_kernels *kernels;
    pb_lane_flood flood;
    pb_moves_fn receive;
    void *context;
} sweeper;

static pb_status sweep_nodes(pb_worker *worker, size_t first, size_t last, void *context) {
    const sweeper *s = context;
    pb_lane_flood flood = s->flood;
    pb_lane_moves *moves = PB_TAKE_ZEROED(worker, pb_lane_moves, PB_SWEEP_NODES);
    pb_status status = moves ? PB_OK : PB_ERR_MEMORY;
    for (uint32_t begin = (uint32_t)first; begin < last && status == PB_OK;
         begin += PB_SWEEP_NODES) {
        uint32_t count = last - begin > PB_SWEEP_NODES ? PB_SWEEP_NODES : (uint32_t)last - begin;
        s->kernels->sweep(&flood, begin, begin + count, moves);
        memset(moves + count, 0, (PB_SWEEP_NODES - count) * sizeof *moves);
        status = s->receive(begin, count, moves, s->context);
    }
    return status;
}

static pb_status flood_batch(pb_worker *worker, const pb_flooder *flooder,
                             const pb_lane_graph *graph, const uint32_t *targets, uint32_t count,
                             bool shared, pb_moves_fn receive, void *context) {
    visit_order order = {PB_TAKE(worker, uint32_t, graph->core + 1),
                         PB_TAKE(worker, uint32_t, graph->core / BAND_STEPS + 2), count, 0};
    if (!order.nodes || !order.band_ends)
        return PB_ERR_MEMORY;
    memcpy(order.nodes, targets, count * sizeof *targets);
    size_t mark = pb_scratch_mark(worker);
    bool even = pb_has_even_costs(flooder->root);
    pb_status status = (even ? order_by_steps : order_by_cost)(worker, graph, &order);
    pb_scratch_rewind(worker, mark);
    if (status != PB_OK)
        return status;

    pb_lane_flood flood = {.graph = graph,
                           .lanes = pb_whole_steps(count),
                           .targets = count,
                           .order = order.nodes,
                           .band_ends = order.band_ends,
                           .bands = order.bands,
                           .state = PB_TAKE(worker, uint8_t, graph->nodes),
                           .queues = PB_TAKE(worker, uint32_t, 2 * ((size_t)graph->nodes + 1))};
    flood.costs =
        pb_scratch(worker, graph->nodes, (size_t)flood.lanes * flooder->kernels->cost_bytes);
    if (!flood.costs || !flood.state || !flood.queues)
        return PB_ERR_MEMORY;
    flooder->kernels->flood_core(&flood);
    sweeper s = {flooder->kernels, flood, receive, context};
    /* The core's nodes may be swept in any order, and the fringe's only in their own. */
    uint32_t apart = shared ? graph->core / SHARED_SWEEP_NODES * SHARED_SWEEP_NODES : 0;
    if (apart)
        status = pb_for(worker, apart, SHARED_SWEEP_NODES, sweep_nodes, &s);
    if (status == PB_OK)
        status = sweep_nodes(worker, apart, graph->nodes, &s);
    return status == PB_OK ? pb_advance(worker, 0) : status;
}

pb_status pb_flood_batch(pb_worker *worker, const pb_flooder *flooder, const pb_lane_graph *graph,
                         const uint32_t *targets, uint32_t count, bool shared, pb_moves_fn receive,
                         void *context) {
    size_t mark = pb_scratch_mark(worker);
    pb_status status =
        flood_batch(worker, flooder, graph, targets, count, shared, receive, context);
    pb_scratch_rewind(worker, mark);
    return status;
}
