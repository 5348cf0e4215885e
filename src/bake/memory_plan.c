/* Shares a memory limit between workers, their lanes and the finished pieces. */
#include "bake/memory_plan.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/free_space.h"
#include "kernels/lane_flood.h"

/* Enough for noisy maps, on which the regions' graphs shrink slowly. */
enum {
    SHARED_BYTES_PER_SITE = 12,
    SHARED_BYTES_PER_SOURCE = 100,
    GRAPH_BYTES_PER_SOURCE = 100, /* a worker's scratch, apart from its flood's costs */
    LOG_BYTES_PER_SOURCE = 24,    /* and what it holds outside its scratch */
    WORKER_BYTES = 1 << 20,
    FEWEST_LANE_BYTES = PB_LANE_STEP * sizeof(uint32_t),
    JOIN_BYTES_PER_WORKER = 32 << 20, /* more would only leave the cache */
    PROCESS_BYTES = 5 << 20,          /* its code and stacks */
    MARGIN_BYTES =
        7 << 20, /* for a worker's large pieces and partly used pages, if there is room */
};

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

pb_status pb_plan_memory(const pb_engine *engine, const pb_map *map, pb_memory_plan *plan,
                         pb_error *error) {
    uint64_t sources = (uint64_t)map->nodes + map->arc_count / PB_MAX_DEGREE;
    uint64_t shared =
        (uint64_t)map->layout.sites * SHARED_BYTES_PER_SITE + sources * SHARED_BYTES_PER_SOURCE;
    uint64_t graphs = sources * GRAPH_BYTES_PER_SOURCE,
             scratch = graphs + sources * FEWEST_LANE_BYTES,
             rest = sources * LOG_BYTES_PER_SOURCE + WORKER_BYTES;
    uint64_t workers = pb_engine_threads(engine), limit = pb_engine_max_memory(engine),
             least = shared + scratch + rest, sheets = pb_physical_memory() / 2;
    if (limit && least >= limit)
        return pb_fail(error, PB_ERR_MEMORY,
                       "baking this map needs more than %" PRIu64
                       " bytes, but the memory limit is %" PRIu64,
                       least, limit);
    if (limit) {
        uint64_t spare = limit - least;
        spare -= smaller(spare, PROCESS_BYTES + MARGIN_BYTES);
        sheets = spare / 8; /* so that they go to disk in batches */
        spare -= sheets;
        workers = 1 + smaller(workers - 1, spare / (scratch + rest + MARGIN_BYTES));
        spare -= (workers - 1) * (scratch + rest + MARGIN_BYTES);
        uint64_t more_lanes = smaller(spare / workers, sources * PB_LANE_BYTES);
        scratch += more_lanes;
        sheets += spare - workers * more_lanes;
    }
    uint64_t join =
        workers * (limit ? smaller(JOIN_BYTES_PER_WORKER, scratch / 2) : JOIN_BYTES_PER_WORKER);
    *plan =
        (pb_memory_plan){.limited = limit != 0,
                         .workers = (unsigned)workers,
                         .working_bytes = PROCESS_BYTES + shared + workers * (graphs / 2 + rest),
                         .scratch_bytes = limit ? (size_t)scratch : SIZE_MAX / 2,
                         .sheet_bytes = (size_t)smaller(sheets, SIZE_MAX),
                         .join_bytes = (size_t)smaller(join, SIZE_MAX)};
    return PB_OK;
}
