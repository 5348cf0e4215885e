/* Inertial flow (Schild and Sommer): sorts the nodes along a few directions, and finds the least
 * cut between the two ends of each order. A graph's directions come from its own shape: how much
 * nearer a node is to one far-off pole than to another. */
#include "hierarchy/separator.h"

#include <math.h>
#include <stdlib.h>

#include "engine/scratch.h"
#include "hierarchy/max_flow.h"

#define UNSEEN UINT32_MAX

enum {
    DIRECTIONS = 4,
    POLES = 4,
    HUB_DEGREE = 16,       /* a hub has more edges than this, and far more than is usual */
    PARALLEL_NODES = 4096, /* below this, a direction is too short to be worth a steal */
};

/* The terminals at each end, in turn. More of them make a cut more even, and never shorter. */
static const double terminal_shares[] = {0.2, 0.4};
#define EVEN_SHARE 0.4 /* a cut with this much on each side is even enough */

typedef struct candidate {
    double score;  /* lower is better */
    uint8_t *part; /* by node; set only for the members */
    uint32_t sizes[2];
} candidate;

typedef struct task {
    const pb_neighbours *graph;
    const pb_point *points;
    const uint32_t *members; /* of the largest component, which alone is cut */
    uint32_t count;
    unsigned directions;
    double bound; /* a score to beat */
    candidate best[DIRECTIONS];
} task;

/* Adds all that the root reaches to the queue, breadth first, but goes on from no node with more
 * than `most_edges`. Returns the queue's new length. */
static uint32_t spread(const pb_neighbours *graph, uint32_t root, uint32_t most_edges,
                       uint32_t *level, uint32_t *queue, uint32_t found) {
    const uint32_t *first = graph->first, *list = graph->list;
    level[root] = found ? level[queue[found - 1]] + 1 : 0;
    queue[found++] = root;
    for (uint32_t at = found - 1; at < found; at++) {
        const uint32_t node = queue[at], next_level = level[node] + 1, end = first[node + 1];
        if (end - first[node] > most_edges)
            continue;
        for (uint32_t edge = first[node]; edge < end; edge++) {
            uint32_t next = list[edge], was = level[next];
            level[next] = was < next_level ? was : next_level;
            queue[found] = next;
            found += was == UNSEEN;
        }
    }
    return found;
}

/* Lists the nodes by component, and notes the largest. Puts it in the first half, with any others
 * that fit, and returns that half's size. */
static uint32_t split_components(task *job, uint32_t *level, uint32_t *queue, uint8_t *part) {
    const uint32_t nodes = job->graph->nodes;
    memset(level, 0xff, nodes * sizeof *level);
    uint32_t sizes[2] = {0};
    for (uint32_t root = 0, found = 0; found < nodes; root++) {
        if (level[root] != UNSEEN)
            continue;
        uint32_t count = spread(job->graph, root, UINT32_MAX, level, queue + found, 0);
        if (count > job->count) {
            job->members = queue + found;
            job->count = count;
        }
        unsigned half = sizes[1] < sizes[0];
        for (sizes[half] += count; count--;)
            part[queue[found++]] = (uint8_t)(PB_FIRST_HALF + half);
    }
    return sizes[0] < sizes[1] ? sizes[0] : sizes[1];
}

/* Hubs would make every node seem near to every other, so no way leads through them. */
static void measure_from(const task *job, uint32_t pole, uint32_t *level, uint32_t *queue) {
    const pb_neighbours *graph = job->graph;
    uint32_t most_edges = HUB_DEGREE + 2 * (graph->first[graph->nodes] / graph->nodes);
    memset(level, 0xff, graph->nodes * sizeof *level);
    uint32_t found = spread(graph, pole, most_edges, level, queue, 0);
    for (const uint32_t *node = job->members; found < job->count; node++)
        if (level[*node] == UNSEEN)
            found = spread(graph, *node, most_edges, level, queue, found);
}

/* Each pole is the node furthest from those before it. */
static pb_status place_by_poles(pb_worker *worker, task *job) {
    const uint32_t nodes = job->graph->nodes;
    pb_point *points = PB_TAKE_ZEROED(worker, pb_point, nodes);
    uint32_t *level = PB_TAKE(worker, uint32_t, nodes), *nearest = PB_TAKE(worker, uint32_t, nodes),
             *queue = PB_TAKE(worker, uint32_t, nodes + 1);
    if (!points || !level || !nearest || !queue)
        return PB_ERR_MEMORY;
    memset(nearest, 0xff, nodes * sizeof *nearest);
    uint32_t pole = job->members[job->count - 1];
    for (unsigned i = 0; i < (job->directions > 1 ? POLES : 2); i++) {
        measure_from(job, pole, level, queue);
        uint64_t furthest = 0;
        for (uint32_t at = 0; at < job->count; at++) {
            uint32_t node = job->members[at], *along = &points[node].along[i / 2];
            *along = i % 2 ? *along - level[node] : nodes + level[node];
            nearest[node] = level[node] < nearest[node] ? level[node] : nearest[node];
            uint64_t key = (uint64_t)nearest[node] << 32 | node;
            furthest = key > furthest ? key : furthest;
        }
        pole = (uint32_t)furthest;
    }
    job->points = points;
    return PB_OK;
}

