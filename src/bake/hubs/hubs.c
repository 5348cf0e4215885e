/* Labels a graph in batches of hubs: ranks a batch, searches from all of it at once, and then adds
 * the trees to the labels. */
#include "bake/hubs/hubs.h"

#include <math.h>

#include "bake/hubs/order.h"
#include "base/array.h"
#include "engine/scratch.h"

/* The labels of a stripe of nodes lie end to end in one block, which one task extends. */
enum { MOST_STRIPES = 64, MOST_GROUPS = 256, ARCS_AT_ONCE = 4096 };

static unsigned stripe_shift(uint32_t nodes) {
    unsigned shift = 4;
    while (nodes >> shift >= MOST_STRIPES)
        shift++;
    return shift;
}

static size_t stripe_count(uint32_t nodes) {
    return nodes ? ((size_t)(nodes - 1) >> stripe_shift(nodes)) + 1 : 0;
}

typedef struct new_entry {
    uint32_t node, hub, member;
} new_entry;

/* What one task found for its hubs, by stripe. */
typedef struct group {
    new_entry *entries;
    size_t first[MOST_STRIPES + 2];
} group;

typedef struct batch {
    pb_hub_work *work;
    pb_hub_way way;
    uint32_t first, count; /* of its ranks */
    uint32_t group_count;
    group *groups;
} batch;

static uint32_t group_start(const batch *b, size_t index) {
    return b->first + (uint32_t)((uint64_t)b->count * index / b->group_count);
}

static pb_status search_group(pb_worker *worker, size_t index, size_t end, void *context) {
    const batch *b = context;
    const pb_hubs *hubs = b->work->hubs;
    pb_hub_tree *trees = hubs->trees[b->way];
    group *found = &b->groups[index];
    unsigned shift = stripe_shift(hubs->nodes);
    for (uint32_t hub = group_start(b, index); hub < group_start(b, end); hub++) {
        pb_hub_tree tree = pb_search_from_hub(worker, b->work, b->way, hubs->order[hub]);
        if (atomic_fetch_sub_explicit(&b->work->entries_left, tree.count, memory_order_relaxed) <
            tree.count)
            return pb_worker_fail(worker, PB_ERR_MEMORY, "the labels do not fit the memory limit");
        if (!tree.count || !PB_RESIZE(trees[hub].members, tree.count))
            return PB_ERR_MEMORY;
        memcpy(trees[hub].members, tree.members, tree.count * sizeof *tree.members);
        trees[hub].count = tree.count;
        for (uint32_t m = 0; m < tree.count; m++)
            found->first[(tree.members[m].node >> shift) + 2]++;
        pb_status status = pb_advance(worker, 0);
        if (status != PB_OK)
            return status;
    }
    for (size_t stripe = 0; stripe < MOST_STRIPES; stripe++)
        found->first[stripe + 2] += found->first[stripe + 1];
    if (!PB_RESIZE(found->entries, found->first[MOST_STRIPES + 1]))
        return PB_ERR_MEMORY;
    for (uint32_t hub = group_start(b, index); hub < group_start(b, end); hub++)
        for (uint32_t m = 0; m < trees[hub].count; m++) {
            uint32_t node = trees[hub].members[m].node;
            found->entries[found->first[(node >> shift) + 1]++] = (new_entry){node, hub, m};
        }
    return PB_OK;
}

static pb_status extend_stripe(pb_worker *worker, size_t stripe, size_t end, void *context) {
    const batch *b = context;
    const pb_hubs *hubs = b->work->hubs;
    unsigned shift = stripe_shift(hubs->nodes);
    size_t first = stripe << shift, last = end << shift, total = 0, old_total = 0;
    size_t count = (last < hubs->nodes ? last : hubs->nodes) - first;
    pb_hub_label *labels = hubs->labels[b->way] + first;
    uint32_t *added = PB_TAKE_ZEROED(worker, uint32_t, count);
    if (!added)
        return PB_ERR_MEMORY;
    for (const group *g = b->groups; g < b->groups + b->group_count; g++)
        for (size_t i = g->first[stripe]; i < g->first[end]; i++, total++)
            added[g->entries[i].node - first]++;
    for (size_t i = 0; i < count; i++)
        old_total += labels[i].count;
    total += old_total;
    pb_hub_entry *block = labels[0].entries;
    if (!PB_RESIZE(block, total))
        return PB_ERR_MEMORY;
    for (size_t i = count; i-- > 0;) {
        total -= labels[i].count + added[i];
        old_total -= labels[i].count;
        labels[i].entries =
            memmove(block + total, block + old_total, labels[i].count * sizeof *block);
    }
    const pb_hub_tree *trees = hubs->trees[b->way];
    for (const group *g = b->groups; g < b->groups + b->group_count; g++)
        for (size_t i = g->first[stripe]; i < g->first[end]; i++) {
            new_entry e = g->entries[i];
            pb_hub_label *label = &labels[e.node - first];
            label->entries[label->count++] =
                (pb_hub_entry){trees[e.hub].members[e.member].weight, e.hub, e.member};
        }
    return PB_OK;
}

