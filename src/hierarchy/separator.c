/* Inertial flow (Schild and Sommer): sorts the nodes along a few directions, and finds the least
 * cut between the two ends of each order. A graph may have no coordinates, or ones that
 * mislead, so it gets others from its own shape: how much nearer a node is to one far-off pole than
 * to another. */
#include "hierarchy/separator.h"

#include <math.h>
#include <stdlib.h>

#include "engine/scratch.h"
#include "hierarchy/coarse_cut.h"

#define UNSEEN UINT32_MAX

enum {
    DIRECTIONS = 4, /* in one set of points */
    POLES = 4,
    LEAST_CLUSTERS = 32,
    FETCH_DISTANCE = 4,
    UNCACHED_NODES = 1 << 14,
    BOTTLENECK = 32,       /* is a cut whose square is so many times less than its region */
    HUB_DEGREE = 16,       /* a hub has more edges than this, and far more than is usual */
    PARALLEL_NODES = 4096, /* below this, a direction is too short to be worth a steal */
};

/* The flow crosses a band of the nodes, which has this share on each side of its middle. */
#define GRID_BAND 0.1
#define GRAPH_BAND 0.2
#define WIDE_BAND 0.3
#define EVEN_SHARE 0.4  /* a cut with this much on each side is even enough */
#define LEAST_SHARE 0.1 /* of terminals at an end */

typedef struct direction {
    const pb_grid_place *points;
    uint32_t reach;          /* the most that an edge changes a key, or 0 if that is not known */
    int64_t factors[2], low; /* a node's key is the sum of its x and y by these, less `low` */
    unsigned shift;          /* from a key to its bucket */
    uint32_t *buckets;       /* how many members each has */
    uint32_t bucket_count;
    double guess;  /* the score of the best bucket as a cut */
    double middle; /* the share of the members before that */

    double score;  /* of the best cut that the flow found; lower is better */
    uint8_t *part; /* by node, from that cut; set only for the members */
    uint32_t sizes[2];
} direction;

typedef struct task {
    const pb_neighbours *graph;
    const pb_clusters *clusters; /* if `graph` is theirs; parts and sizes are then of fine nodes */
    pb_separator_hints hints;
    const uint32_t *members; /* of the largest component, which alone is cut */
    uint32_t count;
    double band;
    size_t tried; /* of the directions */
    double bound; /* a score to beat */
    direction directions[2 * DIRECTIONS];
    size_t direction_count;
} task;

static uint32_t fine_nodes(const task *job) {
    return (job->clusters ? job->clusters->fine : job->graph)->nodes;
}

static bool forks(const task *job) {
    return job->clusters || job->count >= PARALLEL_NODES;
}

/* Adds all that the root reaches to the queue, breadth first, but goes on from no node with more
 * than `most_edges`. Returns the queue's new length. */
