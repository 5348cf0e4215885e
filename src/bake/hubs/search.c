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

pb_hub_tree pb_search_from_hub(pb_worker *worker, pb_hub_work *work, pb_hub_way way,
                               uint32_t root) {
    pb_hub_search **own = &work->searches[pb_worker_index(worker)];
    if (!*own && !(*own = new_search(work->hubs->nodes)))
        return (pb_hub_tree){0};
    pb_hub_search search = **own;
    const pb_hub_arcs graph = work->graphs[way];
    const pb_hub_label *labels = work->hubs->labels[way], facing = work->hubs->labels[!way][root];
    for (uint32_t i = 0; i < facing.count; i++)
        search.by_hub[facing.entries[i].hub] = facing.entries[i].weight;

    /* Nodes whose weights differ by less than any arc can't improve each other, so the queue need
     * not tell them apart. */
    unsigned shift = work->shift + 1;
    uint32_t rank = work->ranks[root], count = 0, touched = 1, node = root;
    uint64_t uncovered = 1, bucket;
    search.visits[root] = (visit){UNCOVERED, 0, 0};
    search.touched[0] = root;
    search.queue = pb_radix_queue_emptied(search.queue, 0);
    bool fits = true;
    do {
        visit here = search.visits[node];
        if (here.key == SETTLED)
            continue;
        search.visits[node].key = SETTLED;
        uncovered -= here.key & UNCOVERED;
        if (labels_give(search.by_hub, labels[node], here.key / 2))
            continue;
        here.key -= here.key & (work->ranks[node] < rank);
        uint32_t member = count;
        search.tree[member] = (pb_hub_member){here.key / 2, node, here.parent};
        count += here.key & UNCOVERED;
        for (uint32_t first = graph.first[node], end = graph.first[node + 1]; first < end;
             first += 64) {
            const pb_hub_arc *arcs = graph.arcs + first;
            uint64_t better = 0;
            for (uint32_t i = end - first < 64 ? end - first : 64; i-- > 0;)
                better = 2 * better + ((here.key + arcs[i].key < search.visits[arcs[i].head].key) &
                                       !(arcs[i].starts & here.ends));
            for (; better; better &= better - 1) {
                pb_hub_arc arc = arcs[__builtin_ctzll(better)];
                uint64_t offer = here.key + arc.key, old = search.visits[arc.head].key;
                if (offer >= old)
                    continue;
                pb_hub_label next = labels[arc.head];
                if (next.count)
                    __builtin_prefetch(next.entries + next.count - 1);
                search.touched[touched] = arc.head;
                touched += old == UNREACHED;
                uncovered += (offer & UNCOVERED) - (old & UNCOVERED);
                search.visits[arc.head] = (visit){offer, member, arc.ends};
                fits &= pb_radix_queue_push(&search.queue, offer >> shift, arc.head);
            }
        }
    } while (uncovered && pb_radix_queue_pop(&search.queue, &bucket, &node));

    for (uint32_t i = 0; i < touched; i++)
        search.visits[search.touched[i]].key = UNREACHED;
    for (uint32_t i = 0; i < facing.count; i++)
        search.by_hub[facing.entries[i].hub] = PB_WEIGHT_FAR;
    (*own)->queue = search.queue;
    return (pb_hub_tree){search.tree, fits ? count : 0};
}