/* Labels with the hubs from rank `first` on. Every search comes before any label changes. */
static pb_status label_batch(pb_worker *worker, pb_hub_work *work, uint32_t first) {
    size_t mark = pb_scratch_mark(worker);
    uint32_t count = work->ranked - first, groups = count < MOST_GROUPS ? count : MOST_GROUPS;
    unsigned ways = work->hubs->ways;
    group *found = PB_TAKE_ZEROED(worker, group, (size_t)ways * groups);
    if (!found)
        return PB_ERR_MEMORY;
    batch batches[2];
    pb_status status = PB_OK;
    for (size_t way = 0; way < ways && status == PB_OK; way++) {
        batches[way] = (batch){work, (pb_hub_way)way, first, count, groups, found + way * groups};
        status = pb_for(worker, groups, 1, search_group, &batches[way]);
    }
    for (size_t way = 0; way < ways && status == PB_OK; way++)
        status = pb_for(worker, stripe_count(work->hubs->nodes), 1, extend_stripe, &batches[way]);
    for (size_t i = 0; i < (size_t)ways * groups; i++)
        free(found[i].entries);
    pb_scratch_rewind(worker, mark);
    return status;
}

static pb_hub_arc arc_at(const pb_hub_graph *graph, size_t arc) {
    return (pb_hub_arc){2 * graph->weight[arc], graph->head[arc],
                        graph->starts ? graph->starts[arc] : 0, graph->ends ? graph->ends[arc] : 0};
}

typedef struct copying {
    const pb_hub_graph *graph;
    pb_hub_arc *arcs;
    _Atomic pb_weight lightest;
} copying;

static pb_status copy_range(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    copying *job = context;
    const pb_hub_graph graph = *job->graph;
    pb_weight lightest = PB_WEIGHT_FAR;
    for (size_t arc = begin; arc < end; arc++) {
        job->arcs[arc] = arc_at(&graph, arc);
        lightest = graph.weight[arc] < lightest ? graph.weight[arc] : lightest;
    }
    for (pb_weight old = atomic_load(&job->lightest);
         lightest < old && !atomic_compare_exchange_weak(&job->lightest, &old, lightest);) {
    }
    return PB_OK;
}

/* These two take the arcs from malloc. */
static pb_status copy_arcs(pb_worker *worker, const pb_hub_graph *graph, pb_hub_work *work) {
    copying job = {graph, NULL, PB_WEIGHT_FAR};
    if (!PB_RESIZE(job.arcs, graph->first[graph->nodes]))
        return PB_ERR_MEMORY;
    pb_status status = pb_for(worker, graph->first[graph->nodes], ARCS_AT_ONCE, copy_range, &job);
    work->graphs[PB_FROM_HUB] = (pb_hub_arcs){graph->first, job.arcs};
    work->shift = 63 - (unsigned)__builtin_clzll(job.lightest | 1);
    return status;
}

static pb_status reverse_arcs(pb_worker *worker, const pb_hub_graph *graph, pb_hub_arcs *reverse) {
    uint32_t *first = PB_TAKE_ZEROED(worker, uint32_t, (size_t)graph->nodes + 2);
    pb_hub_arc *arcs = NULL;
    if (!first || !PB_RESIZE(arcs, graph->first[graph->nodes]))
        return PB_ERR_MEMORY;
    for (uint32_t arc = 0; arc < graph->first[graph->nodes]; arc++)
        first[graph->head[arc] + 2]++;
    for (uint32_t node = 0; node < graph->nodes; node++)
        first[node + 2] += first[node + 1];
    for (uint32_t node = 0; node < graph->nodes; node++)
        for (uint32_t arc = graph->first[node]; arc < graph->first[node + 1]; arc++) {
            pb_hub_arc own = arc_at(graph, arc);
            arcs[first[own.head + 1]++] = (pb_hub_arc){own.key, node, own.ends, own.starts};
        }
    *reverse = (pb_hub_arcs){first, arcs};
    return PB_OK;
}

