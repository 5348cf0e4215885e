/* Shares a memory limit between workers, lanes and finished pieces, in that order of need. */
#include "bake/memory_plan.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/free_space.h"
#include "kernels/lane_flood.h"

enum {
    SHARED_BYTES_PER_SITE = 12,
    SHARED_BYTES_PER_SOURCE = 110,
    WORKER_BYTES_PER_SOURCE = 100, /* apart from the costs of its flood */
    WORKER_BYTES = 1 << 20,
    FEWEST_LANE_BYTES = PB_LANE_STEP * sizeof(uint32_t),
    /* A graph may have no short cuts, and then every leaf keeps a byte for each source and target.
     */
    GRAPH_LEAF_BYTES_PER_SOURCE = 256,
    JOIN_BYTES_PER_WORKER = 32 << 20, /* more would only leave the cache */
};

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

pb_status pb_plan_memory(const pb_engine *engine, const pb_map *map, pb_memory_plan *plan,
                         pb_error *error) {
    uint64_t sources = (uint64_t)map->nodes + map->arc_count / PB_MAX_DEGREE;
    uint64_t shared =
        (uint64_t)map->layout.sites * SHARED_BYTES_PER_SITE + sources * SHARED_BYTES_PER_SOURCE;
    uint64_t worker = sources * WORKER_BYTES_PER_SOURCE + WORKER_BYTES;
    if (map->layout.kind != PB_MAP_GRID)
        worker += sources * GRAPH_LEAF_BYTES_PER_SOURCE;
    uint64_t workers = pb_engine_threads(engine), flood = sources * PB_LANE_BYTES,
             limit = pb_engine_max_memory(engine), sheets = pb_physical_memory() / 2;
    if (limit) {
        uint64_t narrow = sources * FEWEST_LANE_BYTES, least = shared + worker + narrow;
        if (least >= limit)
            return pb_fail(error, PB_ERR_MEMORY,
                           "baking this map needs more than %" PRIu64
                           " bytes, but the memory limit is %" PRIu64,
                           least, limit);
        /* The sheets keep a quarter of what is spare, so that they go to disk in large batches. */
        uint64_t spare = (limit - least) / 4 * 3;
        workers = smaller(workers, 1 + spare / (worker + narrow));
        spare -= (workers - 1) * (worker + narrow);
        flood = smaller(flood, narrow + spare / workers);
        sheets = limit - shared - workers * (worker + flood);
    }
    uint64_t join = workers * JOIN_BYTES_PER_WORKER;
    *plan = (pb_memory_plan){
        .limited = limit != 0,
        .workers = (unsigned)workers,
        .working_bytes = shared + workers * (worker + flood),
        .flood_bytes = limit ? (size_t)flood : SIZE_MAX,
        .sheet_bytes = (size_t)smaller(sheets, SIZE_MAX),
        .join_bytes = (size_t)(limit ? smaller(join, workers * (worker + flood)) : join)};
    return PB_OK;
}
