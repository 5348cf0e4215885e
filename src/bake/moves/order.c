/* Ranks the nodes: first by component, and then by cutting each component in two, over and over. */
#include "bake/moves/order.h"

#include <stdlib.h>

#include "engine/scratch.h"
#include "map/cut.h"

enum {
    SMALLEST_CUT = 8, /* fewer nodes than this keep the map's own order */
    THOROUGH_NODES = PB_LEAF_NODES,
    PARALLEL_NODES = 512,
    GRAIN = 4096,
};

/* A region's own graph. Its nodes are in the map's order. */
typedef struct piece {
    pb_neighbours graph;
    pb_site *sites;
    int32_t *lean;  /* by node: its neighbours that are ranked after the piece, less those before */
    uint32_t steps; /* if it is connected, no two nodes are further apart */
} piece;

typedef struct ordering {
    const pb_map *map;
    pb_order *order;
    uint32_t smallest_cut;
    const pb_probes *probes;
    uint32_t *component_first; /* where each weak component's ranks start, the largest first */
} ordering;

typedef struct half {
    const ordering *job;
    const piece *whole;
    const uint8_t *side;
    const uint32_t *local; /* by node of the whole: its number within its half */
    unsigned which;
    uint32_t edges; /* an upper bound */
    pb_region *region;
} half;

static pb_status bisect(pb_worker *worker, const ordering *job, piece *whole, pb_region *region);

static bool is_to_be_cut(const ordering *job, const pb_region *region) {
    uint32_t nodes = region->end - region->begin;
    return nodes > job->smallest_cut && (!job->probes || nodes <= job->probes->piece_nodes ||
                                         pb_probes_within(job->probes, region));
}

static void rank_as_listed(const ordering *job, const pb_site *sites, const pb_region *region) {
    for (uint32_t rank = region->begin; rank < region->end; rank++) {
        pb_site site = sites[rank - region->begin];
        job->order->site_of_rank[rank] = site;
        job->order->rank_of_site[site] = rank;
    }
}

typedef struct extraction {
    const half *half;
    const uint32_t *members;
    int32_t *lean;
} extraction;

static size_t count_edges(const void *context, size_t begin, size_t end) {
    const extraction *from = context;
    const uint32_t *first = from->half->whole->graph.first;
    size_t edges = 0;
    for (size_t node = begin; node < end; node++)
        edges += first[from->members[node] + 1] - first[from->members[node]];
    return edges;
}

static void extract_edges(const void *context, size_t begin, size_t end, uint32_t *ends,
                          uint32_t *kept) {
    const extraction from = *(const extraction *)context;
    const half h = *from.half;
    const piece whole = *h.whole;
    uint32_t edges = 0;
    for (size_t node = begin; node < end; node++) {
        uint32_t member = from.members[node], start = edges;
        uint32_t first = whole.graph.first[member], last = whole.graph.first[member + 1];
        for (uint32_t edge = first; edge < last; edge++) {
            uint32_t next = whole.graph.list[edge];
            kept[edges] = h.local[next];
            edges += h.side[next] == h.which;
        }
        int32_t across = (int32_t)(last - first - (edges - start));
        ends[node] = edges;
        from.lean[node] = whole.lean[member] + (h.which ? -across : across);
    }
}

static pb_status order_half(pb_worker *worker, void *context) {
    const half *h = context;
    uint32_t nodes = h->region->end - h->region->begin;
    size_t mark = pb_scratch_mark(worker);
    uint32_t *members = PB_TAKE(worker, uint32_t, nodes + 1);
    piece part = {
        {nodes, PB_TAKE(worker, uint32_t, nodes + 1), PB_TAKE(worker, uint32_t, h->edges + 1)},
        PB_TAKE(worker, pb_site, nodes),
        PB_TAKE(worker, int32_t, nodes),
        nodes};
    if (!members || !part.graph.first || !part.graph.list || !part.sites || !part.lean)
        return PB_ERR_MEMORY;

    const uint8_t *side = h->side;
    const uint32_t which = h->which;
    for (uint32_t node = 0, found = 0; found < nodes; node++) {
        members[found] = node;
        found += side[node] == which;
    }
    for (uint32_t node = 0; node < nodes; node++)
        part.sites[node] = h->whole->sites[members[node]];
    pb_neighbour_source source = {count_edges, extract_edges, &(extraction){h, members, part.lean}};
    pb_status status = is_to_be_cut(h->job, h->region)
                           ? pb_list_neighbours(worker, &source, h->job->map->nodes, &part.graph)
                           : PB_OK;
    if (status == PB_OK)
        status = bisect(worker, h->job, &part, h->region);
    pb_scratch_rewind(worker, mark);
    return status;
}

/* Small regions are still cut, for the sake of the order, but into `spare` and not into the tree.
 */
