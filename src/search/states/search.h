/* One A* search over the user's states. */
#ifndef PB_SEARCH_STATES_SEARCH_H
#define PB_SEARCH_STATES_SEARCH_H

#include <pathbake/states.h>

#include "search/states/store.h"

/* A query's path, in a buffer that its next search reuses. All zeroes is empty. */
typedef struct pb_state_trail {
    pb_state_path path;
    void *buffer; /* the owner frees it */
    size_t bytes;
} pb_state_trail;

/* `copy` is room for one state. Fails as pb_solve_states does, with a message that does not name
 * the query. */
pb_status pb_search_states(pb_worker *worker, const pb_state_options *options,
                           pb_state_store *store, void *copy, pb_state_query query,
                           pb_answer *answer, pb_state_trail *trail, pb_error *error);

/* The memory that it holds now, some of which it may never have touched. */
size_t pb_state_solver_bytes(const pb_state_solver *solver);

#endif
