/* Bounds the longest shortest path, to tell whether 32-bit lanes will do.
 *
 * Within a strong component, any node gets to any other by way of one hub, and any tree of paths
 * to and from the hub bounds that. A path crosses each strong component once at most. */
#include "bake/moves/graph.h"
#include "engine/scratch.h"

#define UNSEEN UINT64_MAX

typedef struct hub_search {
    const pb_lane_arcs *arcs;
    uint32_t nodes, ranks;
    const uint32_t *strong; /* by source */
    pb_weight *depth;       /* by strong component: the dearest path in its tree */
} hub_search;

static pb_weight add_capped(pb_weight a, pb_weight b) {
    return a + b < PB_WEIGHT_FAR ? a + b : PB_WEIGHT_FAR;
}

static pb_status grow_trees(pb_worker *worker, void *context) {
    const hub_search *search = context;
    const pb_lane_arcs arcs = *search->arcs;
    pb_weight *cost = PB_TAKE(worker, pb_weight, search->nodes);
    uint32_t *queue = PB_TAKE(worker, uint32_t, search->nodes);
    if (!cost || !queue)
        return PB_ERR_MEMORY;
    memset(cost, 0xff, search->nodes * sizeof *cost);
    for (uint32_t hub = 0; hub < search->ranks; hub++) {
        if (cost[hub] != UNSEEN)
            continue;
        uint32_t component = search->strong[hub];
        pb_weight depth = cost[hub] = 0;
        queue[0] = hub;
        for (uint32_t at = 0, found = 1; at < found; at++) {
            uint32_t node = queue[at];
            depth = cost[node] > depth ? cost[node] : depth;
            for (uint32_t arc = arcs.first[node]; arc < arcs.first[node + 1]; arc++) {
                uint32_t next = pb_arc_node(arcs.arcs[arc]);
                if (cost[next] != UNSEEN || search->strong[next] != component)
                    continue;
                cost[next] = add_capped(cost[node], pb_arc_cost(&arcs, arc));
                queue[found++] = next;
            }
        }
        search->depth[component] = depth;
    }
    return PB_OK;
}

static pb_status bound_paths(pb_worker *worker, const pb_root_graph *root,
                             const pb_components *components, const pb_order *order,
                             pb_weight *bound) {
    const pb_lane_graph *graph = &root->graph.lanes;
    uint32_t count = components->strong_count, *strong = PB_TAKE(worker, uint32_t, graph->nodes);
    pb_weight *depths = PB_TAKE(worker, pb_weight, 2 * (size_t)count);
    pb_weight *sums = PB_TAKE_ZEROED(worker, pb_weight, components->weak_count);
    if (!strong || !depths || !sums)
        return PB_ERR_MEMORY;
    for (uint32_t source = 0; source < graph->nodes; source++)
        strong[source] = components->strong[order->site_of_rank[pb_source_rank(root, source)]];

    bool symmetric = graph->in.arcs == graph->out.arcs;
    hub_search from_hub = {&graph->out, graph->nodes, root->ranks, strong, depths};
    hub_search to_hub = {&graph->in, graph->nodes, root->ranks, strong,
                         symmetric ? depths : depths + count};
    pb_status status = symmetric ? grow_trees(worker, &from_hub)
                                 : pb_fork(worker, grow_trees, &from_hub, grow_trees, &to_hub);
    *bound = 0;
    for (uint32_t component = 0; component < count && status == PB_OK; component++) {
        pb_weight *sum = &sums[components->weak_of_strong[component]];
        pb_weight across = add_capped(from_hub.depth[component], to_hub.depth[component]);
        *sum = add_capped(*sum, add_capped(across, root->dearest));
        *bound = *sum > *bound ? *sum : *bound;
    }
    return status;
}

pb_status pb_bound_paths(pb_worker *worker, const pb_root_graph *root,
                         const pb_components *components, const pb_order *order, pb_weight *bound) {
    size_t mark = pb_scratch_mark(worker);
    pb_status status = bound_paths(worker, root, components, order, bound);
    pb_scratch_rewind(worker, mark);
    return status;
}
