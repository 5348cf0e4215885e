/* In each of a few rounds, as in Boruvka's algorithm, every cluster joins the neighbour that it is
 * most closely knit with. So clusters tend to end at bridges, which is where cuts will run. */
#include "hierarchy/clusters.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/random.h"
#include "engine/scratch.h"

enum {
    ROUNDS = 4,
    FULL_NODES = 32, /* a cluster with so many joins no other */
    MOST_EDGES = 32, /* of a node */
    NODES_AT_ONCE = 2048,
    CLUSTERS_AT_ONCE = 128,
};

/* A cluster is known by one of its nodes, its head. */
typedef struct clustering {
    const pb_neighbours *graph;
    uint32_t *head;          /* by node */
    _Atomic uint32_t *next;  /* by node: in a list of its cluster that starts at the head */
    _Atomic uint32_t *sizes; /* by head */
    uint32_t *choice;        /* by head: the one that it joins, or itself */
    uint32_t *order;
    uint32_t *block_starts; /* in `order`, of the clusters whose heads are in each block */
    atomic_bool has_hubs;
} clustering;

#define LAST UINT32_MAX

static uint32_t peek(const _Atomic uint32_t *item) {
    return atomic_load_explicit(item, memory_order_relaxed);
}

static pb_status start_clusters(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    clustering *job = context;
    for (uint32_t node = (uint32_t)begin; node < end; node++) {
        job->head[node] = node;
        atomic_init(&job->next[node], LAST);
        atomic_init(&job->sizes[node], 1);
        if (job->graph->first[node + 1] - job->graph->first[node] > MOST_EDGES)
            job->has_hubs = true;
    }
    return PB_OK;
}

/* The same from both sides, so that choices form no loop but that of two clusters. */
static uint64_t closeness(const clustering *job, uint32_t a, uint32_t b, uint32_t edges) {
    const uint32_t *first = job->graph->first;
    const float bulk_a = (float)(2 * peek(&job->sizes[a]) + first[a + 1] - first[a]),
                bulk_b = (float)(2 * peek(&job->sizes[b]) + first[b + 1] - first[b]);
    const float share = (float)(edges * edges) / (bulk_a * bulk_b);
    uint32_t bits;
    memcpy(&bits, &share, sizeof bits);
    return (uint64_t)bits << 32 |
           (uint32_t)(((a ^ b) + (uint64_t)a * b) * 0x9e3779b97f4a7c15 >> 32);
}

static uint32_t closest_to(const clustering *job, uint32_t head) {
    const uint32_t *first = job->graph->first, *list = job->graph->list;
    uint32_t others[FULL_NODES * MOST_EDGES], count = 0, closest = head;
    for (uint32_t node = head; node != LAST; node = peek(&job->next[node]))
        for (uint32_t edge = first[node]; edge < first[node + 1]; edge++) {
            others[count] = job->head[list[edge]];
            count += others[count] != head;
        }
    uint64_t most = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t edges = 0;
        for (uint32_t j = 0; j < count; j++)
            edges += others[j] == others[i];
        const uint64_t close = closeness(job, head, others[i], edges);
        closest = close > most || (close == most && others[i] < closest) ? others[i] : closest;
        most = close > most ? close : most;
    }
    return closest;
}

static pb_status choose(pb_worker *worker, size_t begin, size_t end, void *context) {
    const clustering *job = context;
    for (uint32_t node = (uint32_t)begin; node < end; node++)
        if (job->head[node] == node)
            job->choice[node] = peek(&job->sizes[node]) < FULL_NODES ? closest_to(job, node) : node;
    return pb_advance(worker, 0);
}

static pb_status join(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const clustering *job = context;
    for (uint32_t node = (uint32_t)begin; node < end; node++) {
        uint32_t head = job->head[node];
        while (job->choice[job->choice[head]] != head)
            head = job->choice[head];
        job->head[node] = head < job->choice[head] ? head : job->choice[head];
        atomic_store_explicit(&job->next[node], LAST, memory_order_relaxed);
        atomic_store_explicit(&job->sizes[node], 1, memory_order_relaxed);
    }
    return PB_OK;
}

static pb_status link_nodes(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const clustering *job = context;
    for (uint32_t node = (uint32_t)begin; node < end; node++) {
        const uint32_t head = job->head[node];
        if (head == node)
            continue;
        atomic_store_explicit(
            &job->next[node],
            atomic_exchange_explicit(&job->next[head], node, memory_order_relaxed),
            memory_order_relaxed);
        atomic_fetch_add_explicit(&job->sizes[head], 1, memory_order_relaxed);
    }
    return PB_OK;
}

static pb_status count_block(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const clustering *job = context;
    uint32_t count = 0;
    for (uint32_t node = (uint32_t)begin; node < end; node++)
        count += job->head[node] == node ? peek(&job->sizes[node]) : 0;
    job->block_starts[begin / NODES_AT_ONCE + 1] = count;
    return PB_OK;
}

