/* Chooses how to make a matrix, and fits that into memory.
 *
 * The model counts steps, at fixed prices in nanoseconds for one core with 256-bit vectors. It
 * never looks at a clock, the thread count or the instruction set. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "flood/headings/axes.h"
#include "matrix/names.h"
#include "matrix/sweep.h"

#define FLOOD_CELL 8.0  /* a cell of a tiled flood; thrice that with terrain */
#define FLOOD_NODE 50.0 /* a node through the queue */
#define FLOOD_ARC 3.0
#define LANE_ARC 0.4    /* an arc in one lane, with the passes that a shallow graph needs */
#define MIN_PLUS 0.04   /* a sum and a minimum, in one lane */
#define LINE_NODE 150.0 /* dissecting a grid */
#define CUT_ARC 150.0   /* dissecting a graph */
#define FRONT_ENTRY 6.0 /* a lane of a front's own row, with all that it takes but elimination */
#define SWEPT_NODE 0.6  /* a node in one lane */

enum { TRIED_SOURCES = 4 };

static double width_factor(const pb_matrix_job *job) {
    return job->graph.wide ? 3 : 1;
}

/* Floods start from the shorter side of each block. */
static double flood_count(const pb_matrix_job *job) {
    double blocks = (double)job->sources.count / (double)job->block_rows;
    return blocks * (double)pb_matrix_least(job->block_rows, job->targets.count);
}

static double floods_price(const pb_matrix_job *job) {
    const pb_map *map = job->graph.map;
    if (map->layout.compass)
        return flood_count(job) * pb_heading_flood_rate(map) * map->nodes;
    if (map->layout.kind == PB_MAP_GRID)
        return flood_count(job) * FLOOD_CELL * map->nodes *
               (map->leaps               ? 20
                : map->terrain_count > 1 ? 3
                                         : 1);
    return flood_count(job) * (FLOOD_NODE * map->nodes + FLOOD_ARC * (double)job->graph.arc_count);
}

/* Floods from one site as a lane would, in passes up and down the sites. Returns how many that
 * takes, up to PB_MOST_LANE_PASSES, and counts the nodes that it reaches. */
static unsigned count_passes(const pb_map *map, pb_site root, pb_weight *weights, bool *fell,
                             uint32_t *reached) {
    for (pb_site site = 0; site < map->nodes; site++) {
        fell[site] = site == root;
        weights[site] = site == root ? 0 : PB_WEIGHT_FAR;
    }
    unsigned passes = 0;
    for (bool changed = true; changed && passes < PB_MOST_LANE_PASSES; passes++) {
        changed = false;
        for (uint32_t step = 0; step < map->nodes; step++) {
            pb_site site = passes % 2 ? map->nodes - 1 - step : step;
            if (!fell[site])
                continue;
            fell[site] = false;
            for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);) {
                if (weights[site] + move.weight >= weights[move.to])
                    continue;
                *reached += weights[move.to] == PB_WEIGHT_FAR;
                weights[move.to] = weights[site] + move.weight;
                changed = fell[move.to] = true;
            }
        }
    }
    return passes;
}

/* A source may lie on an island, so a few are tried until most of the map has been seen. */
static unsigned likely_passes(const pb_matrix_job *job) {
    const pb_map *map = job->graph.map;
    pb_weight *weights = malloc((size_t)map->nodes * sizeof *weights);
    bool *fell = malloc(map->nodes * sizeof *fell);
    unsigned most = weights && fell ? 0 : PB_MOST_LANE_PASSES;
    uint32_t reached = 0;
    for (size_t i = 0; i < TRIED_SOURCES && most < PB_MOST_LANE_PASSES && reached < map->nodes / 2;
         i++) {
        pb_site root = job->sources.sites[i * job->sources.count / TRIED_SOURCES];
        unsigned passes = count_passes(map, root, weights, fell, &reached);
        most = passes > most ? passes : most;
    }
    free(weights);
    free(fell);
    return most;
}

/* Where shortest paths have many moves, as on grids and roads, lanes repair each other's nodes
 * again and again. A few long arcs make a graph shallow in moves and leave that so, which only a
 * trial shows. It is made only if it could change the choice. */
