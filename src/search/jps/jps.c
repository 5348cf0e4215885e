/* Jump point search that scans the grid as it goes. */
#include <stdlib.h>

#include "search/jps/search.h"
#include "search/method.h"

static pb_status prepare(pb_worker *worker, const pb_map *map, void **shared) {
    (void)worker;
    pb_jps_grid *grid = malloc(sizeof *grid);
    if (!grid || pb_jps_grid_init(grid, map) != PB_OK) {
        free(grid);
        return PB_ERR_MEMORY;
    }
    *shared = grid;
    return PB_OK;
}

static void release(void *shared) {
    if (shared)
        pb_jps_grid_free(shared);
    free(shared);
}

static pb_status new_state(const void *shared, void **state) {
    return pb_jps_new_state(shared, state);
}

static pb_status find_path(const void *shared, void *state, const pb_search_request *request,
                           pb_search_result *result) {
    pb_jps_search search;
    pb_jps_begin(&search, shared, state, request);
    pb_jps_run(&search, UINT64_MAX);
    return pb_jps_end(&search, result);
}

static size_t shared_bytes(const void *shared) {
    const pb_jps_grid *grid = shared;
    return sizeof *grid + grid->bytes;
}

const pb_method pb_method_jps = {
    .refusal = pb_jps_refusal,
    .prepare = prepare,
    .release = release,
    .new_state = new_state,
    .free_state = pb_jps_free_state,
    .match_state = pb_jps_match_state,
    .search = find_path,
    .shared_bytes = shared_bytes,
    .state_bytes = pb_jps_state_bytes,
};