static int compare_nodes(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* A list's order depends on the workers' timing, so it is sorted. Mostly it falls, and is stored
 * from the back. */
static void list_cluster(const clustering *job, uint32_t head, uint32_t *nodes, uint32_t count) {
    const bool is_short = count <= 256;
    for (uint32_t node = head, left = count; node != LAST; node = peek(&job->next[node])) {
        uint32_t at = --left;
        for (; is_short && at + 1 < count && nodes[at + 1] < node; at++)
            nodes[at] = nodes[at + 1];
        nodes[at] = node;
    }
    if (!is_short)
        qsort(nodes, count, sizeof *nodes, compare_nodes);
}

static pb_status list_block(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const clustering *job = context;
    uint32_t *nodes = job->order + job->block_starts[begin / NODES_AT_ONCE];
    for (uint32_t node = (uint32_t)begin; node < end; node++)
        if (job->head[node] == node) {
            list_cluster(job, node, nodes, peek(&job->sizes[node]));
            nodes += peek(&job->sizes[node]);
        }
    return PB_OK;
}

pb_status pb_find_clusters(pb_worker *worker, const pb_neighbours *graph, uint32_t *order,
                           uint32_t *of) {
    static const pb_range_fn passes[] = {choose, join, link_nodes};
    enum { PASSES = sizeof passes / sizeof *passes };
    const uint32_t nodes = graph->nodes, blocks = (nodes - 1) / NODES_AT_ONCE + 1;
    clustering job = {.graph = graph,
                      .head = of,
                      .next = PB_TAKE(worker, _Atomic uint32_t, nodes),
                      .sizes = PB_TAKE(worker, _Atomic uint32_t, nodes),
                      .choice = order,
                      .order = order,
                      .block_starts = PB_TAKE_ZEROED(worker, uint32_t, blocks + 1)};
    if (!job.next || !job.sizes || !job.block_starts)
        return PB_ERR_MEMORY;
    pb_status status = pb_for(worker, nodes, NODES_AT_ONCE, start_clusters, &job);
    if (status == PB_OK && job.has_hubs)
        return PB_ERR_LIMIT;
    for (unsigned pass = 0; pass < ROUNDS * PASSES && status == PB_OK; pass++)
        status = pb_for(worker, nodes, NODES_AT_ONCE, passes[pass % PASSES], &job);
    if (status == PB_OK)
        status = pb_for(worker, nodes, NODES_AT_ONCE, count_block, &job);
    for (uint32_t block = 0; block < blocks; block++)
        job.block_starts[block + 1] += job.block_starts[block];
    return status == PB_OK ? pb_for(worker, nodes, NODES_AT_ONCE, list_block, &job) : status;
}

static pb_status count_edges(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const pb_clusters all = *(const pb_clusters *)context;
    const uint32_t *first = all.fine->first, *list = all.fine->list;
    for (size_t cluster = begin; cluster < end; cluster++) {
        const uint32_t low = all.first[cluster], high = all.first[cluster + 1];
        uint32_t count = 0;
        for (uint32_t edge = first[low], last = first[high]; edge < last; edge++)
            count += list[edge] - low >= high - low;
        all.coarse.first[cluster + 1] = count;
        for (uint32_t node = low; node < high; node++)
            all.of[node] = (uint32_t)cluster;
    }
    return PB_OK;
}

static pb_status list_edges(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const pb_clusters all = *(const pb_clusters *)context;
    for (size_t cluster = begin; cluster < end; cluster++) {
        const uint32_t *edge = all.fine->list + all.fine->first[all.first[cluster]];
        for (uint32_t at = all.coarse.first[cluster], last = all.coarse.first[cluster + 1];
             at < last;) {
            const uint32_t other = all.coarse.list[at] = all.of[*edge++];
            at += other != cluster;
        }
    }
    return PB_OK;
}

pb_status pb_contract_clusters(pb_worker *worker, pb_clusters *clusters) {
    enum { STRIDE = 8 };
    const uint32_t nodes = clusters->fine->nodes, *of = clusters->of;
    uint32_t count = 1, *first = clusters->first = PB_TAKE(worker, uint32_t, nodes + 1);
    if (!first)
        return PB_ERR_MEMORY;
    first[0] = 0;
    for (uint32_t node = 1; node < nodes; node++) {
        while (node + STRIDE < nodes && of[node + STRIDE - 1] == of[node - 1])
            node += STRIDE;
        if (of[node] != of[node - 1])
            first[count++] = node;
    }
    first[count] = nodes;
    pb_neighbours *coarse = &clusters->coarse;
    *coarse = (pb_neighbours){count, PB_TAKE_ZEROED(worker, uint32_t, count + 1), NULL};
    pb_status status = coarse->first
                           ? pb_for(worker, count, CLUSTERS_AT_ONCE, count_edges, clusters)
                           : PB_ERR_MEMORY;
    if (status != PB_OK)
        return status;
    for (uint32_t cluster = 0; cluster < count; cluster++)
        coarse->first[cluster + 1] += coarse->first[cluster];
    coarse->list = PB_TAKE(worker, uint32_t, (size_t)coarse->first[count] + 1);
    return coarse->list ? pb_for(worker, count, CLUSTERS_AT_ONCE, list_edges, clusters)
                        : PB_ERR_MEMORY;
}