static uint32_t spread(const pb_neighbours *graph, uint32_t root, uint32_t most_edges,
                       uint32_t *level, uint32_t *queue, uint32_t found) {
    const uint32_t *first = graph->first, *list = graph->list;
    const bool fetches = graph->nodes >= UNCACHED_NODES;
    level[root] = found ? level[queue[found - 1]] + 1 : 0;
    queue[found++] = root;
    for (uint32_t at = found - 1; at < found; at++) {
        if (fetches && at + FETCH_DISTANCE * 3 < found) {
            __builtin_prefetch(&first[queue[at + FETCH_DISTANCE * 3]]);
            __builtin_prefetch(&list[first[queue[at + FETCH_DISTANCE * 2]]]);
            __builtin_prefetch(&level[queue[at + FETCH_DISTANCE]]);
        }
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
static uint32_t most_usual_edges(const task *job) {
    const pb_neighbours *graph = job->graph;
    return job->clusters ? UINT32_MAX /* which are made only where there are no hubs */
                         : HUB_DEGREE + 2 * (graph->first[graph->nodes] / (graph->nodes + 1));
}

static bool has_hubs(const task *job) {
    const pb_neighbours *graph = job->graph;
    const uint32_t most = most_usual_edges(job);
    unsigned found = 0;
    for (uint32_t node = 0; node < graph->nodes; node++)
        found |= graph->first[node + 1] - graph->first[node] > most;
    return found;
}

static void measure_from(const task *job, uint32_t pole, uint32_t *level, uint32_t *queue) {
    const pb_neighbours *graph = job->graph;
    const uint32_t most_edges = most_usual_edges(job);
    memset(level, 0xff, graph->nodes * sizeof *level);
    uint32_t found = spread(graph, pole, most_edges, level, queue, 0);
    for (const uint32_t *node = job->members; found < job->count; node++)
        if (level[*node] == UNSEEN)
            found = spread(graph, *node, most_edges, level, queue, found);
}

/* Each pole is the node furthest from those before it. NULL if there is no memory. */
static pb_grid_place *place_by_poles(pb_worker *worker, const task *job) {
    const uint32_t nodes = job->graph->nodes;
    pb_grid_place *points = PB_TAKE_ZEROED(worker, pb_grid_place, nodes);
    uint32_t *level = PB_TAKE(worker, uint32_t, nodes), *nearest = PB_TAKE(worker, uint32_t, nodes),
             *queue = PB_TAKE(worker, uint32_t, nodes + 1);
    if (!points || !level || !nearest || !queue)
        return NULL;
    memset(nearest, 0xff, nodes * sizeof *nearest);
    uint32_t pole = job->members[job->count - 1];
    for (unsigned i = 0; i < (job->hints.thorough ? POLES : 2); i++) {
        measure_from(job, pole, level, queue);
        uint64_t furthest = 0;
        for (uint32_t node = 0; node < nodes; node++) {
            if (level[node] == UNSEEN)
                continue;
            uint32_t *along = &points[node].along[i / 2];
            *along = i % 2 ? *along - level[node] : nodes + level[node];
            nearest[node] = level[node] < nearest[node] ? level[node] : nearest[node];
            uint64_t key = (uint64_t)nearest[node] << 32 | node;
            furthest = key > furthest ? key : furthest;
        }
        pole = (uint32_t)furthest;
    }
    return points;
}

/* Few nodes in the cut, for the sizes of the sides. */
static double score_of(double cut, double near, double far) {
    return (cut + 0.5) / ((near + 0.5) * (far + 0.5));
}

static int64_t key_of(const direction *way, uint32_t node) {
    const uint32_t *along = way->points[node].along;
    return way->factors[0] * along[0] + way->factors[1] * along[1] - way->low;
}

/* Takes each bucket for a cut. On a grid that is a line, and shows where to look for a better one.
 */
static void guess_cut(const task *job, direction *way) {
    const bool doubled = job->hints.has_diagonals && way->factors[0] && way->factors[1];
    way->guess = INFINITY;
    for (uint32_t at = 1, before = way->buckets[0]; at < way->bucket_count;
         before += way->buckets[at++]) {
        double cut = way->buckets[at] + (doubled ? way->buckets[at - 1] : 0);
        double score = score_of(cut, before, job->count - before),
               middle = (double)before / job->count;
        if (score < way->guess && fabs(middle - 0.5) < 0.5 - 1.5 * LEAST_SHARE) {
            way->guess = score;
            way->middle = job->hints.on_grid ? middle : 0.5;
        }
    }
}

/* `box` is the corners of one that holds the members' points. */
static bool take_buckets(pb_worker *worker, const task *job, const pb_grid_place box[2],
                         direction *way) {
    int64_t span = 0;
    for (unsigned axis = 0; axis < 2; axis++) {
        way->low += way->factors[axis] * box[way->factors[axis] < 0].along[axis];
        span += llabs(way->factors[axis]) * (box[1].along[axis] - box[0].along[axis]);
    }
    while (span >> way->shift > 2 * (int64_t)job->count)
        way->shift++;
    way->bucket_count = (uint32_t)(span >> way->shift) + 1;
    way->buckets = PB_TAKE(worker, uint32_t, way->bucket_count);
    return way->buckets != NULL;
}

static pb_status count_along(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    task *job = context;
    for (size_t at = job->direction_count + begin; at < job->direction_count + end; at++) {
        const direction way = job->directions[at];
        memset(way.buckets, 0, way.bucket_count * sizeof *way.buckets);
        for (uint32_t i = 0, count = job->count; i < count; i++)
            way.buckets[key_of(&way, job->members[i]) >> way.shift]++;
        guess_cut(job, &job->directions[at]);
    }
    return PB_OK;
}

static uint32_t count_inner(const direction *way, const pb_max_flow *flow, unsigned end) {
    const uint32_t *order = end ? flow->order + flow->count - 1 : flow->order;
    const ptrdiff_t step = end ? -1 : 1;
    const int64_t outside = key_of(way, order[step * flow->terminals[end]]);
    uint32_t inner = way->reach && !way->shift ? flow->terminals[end] : 0;
    while (inner && llabs(key_of(way, order[step * (inner - 1)]) - outside) <= way->reach)
        inner--;
    return inner;
}

static bool find_ends(pb_worker *worker, const task *job, const direction *way, pb_max_flow *flow) {
    uint32_t *order = PB_TAKE(worker, uint32_t, job->count), *next = way->buckets;
    uint32_t *rank = PB_TAKE_ZEROED(worker, uint32_t, job->graph->nodes);
    if (!order || !rank)
        return false;
    const direction copy = *way;
    for (uint32_t bucket = 0, start = 0; bucket < copy.bucket_count; bucket++) {
        start += next[bucket];
        next[bucket] = start - next[bucket];
    }
    for (uint32_t i = 0, count = job->count; i < count; i++) {
        const uint32_t node = job->members[i];
        order[rank[node] = next[key_of(&copy, node) >> copy.shift]++] = node;
    }
    *flow = (pb_max_flow){.graph = job->graph, .order = order, .rank = rank, .count = job->count};
    for (unsigned end = 0; end < 2; end++) {
        double share = (end ? 1 - way->middle : way->middle) - job->band;
        flow->terminals[end] = (uint32_t)fmax(fmax(share, LEAST_SHARE) * job->count, 1);
        flow->inner[end] = count_inner(way, flow, end);
    }
    return true;
}

static pb_status try_on_clusters(pb_worker *worker, const task *job, direction *way) {
    pb_max_flow ends;
    if (!find_ends(worker, job, way, &ends))
        return PB_ERR_MEMORY;
    uint32_t *sizes = way->sizes;
    pb_status status = pb_cut_by_clusters(worker, job->clusters, &ends, way->part, sizes);
    if (status == PB_OK && fmin(sizes[0], sizes[1]) >= LEAST_SHARE * fine_nodes(job))
        way->score = score_of(fine_nodes(job) - sizes[0] - sizes[1], sizes[0], sizes[1]);
    return status;
}

static pb_status try_direction(pb_worker *worker, const task *job, direction *way) {
    pb_max_flow flow;
    if (!find_ends(worker, job, way, &flow) || !pb_max_flow_start(worker, &flow))
        return PB_ERR_MEMORY;
    const double half = job->count / 2.0 + 0.5;
    uint32_t near = 0;
    for (unsigned turn = 0; turn < 2 && near < EVEN_SHARE * job->count; turn++) {
        const unsigned end = turn ^ (way->middle > 0.5);
        pb_status status = pb_max_flow_cut(worker, &flow, end, job->bound * half * half, &near);
        if (status != PB_OK)
            return status == PB_ERR_LIMIT ? PB_OK : status;
        const uint32_t far = job->count - near - flow.paths;
        if (score_of(flow.paths, near, far) < way->score) {
            way->score = score_of(flow.paths, near, far);
            way->sizes[0] = near;
            way->sizes[1] = far;
            pb_max_flow_part(&flow, end, way->part);
        }
    }
    return PB_OK;
}

static pb_status try_directions(pb_worker *worker, size_t begin, size_t end, void *context) {
    task *job = context;
    pb_status status = PB_OK;
    for (size_t i = begin; i < end && status == PB_OK; i++) {
        direction *way = &job->directions[job->tried + i];
        size_t mark = pb_scratch_mark(worker);
        status = (job->clusters ? try_on_clusters : try_direction)(worker, job, way);
        pb_scratch_rewind(worker, mark);
        if (!forks(job))
            job->bound = fmin(job->bound, way->score);
    }
    return status;
}

static void find_box(const task *job, const pb_grid_place *points, pb_grid_place box[2]) {
    pb_grid_place low = points[job->members[0]], high = low;
    for (uint32_t i = 0; i < job->count; i++)
        for (unsigned axis = 0; axis < 2; axis++) {
            uint32_t at = points[job->members[i]].along[axis];
            low.along[axis] = at < low.along[axis] ? at : low.along[axis];
            high.along[axis] = at > high.along[axis] ? at : high.along[axis];
        }
    box[0] = low;
    box[1] = high;
}

/* Adds the directions of these points, and keeps those whose guesses earn a flow. Guesses are good
 * on a grid, and rough on a graph. */
static bool add_directions(pb_worker *worker, task *job, const pb_grid_place *points,
                           uint32_t reach) {
    static const int8_t factors[DIRECTIONS][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    direction *list = job->directions + job->direction_count;
    pb_grid_place box[2];
    find_box(job, points, box);
    for (size_t i = 0; i < DIRECTIONS; i++) {
        direction way = {.points = points,
                         .reach = reach,
                         .factors = {factors[i][0], factors[i][1]},
                         .middle = 0.5,
                         .score = INFINITY,
                         .part = PB_TAKE(worker, uint8_t, fine_nodes(job))};
        if (!way.part || !take_buckets(worker, job, box, &way))
            return false;
        list[i] = way;
    }
    if ((job->count >= PARALLEL_NODES ? pb_for(worker, DIRECTIONS, 1, count_along, job)
                                      : count_along(worker, 0, DIRECTIONS, job)) != PB_OK)
        return false;
    for (size_t i = 1; i < DIRECTIONS; i++) {
        const direction way = list[i];
        size_t at = i;
        for (; at && way.guess < list[at - 1].guess; at--)
            list[at] = list[at - 1];
        list[at] = way;
    }
    if (!job->hints.thorough)
        job->direction_count++;
    else if (job->band == GRID_BAND)
        job->direction_count += list[1].guess <= 1.5 * list[0].guess ? 2 : 1;
    else
        job->direction_count += forks(job) || job->hints.on_grid ? DIRECTIONS : 2;
    return true;
}

static bool list_directions(pb_worker *worker, task *job) {
    const pb_separator_hints *hints = &job->hints;
    if (hints->on_grid)
        return add_directions(worker, job, hints->points,
                              hints->has_links ? 0 : 1u + hints->has_diagonals);
    const pb_grid_place *points = place_by_poles(worker, job);
    return points && add_directions(worker, job, points, has_hubs(job) ? 0 : POLES) &&
           (!hints->points || add_directions(worker, job, hints->points, 0));
}

/* Tries some more directions, and finds the best of all so far. */
static pb_status run_flows(pb_worker *worker, task *job, const direction **best) {
    if (!list_directions(worker, job))
        return PB_ERR_MEMORY;
    const size_t count = job->direction_count - job->tried;
    pb_status status = forks(job) ? pb_for(worker, count, 1, try_directions, job)
                                  : try_directions(worker, 0, count, job);
    for (; job->tried < job->direction_count; job->tried++)
        if (job->directions[job->tried].score < (*best)->score)
            *best = &job->directions[job->tried];
    job->bound = (*best)->score;
    return status;
}

/* A grid with one bottleneck may have a narrower one, far from any empty line. To look is cheap,
 * since no flow need outgrow the cut in hand. */
static pb_status cut_members(pb_worker *worker, task *job, uint8_t *part) {
    const direction *best = job->directions;
    pb_status status = run_flows(worker, job, &best);
    const double cut = job->count - best->sizes[0] - best->sizes[1];
    if (status == PB_OK && job->hints.on_grid && job->hints.thorough && job->hints.is_large &&
        BOTTLENECK * cut * cut < job->count) {
        job->band = WIDE_BAND;
        status = run_flows(worker, job, &best);
    }
    if (status != PB_OK)
        return status;
    memset(part, PB_FIRST_HALF + (best->sizes[1] < best->sizes[0]), job->graph->nodes);
    for (uint32_t i = 0; i < job->count; i++)
        part[job->members[i]] = best->part[job->members[i]];
    return PB_OK;
}

pb_status pb_find_separator(pb_worker *worker, const pb_neighbours *graph,
                            const pb_separator_hints *hints, uint8_t *part) {
    task job = {.graph = graph,
                .hints = *hints,
                .band = hints->on_grid ? GRID_BAND : GRAPH_BAND,
                .bound = INFINITY};
    uint32_t *level = PB_TAKE(worker, uint32_t, graph->nodes),
             *queue = PB_TAKE(worker, uint32_t, graph->nodes + 1);
    if (!level || !queue)
        return PB_ERR_MEMORY;
    if (split_components(&job, level, queue, part) >= graph->nodes / 8)
        return PB_OK;
    return cut_members(worker, &job, part);
}

pb_status pb_find_coarse_separator(pb_worker *worker, const pb_clusters *clusters,
                                   const pb_separator_hints *hints, uint8_t *part) {
    const uint32_t count = clusters->coarse.nodes;
    task job = {.graph = &clusters->coarse,
                .clusters = clusters,
                .hints = *hints,
                .band = GRAPH_BAND,
                .bound = INFINITY};
    uint32_t *level = PB_TAKE(worker, uint32_t, count),
             *queue = PB_TAKE(worker, uint32_t, count + 1);
    if (!level || !queue)
        return PB_ERR_MEMORY;
    if (split_components(&job, level, queue, part) >= count / 8 || job.count < LEAST_CLUSTERS)
        return PB_ERR_LIMIT;
    const direction *best = job.directions;
    pb_status status = run_flows(worker, &job, &best);
    if (status != PB_OK || isinf(best->score))
        return status == PB_OK ? PB_ERR_LIMIT : status;
    memcpy(part, best->part, clusters->fine->nodes);
    return PB_OK;
}
