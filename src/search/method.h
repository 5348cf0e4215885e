/* What each point-to-point method offers to the solver that runs it.
 *
 * A method prepares once for a map, and all workers share that read-only. Each worker has a state
 * of its own, which lasts between batches so that a warm search allocates nothing. A search's
 * result, its path and expansions included, depends only on the map and the request. */
#ifndef PB_SEARCH_METHOD_H
#define PB_SEARCH_METHOD_H

#include <pathbake/engine.h>
#include <stdlib.h>

#include "search/request.h"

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

extern const pb_method pb_method_bfs, pb_method_dijkstra, pb_method_astar, pb_method_jps,
    pb_method_jps_plus, pb_method_bhpa;

#endif