static double lanes_price(const pb_matrix_job *job, double rival) {
    const pb_map *map = job->graph.map;
    if (map->layout.kind == PB_MAP_GRID)
        return INFINITY;
    double lanes = fmax(flood_count(job), 2 * PB_GROUP_LANES) * width_factor(job);
    double price = lanes * LANE_ARC * (8.0 * map->nodes + (double)job->graph.arc_count);
    if (price >= rival)
        return price;
    double usual = 32 - __builtin_clz(map->nodes), passes = likely_passes(job);
    double excess = fmax(1, passes / usual);
    return passes < PB_MOST_LANE_PASSES ? price * excess * excess : INFINITY;
}

static double floyd_warshall_price(const pb_matrix_job *job) {
    double nodes = job->graph.map->nodes;
    return nodes * nodes * nodes * MIN_PLUS * width_factor(job);
}

static double ordering_price(const pb_matrix_job *job) {
    const pb_map *map = job->graph.map;
    return pb_dissects_by_lines(map) ? LINE_NODE * map->nodes
                                     : CUT_ARC * (double)(job->graph.arc_count + map->nodes);
}

/* What is left to do once the fronts are known. */
static double fronts_price(const pb_matrix_job *job, const pb_front *root) {
    double entries = (double)root->row_bytes / (double)pb_lane_size(job->graph.wide);
    return (root->triangles * MIN_PLUS * width_factor(job) + entries * FRONT_ENTRY) *
               job->graph.sides +
           flood_count(job) * SWEPT_NODE * root->end * width_factor(job);
}

static pb_status fail_room(const pb_matrix_job *job, size_t needed, pb_error *error) {
    return pb_fail(error, PB_ERR_MEMORY,
                   "the matrix needs about %zu MiB of memory, which is more than %s",
                   ((needed + job->limit - job->room) >> 20) + 1,
                   pb_engine_max_memory(job->engine) ? "the limit" : "half of this machine's");
}

pb_status pb_matrix_fit_workers(pb_matrix_job *job, size_t shared_bytes, size_t worker_bytes,
                                pb_error *error) {
    enum { ODDS_AND_ENDS = 128 << 10 };
    worker_bytes += ODDS_AND_ENDS;
    if (shared_bytes > job->room || worker_bytes > job->room - shared_bytes)
        return fail_room(job, shared_bytes + worker_bytes, error);
    job->workers = (unsigned)pb_matrix_least(pb_engine_threads(job->engine),
                                             (job->room - shared_bytes) / worker_bytes);
    return PB_OK;
}

/* Under a limit, one stage's scratch must not stay on into the next. */
static void trim(const pb_matrix_job *job) {
    if (pb_engine_max_memory(job->engine))
        pb_engine_trim(job->engine);
}

static pb_status find_fronts(pb_matrix_job *job, pb_dissection *whole, pb_error *error) {
    pb_status status = pb_matrix_fit_workers(job, pb_dissection_bytes(whole), 0, error);
    return status == PB_OK ? pb_engine_run(job->engine, job->workers, pb_dissect, whole, error)
                           : status;
}

static pb_status prepare_dissection(pb_matrix_job *job, double rival, pb_error *error) {
    pb_dissection *whole = job->prepared = calloc(1, sizeof *whole);
    if (!whole)
        return pb_fail_memory(error);
    whole->graph = &job->graph;
    pb_status status = find_fronts(job, whole, error);
    trim(job);
    if (status != PB_OK)
        return status;
    const pb_front *root = &whole->root;
    if (fronts_price(job, root) > rival)
        return PB_ERR_LIMIT;

    size_t sides = job->graph.sides, shared_bytes,
           worker_bytes = pb_shortcut_bytes(whole, 1) - pb_shortcut_bytes(whole, 0);
    size_t tree = root->tree_bytes + 3 * sizeof(uint32_t) * job->graph.map->layout.sites;
    size_t held = tree + root->row_bytes * sides,
           likely = tree + pb_shortcut_bytes(whole, 0) - held;
    status = pb_matrix_fit_workers(job, held + likely, worker_bytes, error);
    if (status != PB_OK)
        return status;
    if (job->workers > 1) /* leave room for more arcs than are likely, if it can be done */
        job->workers = (unsigned)pb_matrix_least(
            job->workers, (job->room - held - likely) / 2 / (worker_bytes + 1) + 1);
    whole->arc_room = job->room - held - job->workers * worker_bytes;
    status = pb_engine_run(job->engine, job->workers, pb_find_shortcuts, whole, error);
    trim(job);
    pb_sweep_bytes(job, &shared_bytes, &worker_bytes);
    return status == PB_OK ? pb_matrix_fit_workers(job, tree + whole->arc_bytes + shared_bytes,
                                                   worker_bytes, error)
                           : status;
}