static pb_status start_work(pb_worker *worker, const pb_hub_graph *graph, pb_hub_work *work) {
    pb_hubs *hubs = work->hubs;
    size_t room = (size_t)graph->nodes + 1;
    for (unsigned way = 0; way < 2; way++) {
        bool own = way < hubs->ways;
        hubs->labels[way] = own ? calloc(room, sizeof(pb_hub_label)) : hubs->labels[0];
        hubs->trees[way] = own ? calloc(room, sizeof(pb_hub_tree)) : hubs->trees[0];
        if (!hubs->labels[way] || !hubs->trees[way])
            return PB_ERR_MEMORY;
    }
    work->ranks = PB_TAKE(worker, uint32_t, room);
    if (!work->ranks || !PB_RESIZE(hubs->order, room))
        return PB_ERR_MEMORY;
    memset(work->ranks, UINT8_MAX, room * sizeof *work->ranks);
    pb_status status = copy_arcs(worker, graph, work);
    work->graphs[PB_TO_HUB] = work->graphs[PB_FROM_HUB];
    return status != PB_OK || graph->symmetric
               ? status
               : reverse_arcs(worker, graph, &work->graphs[PB_TO_HUB]);
}

/* Each batch takes about as long as the last, and ranks some times as many nodes. */
static uint64_t progress_at(uint32_t ranked, uint32_t nodes) {
    return ranked == nodes ? PB_HUB_PROGRESS
                           : (uint64_t)(PB_HUB_PROGRESS * log1p(ranked) / log1p(nodes));
}

typedef struct labelling {
    const pb_hub_graph *graph;
    pb_hub_work *work;
    pb_hub_sampling sampling;
    uint32_t used, labelled; /* the ranks whose trees are handed over, and are final */
} labelling;

static pb_status add_batch(pb_worker *worker, void *context) {
    labelling *job = context;
    pb_status status = pb_rank_hubs(worker, job->work, &job->sampling);
    return status == PB_OK ? label_batch(worker, job->work, job->labelled) : status;
}

static pb_status hand_over_trees(pb_worker *worker, void *context) {
    const labelling *job = context;
    return job->graph->use_trees && job->used < job->labelled
               ? job->graph->use_trees(worker, job->used, job->labelled, job->graph->context)
               : PB_OK;
}

static void free_work(labelling *job) {
    pb_hub_work *work = job->work;
    pb_hub_sampling_free(&job->sampling);
    pb_hub_searches_free(work);
    if (work->graphs[PB_TO_HUB].arcs != work->graphs[PB_FROM_HUB].arcs)
        free(work->graphs[PB_TO_HUB].arcs);
    free(work->graphs[PB_FROM_HUB].arcs);
}

pb_status pb_label_hubs(pb_worker *worker, const pb_hub_graph *graph, pb_hubs *hubs) {
    *hubs = (pb_hubs){.nodes = graph->nodes, .ways = graph->symmetric ? 1 : 2};
    size_t mark = pb_scratch_mark(worker);
    pb_hub_work *work = PB_TAKE_ZEROED(worker, pb_hub_work, 1);
    if (!work)
        return PB_ERR_MEMORY;
    work->hubs = hubs;
    atomic_init(&work->entries_left,
                graph->most_entries - 1 < INT64_MAX ? (int64_t)graph->most_entries : INT64_MAX);
    pb_status status = start_work(worker, graph, work);
    labelling job = {.graph = graph, .work = work};
    uint64_t shown = 0;
    while (status == PB_OK && shown < PB_HUB_PROGRESS) {
        status = pb_fork(worker, add_batch, &job, hand_over_trees, &job);
        job.used = job.labelled;
        job.labelled = work->ranked;
        uint64_t done = progress_at(work->ranked, graph->nodes);
        if (status == PB_OK)
            status = pb_advance(worker, graph->shows_no_progress ? 0 : done - shown);
        shown = done;
    }
    free_work(&job);
    if (status == PB_OK)
        status = hand_over_trees(worker, &job);
    pb_scratch_rewind(worker, mark);
    return status;
}

void pb_hubs_free(pb_hubs *hubs) {
    unsigned shift = stripe_shift(hubs->nodes);
    for (unsigned way = 0; way < hubs->ways; way++) {
        for (size_t stripe = 0; hubs->labels[way] && stripe < stripe_count(hubs->nodes); stripe++)
            free(hubs->labels[way][stripe << shift].entries);
        for (size_t hub = 0; hubs->trees[way] && hub < hubs->nodes; hub++)
            free(hubs->trees[way][hub].members);
        free(hubs->labels[way]);
        free(hubs->trees[way]);
    }
    free(hubs->order);
    *hubs = (pb_hubs){0};
}
