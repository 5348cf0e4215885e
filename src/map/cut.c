/* Finds a short cut. A sweep puts the nodes in some order, and every prefix of it is tried as one
 * side. Sweeps go outwards from far-apart poles, and from one pole's half towards another's. */
#include "map/cut.h"

#include <math.h>
#include <string.h>

#include "engine/scratch.h"

#define UNPLACED UINT32_MAX

enum {
    POLES = 4,
    LEAST_PERCENT = 15,
    FETCH_DISTANCE = 8,
    PARALLEL_NODES = 8192, /* below this, a sweep is too short to be worth a steal */
};

typedef struct sweep {
    const pb_neighbours *graph;
    uint32_t pole;
    const struct sweep *from, *towards; /* for a sweep between two poles */
    uint32_t *place;                    /* by node, in this sweep's order */
    uint32_t *level;                    /* by node: steps from the pole */
    uint32_t last;                      /* the node furthest from the pole */
    uint32_t split;                     /* the best prefix's length */
    double score; /* its edges across, for the sides' sizes; lower is better */
} sweep;

typedef struct scorer {
    uint32_t nodes, least, split;
    double best;
} scorer;

static scorer start_scoring(uint32_t nodes) {
    return (scorer){nodes, (uint32_t)((uint64_t)nodes * LEAST_PERCENT / 100), 0, INFINITY};
}

static inline void score_prefix(scorer *scores, uint32_t length, int64_t across) {
    double sizes = (double)((int64_t)length * (scores->nodes - length)),
           edges = (double)across + 0.5;
    if (length >= scores->least && length <= scores->nodes - scores->least &&
        edges < scores->best * sizes) {
        scores->best = edges / sizes;
        scores->split = length;
    }
}

/* Breadth first from the pole, going on to any part that the pole does not reach. */
static pb_status sweep_from_pole(pb_worker *worker, void *context) {
    sweep *result = context;
    const uint32_t nodes = result->graph->nodes, *first = result->graph->first,
                   *list = result->graph->list;
    uint32_t *order = PB_TAKE(worker, uint32_t, nodes + 1), *place = result->place,
             *levels = result->level;
    if (!order)
        return PB_ERR_MEMORY;
    memset(place, 0xff, nodes * sizeof *place);
    order[0] = result->pole;
    place[result->pole] = 0;

    scorer scores = start_scoring(nodes);
    int64_t across = 0;
    uint32_t found = 1, level = 0, level_end = 1, unreached = 0;
    for (uint32_t at = 0; at < nodes; at++) {
        if (at == level_end) {
            if (at == found) {
                while (place[unreached] != UNPLACED)
                    unreached++;
                place[unreached] = found;
                order[found++] = unreached;
            }
            level++;
            level_end = found;
        }
        if (nodes >= PARALLEL_NODES && at + 2 * FETCH_DISTANCE < found) {
            __builtin_prefetch(&first[order[at + 2 * FETCH_DISTANCE]]);
            __builtin_prefetch(&list[first[order[at + FETCH_DISTANCE]]]);
            __builtin_prefetch(&list[first[order[at + FETCH_DISTANCE] + 1]]);
            __builtin_prefetch(&levels[order[at + FETCH_DISTANCE]], 1);
        }
        uint32_t node = order[at], begin = first[node], end = first[node + 1], behind = 0;
        levels[node] = level;
        /* Without branches, which would be mispredicted about once a node. */
        for (uint32_t edge = begin; edge < end; edge++) {
            uint32_t next = list[edge], was = place[next];
            place[next] = was < found ? was : found;
            order[found] = next;
            found += was == UNPLACED;
            behind += was < at;
        }
        across += (int64_t)(end - begin) - 2 * (int64_t)behind;
        score_prefix(&scores, at + 1, across);
    }
    result->last = order[nodes - 1];
    result->split = scores.split;
    result->score = scores.best;
    return PB_OK;
}

typedef struct crossing {
    const pb_neighbours *graph;
    const uint32_t *place;
    int32_t *change; /* by place: in the edges across, as the prefix takes in that node */
} crossing;

static pb_status count_crossings(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const crossing edges = *(const crossing *)context;
    const uint32_t *first = edges.graph->first, *list = edges.graph->list;
    for (size_t node = begin; node < end; node++) {
        uint32_t at = edges.place[node], behind = 0;
        for (uint32_t edge = first[node]; edge < first[node + 1]; edge++)
            behind += edges.place[list[edge]] < at;
        edges.change[at] = (int32_t)(first[node + 1] - first[node] - 2 * behind);
    }
    return PB_OK;
}