static void release_dissection(pb_matrix_job *job) {
    if (job->prepared)
        pb_dissection_free(job->prepared);
    free(job->prepared);
}

static const pb_matrix_way by_dissection = {prepare_dissection, pb_sweep_block, release_dissection,
                                            true};

static const struct {
    const char *name;
    const pb_matrix_way *way;
} methods[] = {
    [PB_MATRIX_AUTO] = {"auto", NULL},
    [PB_MATRIX_FLOODS] = {"floods", &pb_matrix_by_floods},
    [PB_MATRIX_LANES] = {"lanes", &pb_matrix_by_lanes},
    [PB_MATRIX_DISSECTION] = {"dissection", &by_dissection},
    [PB_MATRIX_FLOYD_WARSHALL] = {"floyd-warshall", &pb_matrix_by_floyd_warshall},
};

enum { METHODS = sizeof methods / sizeof *methods };

const char *pb_matrix_method_name(pb_matrix_method method) {
    return (size_t)method < METHODS ? methods[method].name : NULL;
}

static pb_status try_method(pb_matrix_job *job, pb_matrix_method method, double rival,
                            const pb_matrix_way **way, pb_error *error) {
    *way = methods[method].way;
    job->prepared = NULL;
    size_t list_bytes = (*way)->needs_lists ? pb_arc_graph_bytes(&job->graph) : 0;
    if (list_bytes > job->room)
        return fail_room(job, list_bytes, error);
    job->room -= list_bytes;
    pb_status status = PB_OK;
    if (list_bytes)
        status = pb_engine_run(job->engine, 1, pb_arc_graph_list, &job->graph, error);
    if (status == PB_OK)
        status = (*way)->prepare(job, rival, error);
    if (status == PB_OK)
        return PB_OK;
    (*way)->release(job);
    pb_arc_graph_free(&job->graph);
    job->room += list_bytes;
    return status;
}

static pb_matrix_method cheapest(const double prices[METHODS]) {
    unsigned best = PB_MATRIX_FLOODS;
    for (unsigned method = best + 1; method < METHODS; method++)
        best = prices[method] < prices[best] ? method : best;
    return (pb_matrix_method)best;
}

/* A dissection's price is known only once its fronts are, so it is tried where ordering costs a
 * small part of any other way. Floods need the least memory, so they are the last resort. */
pb_status pb_matrix_plan(pb_matrix_job *job, pb_matrix_method *method, const pb_matrix_way **way,
                         pb_error *error) {
    if (*method != PB_MATRIX_AUTO)
        return try_method(job, *method, INFINITY, way, error);
    double prices[METHODS] = {
        [PB_MATRIX_FLOODS] = floods_price(job),
        [PB_MATRIX_LANES] = lanes_price(job, fmin(floods_price(job), floyd_warshall_price(job))),
        [PB_MATRIX_DISSECTION] = 3 * ordering_price(job),
        [PB_MATRIX_FLOYD_WARSHALL] = floyd_warshall_price(job),
    };
    for (;;) {
        pb_error failure;
        *method = cheapest(prices);
        prices[*method] = INFINITY;
        pb_status status = try_method(job, *method, prices[cheapest(prices)], way, &failure);
        if (status == PB_OK)
            return PB_OK;
        if (*method == PB_MATRIX_FLOODS || (status != PB_ERR_MEMORY && status != PB_ERR_LIMIT))
            return pb_fail(error, status, "%s", failure.message);
    }
}