static pb_region *split_region(pb_region *region, uint32_t first_nodes, pb_region spare[2]) {
    pb_region *halves = spare;
    if (region->end - region->begin > PB_LEAF_NODES)
        halves = region->halves = malloc(2 * sizeof *halves);
    if (halves) {
        halves[0] = (pb_region){.begin = region->begin, .end = region->begin + first_nodes};
        halves[1] = (pb_region){.begin = region->begin + first_nodes, .end = region->end};
    }
    return halves;
}

static pb_status bisect(pb_worker *worker, const ordering *job, piece *whole, pb_region *region) {
    uint32_t nodes = whole->graph.nodes;
    if (!is_to_be_cut(job, region)) {
        rank_as_listed(job, whole->sites, region);
        return PB_OK;
    }
    uint8_t *side = PB_TAKE(worker, uint8_t, nodes);
    uint32_t *local = PB_TAKE(worker, uint32_t, nodes);
    if (!side || !local)
        return PB_ERR_MEMORY;
    pb_status status =
        pb_find_cut(worker, &whole->graph, nodes > THOROUGH_NODES, side, &whole->steps);
    if (status != PB_OK)
        return status;

    /* The half that leans back goes first, to lie next to the ranks before it. */
    int64_t tilt = 0;
    for (uint32_t node = 0; node < nodes; node++)
        tilt += side[node] ? -whole->lean[node] : whole->lean[node];
    uint32_t second_nodes = 0, second_edges = 0;
    for (uint32_t node = 0; node < nodes; node++) {
        uint32_t second = side[node] ^= (uint8_t)(tilt > 0);
        local[node] = second ? second_nodes : node - second_nodes;
        second_nodes += second;
        second_edges += second * (whole->graph.first[node + 1] - whole->graph.first[node]);
    }

    pb_region spare[2], *regions = split_region(region, nodes - second_nodes, spare);
    if (!regions)
        return PB_ERR_MEMORY;
    half first = {job,        whole, side, local, 0, whole->graph.first[nodes] - second_edges,
                  &regions[0]};
    half second = {job, whole, side, local, 1, second_edges, &regions[1]};
    if (nodes >= PARALLEL_NODES)
        return pb_fork(worker, order_half, &first, order_half, &second);
    status = order_half(worker, &first);
    if (status == PB_OK)
        status = order_half(worker, &second);
    if (status == PB_OK && regions != spare)
        status = pb_advance(worker, (regions[0].halves ? 0 : nodes - second_nodes) +
                                        (regions[1].halves ? 0 : second_nodes));
    return status;
}

/* A whole component, while its nodes still have the ranks that grouping gave them. */
typedef struct component_graph {
    const ordering *job;
    uint32_t first_rank;
    piece *whole;
} component_graph;

static pb_status list_moves(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const component_graph *c = context;
    const pb_map map = *c->job->map;
    const uint32_t *rank_of_site = c->job->order->rank_of_site;
    uint32_t *next = c->whole->graph.list + c->whole->graph.first[begin];
    for (size_t node = begin; node < end; node++)
        for (pb_move_cursor move = pb_moves_from(&map, c->whole->sites[node]);
             pb_next_move(&map, &move);)
            *next++ = rank_of_site[move.to] - c->first_rank;
    return PB_OK;
}

/* Adds each arc's reverse, so that a two-way pair counts twice and a one-way arc once. */
static pb_status add_reverses(pb_worker *worker, pb_neighbours *graph) {
    uint32_t nodes = graph->nodes, arcs = graph->first[nodes];
    uint32_t *first = PB_TAKE_ZEROED(worker, uint32_t, nodes + 2),
             *list = PB_TAKE(worker, uint32_t, 2 * (size_t)arcs);
    if (!first || !list)
        return PB_ERR_MEMORY;
    for (uint32_t arc = 0; arc < arcs; arc++)
        first[graph->list[arc] + 2]++;
    for (uint32_t node = 0; node < nodes; node++)
        first[node + 2] += first[node + 1] + graph->first[node + 1] - graph->first[node];
    for (uint32_t node = 0; node < nodes; node++)
        for (uint32_t arc = graph->first[node]; arc < graph->first[node + 1]; arc++) {
            list[first[node + 1]++] = graph->list[arc];
            list[first[graph->list[arc] + 1]++] = node;
        }
    *graph = (pb_neighbours){nodes, first, list};
    return PB_OK;
}

static pb_status order_component(pb_worker *worker, const ordering *job, pb_region *region) {
    uint32_t nodes = region->end - region->begin;
    piece whole = {{nodes, PB_TAKE(worker, uint32_t, nodes + 1), NULL},
                   PB_TAKE(worker, pb_site, nodes),
                   PB_TAKE_ZEROED(worker, int32_t, nodes),
                   nodes};
    if (!whole.graph.first || !whole.sites || !whole.lean)
        return PB_ERR_MEMORY;
    memcpy(whole.sites, job->order->site_of_rank + region->begin, nodes * sizeof *whole.sites);
    whole.graph.first[0] = 0;
    for (uint32_t node = 0; node < nodes; node++)
        whole.graph.first[node + 1] =
            whole.graph.first[node] + pb_move_count(job->map, whole.sites[node]);
    whole.graph.list = PB_TAKE(worker, uint32_t, whole.graph.first[nodes]);
    if (!whole.graph.list)
        return PB_ERR_MEMORY;

    component_graph listing = {job, region->begin, &whole};
    pb_status status = pb_for(worker, nodes, GRAIN, list_moves, &listing);
    if (status == PB_OK && !job->map->symmetric)
        status = add_reverses(worker, &whole.graph);
    if (status == PB_OK)
        status = bisect(worker, job, &whole, region);
    _Atomic uint32_t *most = &job->order->most_steps;
    for (uint32_t old = atomic_load(most);
         old < whole.steps && !atomic_compare_exchange_weak(most, &old, whole.steps);) {
    }
    return status;
}

