/* What each point-to-point method offers to the solver that runs it.
 *
 * A method prepares once for a map, and all workers share that read-only. Each worker has a state
 * of its own, which lasts between batches so that a warm search allocates nothing. A search's
 * result, its path and expansions included, depends only on the map and the request. */
#ifndef PB_SEARCH_METHOD_H
#define PB_SEARCH_METHOD_H

#include <pathbake/engine.h>
#include <stdlib.h>

#include "map/map.h"

typedef struct pb_search_request {
    pb_site from;         /* open */
    const pb_site *goals; /* open, and at least one; the search ends at the cheapest to reach */
    uint32_t goal_count;
    bool wants_path;
    double heuristic_weight; /* 1 unless the method takes weights */
    uint64_t max_expansions; /* UINT64_MAX for no limit */
    uint8_t *visited;        /* by site, or NULL: set to 1 where a node is expanded */
} pb_search_request;

typedef struct pb_search_result {
    pb_outcome outcome; /* PB_FOUND, PB_NO_PATH or PB_OVER_BUDGET */
    uint64_t expansions;
    uint64_t held; /* these two are for a guided method: see pb_trek_result */
    double trail_seconds;
    /* The rest is for PB_FOUND. */
    pb_site goal;
    pb_weight weight;
    /* If wanted: every site, both ends included. It lasts until the state's next search. */
    const pb_site *path;
    uint32_t length;
} pb_search_result;

struct pb_trek_options;

typedef struct pb_method {
    bool takes_several_goals; /* otherwise goal_count is 1 */
    bool takes_weights;
    /* Why the method can't be exact on this map, to follow "NAME can't be used: "; or NULL. */
    const char *(*refusal)(const pb_map *map);
    /* May fork. The map outlives *shared. Leaves nothing to release on failure. */
    pb_status (*prepare)(pb_worker *worker, const pb_map *map, void **shared);
    /* An influence-guided method has this instead, and takes whole options that were checked. */
    pb_status (*prepare_guided)(pb_worker *worker, const pb_map *map,
                                const struct pb_trek_options *options, void **shared);
    /* NULL, or moves *shared on to an edited map of the same layout, redoing only what the edit
     * touched. The old map is still alive. States are made anew afterwards. On failure *shared
     * still serves the old map. */
    pb_status (*update)(pb_worker *worker, void **shared, const pb_map *edited,
                        uint32_t *blocks_rebuilt);
    void (*release)(void *shared);
    pb_status (*new_state)(const void *shared, void **state);
    void (*free_state)(void *state);
    /* NULL if states never grow. Gives a state at least the room of another, so that a search that
     * one worker has done allocates nothing on any. Without memory it leaves the state usable. */
    void (*match_state)(void *state, const void *model);
    /* Returns PB_ERR_MEMORY if the state can't grow, and leaves it usable. */
    pb_status (*search)(const void *shared, void *state, const pb_search_request *request,
                        pb_search_result *result);
    size_t (*shared_bytes)(const void *shared);
    size_t (*state_bytes)(const void *state);
} pb_method;

/* The outcome that a query has without any search; PB_FOUND if it takes one. */
static inline pb_outcome pb_plain_outcome(const pb_map *map, pb_query query) {
    if (query.from >= map->layout.sites || query.to >= map->layout.sites)
        return PB_OUT_OF_BOUNDS;
    if (!pb_site_is_open(map, query.from))
        return PB_START_BLOCKED;
    return pb_site_is_open(map, query.to) ? PB_FOUND : PB_GOAL_BLOCKED;
}

extern const pb_method pb_method_bfs, pb_method_dijkstra, pb_method_astar, pb_method_jps,
    pb_method_jps_plus, pb_method_bhpa;

#endif
