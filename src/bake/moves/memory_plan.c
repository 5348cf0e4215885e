/* Shares a memory limit between workers, their lanes and the finished pieces. */
#include "bake/moves/memory_plan.h"

#include <inttypes.h>
#include <math.h>

#include "base/error.h"
#include "base/free_space.h"
#include "engine/budget.h"
#include "kernels/lane_flood.h"

/* Enough for noisy maps, on which the regions' graphs shrink slowly. */
enum {
    SHARED_BYTES_PER_SITE = 12,
    SHARED_BYTES_PER_SOURCE = 100,
    REVERSE_BYTES_PER_CELL = 68,                /* where a move's reverse may differ from it */
    BYTES_PER_TERRAIN = 2 * sizeof(pb_terrain), /* with the cost that it was made from */
    BYTES_PER_ARC = 16,
    GRAPH_BYTES_PER_SOURCE = 100, /* a worker's scratch, apart from its flood's costs */
    LOG_BYTES_PER_SOURCE = 24,    /* and what it holds outside its scratch */
    WORKER_BYTES = 1 << 20,
    FEWEST_LANE_BYTES = PB_LANE_STEP * sizeof(uint32_t),
    WIDE_BYTES_PER_SOURCE =
        2 * FEWEST_LANE_BYTES,        /* such costs seldom tie, so graphs are larger too */
    JOIN_BYTES_PER_WORKER = 32 << 20, /* more would only leave the cache */
    PROCESS_BYTES = 5 << 20,          /* its code and stacks */
    MARGIN_BYTES =
        7 << 20, /* for a worker's large pieces and partly used pages, if there is room */
};

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* This plan counts the map and the process itself, so it starts from the whole of a given limit. */
static uint64_t limit_of(const pb_engine *engine) {
    size_t given = pb_engine_memory_option(engine);
    return given ? given : pb_engine_max_memory(engine);
}

typedef struct needs {
    uint64_t sources, shared;
    uint64_t graphs, scratch, rest; /* of one worker; the first is part of the second */
    uint64_t least;
} needs;

/* A guess, since only the root graph tells: a way across the map and back, at the dearest step. */
static bool may_need_wide_lanes(const pb_map *map) {
    pb_weight dearest =
        map->terrain_count ? pb_highest_price(&map->terrains[map->terrain_count]) : 0;
    for (uint32_t arc = 0; arc < map->arc_count; arc++)
        dearest = map->arc_weight[arc] > dearest ? map->arc_weight[arc] : dearest;
    return (double)dearest * 4 * sqrt(map->nodes) >= PB_FAR_32;
}

static needs needs_of(const pb_map *map) {
    needs n = {.sources = (uint64_t)map->nodes + map->arc_count / PB_MAX_DEGREE};
    n.shared =
        (uint64_t)map->layout.sites * SHARED_BYTES_PER_SITE + n.sources * SHARED_BYTES_PER_SOURCE +
        (uint64_t)map->terrain_count * BYTES_PER_TERRAIN + (uint64_t)map->arc_count * BYTES_PER_ARC;
    if (map->directions && !map->symmetric)
        n.shared += (uint64_t)map->nodes * REVERSE_BYTES_PER_CELL;
    n.graphs = n.sources * GRAPH_BYTES_PER_SOURCE;
    n.scratch = n.graphs + n.sources * FEWEST_LANE_BYTES;
    if (may_need_wide_lanes(map))
        n.scratch += n.sources * WIDE_BYTES_PER_SOURCE;
    n.rest = n.sources * LOG_BYTES_PER_SOURCE + WORKER_BYTES;
    n.least = n.shared + n.scratch + n.rest;
    return n;
}

static uint64_t spare_bytes(const needs *n, uint64_t limit) {
    return limit - smaller(limit, n->least + PROCESS_BYTES + MARGIN_BYTES);
}

/* `extra` is what each worker's piece gets beyond the usual, out of the spare bytes. */
static pb_memory_plan divide(const pb_engine *engine, const needs *n, uint64_t extra) {
    uint64_t workers = pb_engine_threads(engine), limit = limit_of(engine),
             fragments = pb_usable_memory() / 2, scratch = n->scratch,
             piece = n->rest + MARGIN_BYTES + extra;
    if (limit) {
        uint64_t spare = spare_bytes(n, limit) - extra;
        fragments = spare / 8; /* so that they go to disk in batches */
        spare -= fragments;
        workers = 1 + smaller(workers - 1, spare / (scratch + piece));
        spare -= (workers - 1) * (scratch + piece);
        uint64_t more_lanes = smaller(spare / workers, n->sources * PB_LANE_BYTES);
        scratch += more_lanes;
        fragments += spare - workers * more_lanes;
    }
    uint64_t join =
        workers * (limit ? smaller(JOIN_BYTES_PER_WORKER, scratch / 2) : JOIN_BYTES_PER_WORKER);
    return (pb_memory_plan){
        .limited = limit != 0,
        .workers = (unsigned)workers,
        .working_bytes = PROCESS_BYTES + n->shared + workers * (n->graphs / 2 + n->rest),
        .most_bytes =
            limit ? n->least + PROCESS_BYTES + MARGIN_BYTES + spare_bytes(n, limit) : UINT64_MAX,
        .scratch_bytes = limit ? (size_t)scratch : SIZE_MAX / 2,
        .piece_bytes = limit ? (size_t)piece : SIZE_MAX / 2,
        .fragment_bytes = (size_t)smaller(fragments, SIZE_MAX),
        .join_bytes = (size_t)smaller(join, SIZE_MAX)};
}

pb_status pb_plan_memory(const pb_engine *engine, const pb_map *map, pb_memory_plan *plan,
                         pb_error *error) {
    needs n = needs_of(map);
    uint64_t limit = limit_of(engine);
    if (limit && n.least >= limit)
        return pb_fail(error, PB_ERR_MEMORY,
                       "baking this map needs more than %" PRIu64
                       " bytes, but the memory limit is %" PRIu64,
                       n.least, limit);
    *plan = divide(engine, &n, 0);
    return PB_OK;
}

pb_status pb_widen_pieces(const pb_engine *engine, const pb_map *map, pb_memory_plan *plan,
                          pb_error *error) {
    needs n = needs_of(map);
    uint64_t limit = limit_of(engine), spare = spare_bytes(&n, limit),
             extra = plan->piece_bytes - n.rest - MARGIN_BYTES;
    if (extra >= spare)
        return pb_fail(error, PB_ERR_MEMORY,
                       "this map's rows compress so poorly that one piece of them does not fit the "
                       "memory limit of %" PRIu64 " bytes; raise it",
                       limit);
    *plan = divide(engine, &n, extra + smaller(spare - extra, plan->piece_bytes));
    return PB_OK;
}
