/* A flow along the coarse edges finds the fewest that part the two ends. A flow through the nodes
 * of a band around those then frees the cut from the clusters' outlines. */
#include "hierarchy/coarse_cut.h"

#include "engine/scratch.h"

#define OUTSIDE UINT32_MAX

enum { BAND_SHARE = 64, LEAST_BAND = 400 }; /* the nodes on each side: one in so many, and more */

typedef struct visit {
    uint32_t node, parent, edge; /* the parent is among the visits, and the edge is its node's */
} visit;

typedef struct edge_flow {
    const pb_max_flow *ends;
    uint32_t *room; /* by edge: for more paths */
    uint8_t *reached;
    visit *visits;
    uint32_t *stack;
} edge_flow;

static void add_path(const edge_flow *flow, uint32_t last) {
    const pb_neighbours *graph = flow->ends->graph;
    for (; last; last = flow->visits[last].parent) {
        const visit step = flow->visits[last];
        uint32_t back = graph->first[step.node];
        while (graph->list[back] != flow->visits[step.parent].node)
            back++;
        flow->room[step.edge]--;
        flow->room[back]++;
    }
}

/* Depth first along the order. As in max_flow.c, a search that fails leaves its marks. */
static bool find_path(const edge_flow *flow, uint32_t terminal) {
    const pb_max_flow *ends = flow->ends;
    const uint32_t *first = ends->graph->first, *list = ends->graph->list, *rank = ends->rank;
    uint32_t *stack = flow->stack, height = 1, count = 1;
    uint8_t *reached = flow->reached;
    visit *visits = flow->visits;
    visits[stack[0] = 0] = (visit){terminal, 0, 0};
    while (height) {
        const uint32_t at = stack[--height], node = visits[at].node, old = count;
        for (uint32_t edge = first[node], last = first[node + 1]; edge < last; edge++) {
            const uint8_t is_new = !reached[list[edge]] & (flow->room[edge] != 0);
            visits[count] = (visit){list[edge], at, edge};
            reached[list[edge]] |= is_new;
            count += is_new;
        }
        if (count == old)
            continue;
        uint64_t furthest = 0;
        for (uint32_t i = old; i < count; i++) {
            const uint64_t key = (uint64_t)rank[visits[i].node] << 32 | i;
            furthest = key > furthest ? key : furthest;
            stack[height++] = i;
        }
        const uint32_t best = (uint32_t)furthest;
        if (furthest >> 32 >= ends->count - ends->terminals[1]) {
            add_path(flow, best);
            for (uint32_t i = 1; i < count; i++)
                reached[visits[i].node] = 0;
            return true;
        }
        stack[height - (count - best)] = count - 1;
        stack[height - 1] = best;
    }
    return false;
}

/* Sets each cluster's side to 1 at the start of the order, and to 0 at its finish. Other components
 * join the side with fewer. */
static pb_status cut_edges(pb_worker *worker, const pb_max_flow *ends, uint8_t *side) {
    const uint32_t nodes = ends->graph->nodes, edges = ends->graph->first[nodes];
    const edge_flow flow = {
        ends, PB_TAKE(worker, uint32_t, (size_t)edges + 1), PB_TAKE_ZEROED(worker, uint8_t, nodes),
        PB_TAKE(worker, visit, nodes + 1), PB_TAKE(worker, uint32_t, nodes + 1)};
    if (!flow.room || !flow.reached || !flow.visits || !flow.stack)
        return PB_ERR_MEMORY;
    for (uint32_t edge = 0; edge < edges; edge++)
        flow.room[edge] = 1;
    for (uint32_t i = 0; i < ends->terminals[0]; i++)
        flow.reached[ends->order[i]] = 1;
    for (uint32_t i = ends->inner[0]; i < ends->terminals[0]; i++)
        while (find_path(&flow, ends->order[i])) {
            pb_status status = pb_advance(worker, 0);
            if (status != PB_OK)
                return status;
        }
    uint32_t near = 0;
    for (uint32_t node = 0; node < nodes; node++)
        near += flow.reached[node];
    memset(side, near < ends->count / 2, nodes);
    for (uint32_t i = 0; i < ends->count; i++)
        side[ends->order[i]] = flow.reached[ends->order[i]];
    return PB_OK;
}

/* The clusters on one side of the cut, from the nearest on. */
typedef struct bank {
    uint32_t *queue;
    uint32_t count, nodes;
    uint32_t terminals; /* the nodes of the last few, which alone touch any outside the band */
    uint32_t all_nodes; /* on this side */
} bank;

typedef struct band {
    const pb_clusters *clusters;
    const uint8_t *side; /* by cluster */
    uint32_t *start;     /* by cluster: the number of its first node in the band, or OUTSIDE */
    bank banks[2];
} band;

static uint32_t size_of(const pb_clusters *clusters, uint32_t cluster) {
    return clusters->first[cluster + 1] - clusters->first[cluster];
}

static void add_to_band(band *near, uint32_t cluster) {
    bank *own = &near->banks[near->side[cluster]];
    near->start[cluster] = 0;
    own->queue[own->count++] = cluster;
    own->nodes += size_of(near->clusters, cluster);
}