typedef struct component_range {
    const ordering *job;
    uint32_t begin, end;
    pb_region *region;
} component_range;

/* Components are parted before any is cut, so that no flood covers one that it can't enter. */
static pb_status order_components(pb_worker *worker, void *context) {
    const component_range *range = context;
    const uint32_t *first = range->job->component_first;
    if (range->end - range->begin == 1)
        return order_component(worker, range->job, range->region);
    uint32_t nodes = range->region->end - range->region->begin, middle = range->begin + 1;
    if (first[middle] - first[range->begin] <= SMALLEST_CUT && nodes <= PB_LEAF_NODES)
        return PB_OK;
    while (middle + 1 < range->end && first[middle + 1] - first[range->begin] <= nodes / 2)
        middle++;
    pb_region spare[2],
        *regions = split_region(range->region, first[middle] - first[range->begin], spare);
    if (!regions)
        return PB_ERR_MEMORY;
    component_range low = {range->job, range->begin, middle, &regions[0]};
    component_range high = {range->job, middle, range->end, &regions[1]};
    return pb_fork(worker, order_components, &low, order_components, &high);
}

static int by_falling_value(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left < right) - (left > right);
}

/* Ranks the nodes by weak component, the largest first, and within each in the map's order. */
static pb_status group_components(pb_worker *worker, const pb_components *components,
                                  ordering *job) {
    uint32_t count = components->weak_count, sites = job->map->layout.sites;
    uint32_t *next_rank = PB_TAKE_ZEROED(worker, uint32_t, count);
    uint64_t *by_size = PB_TAKE(worker, uint64_t, count);
    job->component_first = PB_TAKE(worker, uint32_t, count + 1);
    if (!next_rank || !by_size || !job->component_first)
        return PB_ERR_MEMORY;
    for (pb_site site = 0; site < sites && count > 1; site++)
        if (components->strong[site] != PB_NO_COMPONENT)
            next_rank[components->weak_of_strong[components->strong[site]]]++;
    for (uint32_t component = 0; component < count; component++)
        by_size[component] = (uint64_t)next_rank[component] << 32 | component;
    qsort(by_size, count, sizeof *by_size, by_falling_value);

    for (uint32_t at = 0, rank = 0; at < count; rank += (uint32_t)(by_size[at++] >> 32))
        job->component_first[at] = next_rank[(uint32_t)by_size[at]] = rank;
    job->component_first[count] = job->map->nodes;
    for (pb_site site = 0; site < sites; site++) {
        if (components->strong[site] == PB_NO_COMPONENT)
            continue;
        uint32_t rank = next_rank[components->weak_of_strong[components->strong[site]]]++;
        job->order->site_of_rank[rank] = site;
        job->order->rank_of_site[site] = rank;
    }
    return PB_OK;
}

pb_status pb_order_find(pb_worker *worker, const pb_map *map, const pb_components *components,
                        const pb_order_options *options, pb_order *order) {
    order->site_of_rank = malloc(((size_t)map->nodes + 1) * sizeof *order->site_of_rank);
    order->rank_of_site = malloc(((size_t)map->layout.sites + 1) * sizeof *order->rank_of_site);
    order->root.end = map->nodes;
    order->most_steps = SMALLEST_CUT; /* for the components that are too small to look at */
    if (!order->site_of_rank || !order->rank_of_site)
        return PB_ERR_MEMORY;
    if (map->nodes == 0)
        return PB_OK;

    pb_begin_stage(worker, "ordering", map->nodes);
    size_t mark = pb_scratch_mark(worker);
    ordering job = {map, order, options->cut_leaves ? SMALLEST_CUT : PB_LEAF_NODES, options->probes,
                    NULL};
    component_range all = {&job, 0, components->weak_count, &order->root};
    pb_status status = group_components(worker, components, &job);
    if (status == PB_OK)
        status = order_components(worker, &all);
    pb_scratch_rewind(worker, mark);
    return status;
}

static void free_region(pb_region *region) {
    if (!region->halves)
        return;
    free_region(&region->halves[0]);
    free_region(&region->halves[1]);
    free(region->halves);
}

void pb_order_free(pb_order *order) {
    free(order->site_of_rank);
    free(order->rank_of_site);
    free_region(&order->root);
    *order = (pb_order){0};
}
