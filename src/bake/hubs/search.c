/* The pruned search that both samples paths and makes the labels. */
#include "bake/hubs/search.h"

#include <stdlib.h>

#include "base/carve.h"
#include "base/radix_queue.h"

/* A key is twice the weight, plus 1 while no better hub is known on the way, so that such a hub
 * wins a tie. */
enum { UNCOVERED = 1, SETTLED = 0 };
#define UNREACHED (UINT64_MAX - 1)

/* The best way to a node so far. */
typedef struct visit {
    uint64_t key;
    uint32_t parent; /* in the tree */
    uint8_t ends;    /* of its last arc */
} visit;

struct pb_hub_search {
    pb_radix_queue queue;
    visit *visits;       /* by node */
    uint32_t *touched;   /* the nodes whose keys were set */
    pb_weight *by_hub;   /* the root's own label */
    pb_hub_member *tree; /* the last search's result */
};

static pb_hub_search *carve_search(pb_carver *from, size_t nodes) {
    pb_hub_search *search = pb_carve(from, 1, sizeof *search), parts = {0};
    parts.visits = pb_carve(from, nodes, sizeof *parts.visits);
    parts.touched = pb_carve(from, nodes + 1, sizeof *parts.touched);
    parts.by_hub = pb_carve(from, nodes, sizeof *parts.by_hub);
    parts.tree = pb_carve(from, nodes, sizeof *parts.tree);
    if (search)
        *search = parts;
    return search;
}

static pb_hub_search *new_search(size_t nodes) {
    pb_carver measure = {0};
    carve_search(&measure, nodes);
    pb_hub_search *search = carve_search(&(pb_carver){.block = malloc(measure.used)}, nodes);
    if (!search || pb_radix_queue_init(&search->queue) != PB_OK) {
        free(search);
        return NULL;
    }
    for (size_t i = 0; i < nodes; i++) {
        search->visits[i].key = UNREACHED;
        search->by_hub[i] = PB_WEIGHT_FAR;
    }
    return search;
}

void pb_hub_searches_free(pb_hub_work *work) {
    for (size_t i = 0; i < PB_MAX_THREADS; i++) {
        if (work->searches[i])
            pb_radix_queue_free(&work->searches[i]->queue);
        free(work->searches[i]);
    }
}

/* The latest hubs are the likeliest, since the earlier ones would have stopped the parent. */
static inline bool labels_give(const pb_weight *by_hub, pb_hub_label label, pb_weight weight) {
    for (uint32_t i = label.count; i-- > 0;)
        if (by_hub[label.entries[i].hub] + label.entries[i].weight <= weight)
            return true;
    return false;
}

/* What changes as a search goes on. */
typedef struct progress {
    pb_radix_queue queue;
    uint32_t touched;
    uint64_t uncovered; /* of the nodes in the queue */
    bool lacks_memory;
} progress;

/* Nodes whose weights differ by less than any arc can't improve each other, so the queue need not
 * tell them apart. */
static inline void offer(const pb_hub_search *search, unsigned shift, uint32_t node, visit better,
                         progress *p) {
    uint64_t old = search->visits[node].key;
    if (better.key >= old) /* a parallel arc came first */
        return;
    search->touched[p->touched] = node;
    p->touched += old == UNREACHED;
    p->uncovered += (better.key & UNCOVERED) - (old & UNCOVERED);
    search->visits[node] = better;
    p->lacks_memory |= !pb_radix_queue_push(&p->queue, better.key / 2 >> shift, node);
}

/* A bit for each of up to 64 arcs that improves its head, found with no branch to mispredict. */
static inline uint64_t better_arcs(const visit *visits, const pb_hub_arc *arcs, uint32_t count,
                                   visit tail) {
    uint64_t better = 0;
    for (uint32_t i = count < 64 ? count : 64; i-- > 0;)
        better = 2 * better + ((tail.key + arcs[i].key < visits[arcs[i].head].key) &
                               !(arcs[i].starts & tail.ends));
    return better;
}

pb_hub_tree pb_search_from_hub(pb_worker *worker, pb_hub_work *work, pb_hub_way way,
                               uint32_t root) {
    pb_hub_search **own = &work->searches[pb_worker_index(worker)];
    if (!*own && !(*own = new_search(work->hubs->nodes)))
        return (pb_hub_tree){0};
    const pb_hub_search search = **own;
    const pb_hub_arcs graph = work->graphs[way];
    const pb_hub_label *labels = work->hubs->labels[way], facing = work->hubs->labels[!way][root];
    for (uint32_t i = 0; i < facing.count; i++)
        search.by_hub[facing.entries[i].hub] = facing.entries[i].weight;
    progress p = {pb_radix_queue_emptied(search.queue, 0), 0, 0, false};
    offer(&search, work->shift, root, (visit){UNCOVERED, 0, 0}, &p);

    uint32_t rank = work->ranks[root], count = 0, node;
    for (uint64_t bucket; p.uncovered && pb_radix_queue_pop(&p.queue, &bucket, &node);) {
        visit here = search.visits[node];
        if (here.key == SETTLED)
            continue;
        search.visits[node].key = SETTLED;
        p.uncovered -= here.key & UNCOVERED;
        if (labels_give(search.by_hub, labels[node], here.key / 2))
            continue;
        here.key -= here.key & (work->ranks[node] < rank);
        uint32_t member = count;
        search.tree[member] = (pb_hub_member){here.key / 2, node, here.parent};
        count += here.key & UNCOVERED;
        for (uint32_t first = graph.first[node], end = graph.first[node + 1]; first < end;
             first += 64)
            for (uint64_t better =
                     better_arcs(search.visits, graph.arcs + first, end - first, here);
                 better; better &= better - 1) {
                pb_hub_arc arc = graph.arcs[first + (uint32_t)__builtin_ctzll(better)];
                offer(&search, work->shift, arc.head, (visit){here.key + arc.key, member, arc.ends},
                      &p);
                if (labels[arc.head].count)
                    __builtin_prefetch(labels[arc.head].entries + labels[arc.head].count - 1);
            }
    }

    for (uint32_t i = 0; i < p.touched; i++)
        search.visits[search.touched[i]].key = UNREACHED;
    for (uint32_t i = 0; i < facing.count; i++)
        search.by_hub[facing.entries[i].hub] = PB_WEIGHT_FAR;
    (*own)->queue = p.queue;
    return (pb_hub_tree){search.tree, p.lacks_memory ? 0 : count};
}