static void widen_bank(band *near, bank *own) {
    const pb_neighbours *coarse = &near->clusters->coarse;
    const uint32_t enough = near->clusters->fine->nodes / BAND_SHARE + LEAST_BAND;
    uint32_t at = 0, inner = 0;
    for (; at < own->count && inner < enough; at++) {
        const uint32_t cluster = own->queue[at];
        inner += size_of(near->clusters, cluster);
        for (uint32_t edge = coarse->first[cluster]; edge < coarse->first[cluster + 1]; edge++)
            if (near->start[coarse->list[edge]] == OUTSIDE)
                add_to_band(near, coarse->list[edge]);
    }
    own->terminals = at < own->count ? own->nodes - inner : 1;
}

static void find_band(band *near) {
    const pb_neighbours *coarse = &near->clusters->coarse;
    memset(near->start, 0xff, coarse->nodes * sizeof *near->start);
    for (uint32_t cluster = 0; cluster < coarse->nodes; cluster++) {
        unsigned crosses = 0;
        for (uint32_t edge = coarse->first[cluster]; edge < coarse->first[cluster + 1]; edge++)
            crosses |= near->side[coarse->list[edge]] ^ near->side[cluster];
        if (crosses)
            add_to_band(near, cluster);
        near->banks[near->side[cluster]].all_nodes += size_of(near->clusters, cluster);
    }
    widen_bank(near, &near->banks[0]);
    widen_bank(near, &near->banks[1]);
}

/* Counts from the far edge of the first bank to that of the second. */
static uint32_t cluster_at(const band *near, uint32_t index) {
    const uint32_t first_count = near->banks[0].count;
    return index < first_count ? near->banks[0].queue[first_count - 1 - index]
                               : near->banks[1].queue[index - first_count];
}

static bool list_band(pb_worker *worker, const band *near, pb_neighbours *graph) {
    const pb_clusters *all = near->clusters;
    const uint32_t *first = all->fine->first, count = near->banks[0].count + near->banks[1].count;
    uint32_t nodes = 0, edges = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t cluster = cluster_at(near, i);
        near->start[cluster] = nodes;
        nodes += size_of(all, cluster);
        edges += first[all->first[cluster + 1]] - first[all->first[cluster]];
    }
    *graph = (pb_neighbours){nodes, PB_TAKE(worker, uint32_t, nodes + 1),
                             PB_TAKE(worker, uint32_t, (size_t)edges + 1)};
    if (!graph->first || !graph->list)
        return false;
    uint32_t listed = 0, *ends = graph->first;
    *ends = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t cluster = cluster_at(near, i);
        for (uint32_t node = all->first[cluster]; node < all->first[cluster + 1]; node++) {
            for (uint32_t edge = first[node], last = first[node + 1]; edge < last; edge++) {
                const uint32_t other = all->fine->list[edge], its = all->of[other];
                graph->list[listed] = near->start[its] + other - all->first[its];
                listed += near->start[its] != OUTSIDE;
            }
            *++ends = listed;
        }
    }
    return true;
}

/* Of the least cuts it takes that nearest to the larger side's end, which is the most even. */
static pb_status cut_band(pb_worker *worker, const band *near, uint8_t *part, uint32_t sizes[2]) {
    pb_neighbours graph;
    if (!list_band(worker, near, &graph))
        return PB_ERR_MEMORY;
    uint32_t *order = PB_TAKE(worker, uint32_t, graph.nodes), kept;
    uint8_t *band_part = PB_TAKE(worker, uint8_t, graph.nodes);
    if (!order || !band_part)
        return PB_ERR_MEMORY;
    for (uint32_t node = 0; node < graph.nodes; node++)
        order[node] = node;
    const bank *banks = near->banks;
    const unsigned end = banks[1].all_nodes > banks[0].all_nodes;
    pb_max_flow flow = {.graph = &graph,
                        .order = order,
                        .rank = order,
                        .count = graph.nodes,
                        .terminals = {banks[0].terminals, banks[1].terminals}};
    pb_status status = pb_max_flow_start(worker, &flow)
                           ? pb_max_flow_cut(worker, &flow, end, graph.nodes, &kept)
                           : PB_ERR_MEMORY;
    if (status != PB_OK)
        return status;
    pb_max_flow_part(&flow, end, band_part);
    const pb_clusters *all = near->clusters;
    for (uint32_t cluster = 0; cluster < all->coarse.nodes; cluster++)
        if (near->start[cluster] == OUTSIDE)
            memset(part + all->first[cluster], PB_FIRST_HALF + (near->side[cluster] != end),
                   size_of(all, cluster));
        else
            memcpy(part + all->first[cluster], band_part + near->start[cluster],
                   size_of(all, cluster));
    sizes[0] = banks[end].all_nodes - banks[end].nodes + kept;
    sizes[1] = all->fine->nodes - sizes[0] - flow.paths;
    return PB_OK;
}

pb_status pb_cut_by_clusters(pb_worker *worker, const pb_clusters *clusters,
                             const pb_max_flow *ends, uint8_t *part, uint32_t sizes[2]) {
    const uint32_t count = clusters->coarse.nodes;
    uint8_t *side = PB_TAKE(worker, uint8_t, count);
    band near = {
        clusters,
        side,
        PB_TAKE(worker, uint32_t, count),
        {{.queue = PB_TAKE(worker, uint32_t, count)}, {.queue = PB_TAKE(worker, uint32_t, count)}}};
    if (!side || !near.start || !near.banks[0].queue || !near.banks[1].queue)
        return PB_ERR_MEMORY;
    pb_status status = cut_edges(worker, ends, side);
    if (status != PB_OK)
        return status;
    find_band(&near);
    return cut_band(worker, &near, part, sizes);
}