static bool sort_along(pb_worker *worker, const task *job, size_t direction, pb_max_flow *flow) {
    static const int64_t factors[DIRECTIONS][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    const int64_t *factor = factors[direction];
    const uint32_t count = job->count;
    uint32_t *order = PB_TAKE(worker, uint32_t, count),
             *rank = PB_TAKE(worker, uint32_t, job->graph->nodes);
    size_t mark = pb_scratch_mark(worker);
    int64_t *keys = PB_TAKE(worker, int64_t, count), low = INT64_MAX, high = INT64_MIN;
    if (!order || !rank || !keys)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *along = job->points[job->members[i]].along;
        keys[i] = factor[0] * along[0] + factor[1] * along[1];
        low = keys[i] < low ? keys[i] : low;
        high = keys[i] > high ? keys[i] : high;
    }
    unsigned shift = 0;
    while ((high - low) >> shift > count)
        shift++;
    const uint32_t buckets = (uint32_t)((high - low) >> shift) + 1;
    uint32_t *starts = PB_TAKE_ZEROED(worker, uint32_t, buckets + 1);
    if (!starts)
        return false;
    for (uint32_t i = 0; i < count; i++)
        starts[((keys[i] - low) >> shift) + 1]++;
    for (uint32_t bucket = 0; bucket < buckets; bucket++)
        starts[bucket + 1] += starts[bucket];
    for (uint32_t i = 0; i < count; i++)
        order[rank[job->members[i]] = starts[(keys[i] - low) >> shift]++] = job->members[i];
    pb_scratch_rewind(worker, mark);
    *flow = (pb_max_flow){.graph = job->graph, .order = order, .rank = rank, .count = count};
    return true;
}

/* Few nodes in the cut, for the sizes of the sides. */
static double score_of(double cut, double near, double far) {
    return (cut + 0.5) / ((near + 0.5) * (far + 0.5));
}

static void keep_if_better(candidate *best, const pb_max_flow *flow, unsigned end, uint32_t near) {
    const uint32_t far = flow->count - near - flow->paths, nodes = flow->graph->nodes;
    double score = score_of(flow->paths, near, far);
    if (score >= best->score)
        return;
    *best = (candidate){score, best->part, {near, far}};
    uint8_t *restrict part = best->part;
    const uint8_t *restrict reached = flow->reached;
    for (uint32_t node = 0; node < nodes; node++)
        part[node] = (uint8_t)(PB_SECOND_HALF - reached[node]);
    pb_max_flow_list_cut(flow, end, flow->stack);
    for (uint32_t i = 0; i < flow->paths; i++)
        part[flow->stack[i]] = PB_SEPARATOR;
}

static pb_status try_direction(pb_worker *worker, task *job, size_t direction) {
    candidate *best = &job->best[direction];
    pb_max_flow flow;
    if (!sort_along(worker, job, direction, &flow) || !pb_max_flow_start(worker, &flow))
        return PB_ERR_MEMORY;
    const double half = job->count / 2.0 + 0.5;
    for (unsigned stage = job->directions < DIRECTIONS; stage < 2; stage++) {
        pb_max_flow_add_terminals(&flow, (uint32_t)(job->count * terminal_shares[stage]));
        for (unsigned end = 0; end < 2; end++) {
            double most_paths = fmin(best->score, job->bound) * half * half - 0.5;
            uint32_t near;
            pb_status status = flow.paths > most_paths
                                   ? PB_ERR_LIMIT
                                   : pb_max_flow_cut(worker, &flow, end, most_paths, &near);
            if (status != PB_OK)
                return status == PB_ERR_LIMIT ? PB_OK : status;
            keep_if_better(best, &flow, end, near);
            if (near >= job->count * EVEN_SHARE)
                break;
        }
        if (fmin(best->sizes[0], best->sizes[1]) >= job->count * EVEN_SHARE)
            break;
    }
    return PB_OK;
}

static pb_status try_directions(pb_worker *worker, size_t begin, size_t end, void *context) {
    task *job = context;
    pb_status status = PB_OK;
    for (size_t direction = begin; direction < end && status == PB_OK; direction++) {
        size_t mark = pb_scratch_mark(worker);
        status = try_direction(worker, job, direction);
        pb_scratch_rewind(worker, mark);
        if (job->count < PARALLEL_NODES)
            job->bound = fmin(job->bound, job->best[direction].score);
    }
    return status;
}

static pb_status cut_members(pb_worker *worker, task *job, uint8_t *part) {
    const uint32_t nodes = job->graph->nodes;
    for (size_t i = 0; i < job->directions; i++) {
        job->best[i] = (candidate){.score = INFINITY, .part = PB_TAKE(worker, uint8_t, nodes)};
        if (!job->best[i].part)
            return PB_ERR_MEMORY;
    }
    pb_status status = job->count >= PARALLEL_NODES
                           ? pb_for(worker, job->directions, 1, try_directions, job)
                           : try_directions(worker, 0, job->directions, job);
    if (status != PB_OK)
        return status;
    const candidate *best = job->best;
    for (size_t i = 1; i < job->directions; i++)
        best = job->best[i].score < best->score ? &job->best[i] : best;
    memset(part, PB_FIRST_HALF + (best->sizes[1] < best->sizes[0]), nodes);
    for (uint32_t i = 0; i < job->count; i++)
        part[job->members[i]] = best->part[job->members[i]];
    return PB_OK;
}

pb_status pb_find_separator(pb_worker *worker, const pb_neighbours *graph, const pb_point *points,
                            bool thorough, uint8_t *part) {
    task job = {.graph = graph,
                .points = points,
                .directions = thorough ? DIRECTIONS
                              : points ? 2
                                       : 1,
                .bound = INFINITY};
    uint32_t *level = PB_TAKE(worker, uint32_t, graph->nodes),
             *queue = PB_TAKE(worker, uint32_t, graph->nodes + 1);
    if (!level || !queue)
        return PB_ERR_MEMORY;
    if (split_components(&job, level, queue, part) >= graph->nodes / 8)
        return PB_OK;
    pb_status status = points ? PB_OK : place_by_poles(worker, &job);
    return status == PB_OK ? cut_members(worker, &job, part) : status;
}