/* By how much nearer a node is to one pole than to the other. */
static pb_status sweep_between_poles(pb_worker *worker, void *context) {
    sweep *result = context;
    const sweep *from = result->from, *towards = result->towards;
    const uint32_t nodes = result->graph->nodes;
    uint32_t bias = towards->level[towards->last], keys = bias + from->level[from->last] + 1;
    uint32_t *starts = PB_TAKE_ZEROED(worker, uint32_t, keys + 1),
             *order = PB_TAKE(worker, uint32_t, nodes);
    int32_t *change = PB_TAKE(worker, int32_t, nodes);
    if (!starts || !order || !change)
        return PB_ERR_MEMORY;

    uint32_t *place = result->place;
    for (uint32_t node = 0; node < nodes; node++) {
        order[from->place[node]] = node;
        place[node] = from->level[node] + bias - towards->level[node];
        starts[place[node] + 1]++;
    }
    for (uint32_t key = 0; key < keys; key++)
        starts[key + 1] += starts[key];
    for (uint32_t at = 0; at < nodes; at++)
        place[order[at]] = starts[place[order[at]]]++;

    crossing edges = {result->graph, place, change};
    pb_status status = nodes >= 2 * PARALLEL_NODES
                           ? pb_for(worker, nodes, PARALLEL_NODES, count_crossings, &edges)
                           : count_crossings(worker, 0, nodes, &edges);
    if (status != PB_OK)
        return status;
    scorer scores = start_scoring(nodes);
    int64_t across = 0;
    for (uint32_t at = 0; at < nodes; at++)
        score_prefix(&scores, at + 1, across += change[at]);
    result->split = scores.split;
    result->score = scores.best;
    return PB_OK;
}

/* The node furthest from its nearest pole. */
static uint32_t next_pole(const sweep *poles, unsigned count) {
    uint32_t pole = 0, furthest = 0;
    for (uint32_t node = 0; node < poles->graph->nodes; node++) {
        uint32_t nearest = poles[0].level[node];
        for (unsigned i = 1; i < count; i++)
            nearest = poles[i].level[node] < nearest ? poles[i].level[node] : nearest;
        if (nearest > furthest) {
            furthest = nearest;
            pole = node;
        }
    }
    return pole;
}

static pb_status run_sweep(pb_worker *worker, void *context) {
    return (((sweep *)context)->from ? sweep_between_poles : sweep_from_pole)(worker, context);
}

static pb_status sweep_both(pb_worker *worker, sweep *first, sweep *second) {
    if (first->graph->nodes >= PARALLEL_NODES)
        return pb_fork(worker, run_sweep, first, run_sweep, second);
    pb_status status = run_sweep(worker, first);
    return status == PB_OK ? run_sweep(worker, second) : status;
}

/* The first and last nodes, which on a grid are its top and bottom, serve as two poles. Each of the
 * others is placed by the sweeps before it. */
static pb_status sweep_thoroughly(pb_worker *worker, sweep *poles, sweep *between) {
    poles[1].pole = poles->graph->nodes - 1;
    pb_status status = sweep_both(worker, &poles[0], &poles[1]);
    if (status != PB_OK)
        return status;
    poles[2].pole = next_pole(poles, 2);
    status = sweep_both(worker, &poles[2], &between[0]);
    if (status != PB_OK)
        return status;
    poles[3].pole = next_pole(poles, 3);
    status = run_sweep(worker, &poles[3]);
    return status == PB_OK ? run_sweep(worker, &between[1]) : status;
}

/* A first sweep from anywhere ends at a pole. */
static pb_status sweep_quickly(pb_worker *worker, sweep *only) {
    pb_status status = sweep_from_pole(worker, only);
    only->pole = only->last;
    return status == PB_OK ? sweep_from_pole(worker, only) : status;
}

static pb_status find_cut(pb_worker *worker, const pb_neighbours *graph, bool thorough,
                          uint8_t *side, uint32_t *steps) {
    sweep sweeps[POLES + POLES / 2];
    unsigned count = thorough ? POLES + POLES / 2 : 1;
    for (unsigned i = 0; i < count; i++) {
        sweeps[i] =
            (sweep){.graph = graph, .place = PB_TAKE(worker, uint32_t, 2 * (size_t)graph->nodes)};
        if (!sweeps[i].place)
            return PB_ERR_MEMORY;
        sweeps[i].level = sweeps[i].place + graph->nodes;
        if (i >= POLES) {
            sweeps[i].towards = &sweeps[2 * (i - POLES)];
            sweeps[i].from = sweeps[i].towards + 1;
        }
    }
    pb_status status =
        thorough ? sweep_thoroughly(worker, sweeps, sweeps + POLES) : sweep_quickly(worker, sweeps);
    if (status != PB_OK)
        return status;

    *steps = 2 * sweeps->level[sweeps->last];
    const sweep *best = sweeps;
    for (unsigned i = 1; i < count; i++)
        best = sweeps[i].score < best->score ? &sweeps[i] : best;
    const uint32_t *place = best->place, split = best->split;
    for (uint32_t node = 0, nodes = graph->nodes; node < nodes; node++)
        side[node] = place[node] >= split;
    return PB_OK;
}

pb_status pb_find_cut(pb_worker *worker, const pb_neighbours *graph, bool thorough, uint8_t *side,
                      uint32_t *steps) {
    size_t mark = pb_scratch_mark(worker);
    pb_status status = find_cut(worker, graph, thorough, side, steps);
    pb_scratch_rewind(worker, mark);
    return status;
}
