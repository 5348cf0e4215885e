/* A* over states of your own, such as a game's build orders or a puzzle's positions.
 *
 * A state is `state_size` bytes, and two states are the same if their bytes are: leave no padding
 * uninitialised. The states that callbacks receive are aligned as in an array from malloc, and last
 * for that call. Callbacks run on several threads at once, though on one at a time for each query.
 * If they depend only on their arguments, results are the same at any thread count.
 *
 * A solver belongs to one thread at a time, and runs its work on its engine. */
#ifndef PATHBAKE_STATES_H
#define PATHBAKE_STATES_H

#include <pathbake/engine.h>
#include <pathbake/query.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_MAX_STATE_SIZE ((size_t)1 << 24)

typedef struct pb_successors pb_successors; /* valid inside the callback that received it */

/* Offers a move to `state`, which is copied. `action` is your own name for the move. An infinite
 * cost is no move; a negative one or NaN fails the batch. */
PB_API void pb_add_successor(pb_successors *successors, const void *state, double cost,
                             uint32_t action);

/* Calls pb_add_successor for each move out of `state`. Any status but PB_OK fails the batch. */
typedef pb_status (*pb_successors_fn)(const void *state, pb_successors *successors, void *context);

/* At most the least cost from `state` to a goal; it need not be consistent. Infinity says that no
 * goal can be reached. A negative value or NaN fails the batch. */
typedef double (*pb_estimate_fn)(const void *state, void *context);

typedef bool (*pb_is_goal_fn)(const void *state, void *context);

typedef struct pb_state_options {
    size_t size;
    /* These three have no default. */
    size_t state_size; /* from 1 to PB_MAX_STATE_SIZE */
    pb_successors_fn successors;
    pb_is_goal_fn is_goal;
    pb_estimate_fn heuristic; /* NULL gives Dijkstra's algorithm */
    /* Finite and at least 1, the default. A path costs at most this many times the optimum. */
    double heuristic_weight;
    /* A query that needs more expansions ends as PB_OVER_BUDGET. 0, the default, is no limit. */
    uint64_t max_expansions;
} pb_state_options;

PB_API void pb_state_options_default(pb_state_options *options, size_t size);

typedef struct pb_state_solver pb_state_solver;

/* The engine must outlive the solver. Returns PB_ERR_ARGUMENT or PB_ERR_MEMORY, with *solver
 * NULL. */
PB_API pb_status pb_state_solver_create(pb_engine *engine, const pb_state_options *options,
                                        pb_state_solver **solver, pb_error *error);

PB_API void pb_state_solver_destroy(pb_state_solver *solver); /* takes NULL too */

typedef struct pb_state_query {
    const void *start;
    void *context; /* for the callbacks: the rules, this query's goal, and so on */
} pb_state_query;

/* Sets answers[i] for queries[i], to PB_FOUND, PB_NO_PATH or PB_OVER_BUDGET. A length counts
 * states.
 *
 * The searches together stay within the engine's max_memory; the paths that they find are extra.
 * One that outgrows its worker's share starts again afterwards, alone. Unless that happens, a batch
 * that has been solved before allocates nothing.
 *
 * Returns PB_ERR_CANCELLED, or the failure of the first query that has one, naming it:
 * PB_ERR_ARGUMENT for a NULL start or a bad cost or estimate; PB_ERR_MEMORY; PB_ERR_LIMIT past 2^30
 * states or the range of a double; or what `successors` returned. The answers then mean nothing,
 * but the solver stays usable. */
PB_API pb_status pb_solve_states(pb_state_solver *solver, const pb_state_query *queries,
                                 size_t count, pb_answer *answers, pb_error *error);

/* The arrays last until the solver's next batch, and are NULL without a path. */
typedef struct pb_state_path {
    size_t size;
    uint32_t length;         /* as in the answer */
    const void *states;      /* `length` of them, from the start to the goal */
    const uint32_t *actions; /* actions[i] leads from state i to state i + 1... */
    const double *costs;     /* ...at costs[i] */
    uint64_t expansions;     /* a state counts each time that it is expanded */
} pb_state_path;

/* The path of the last batch's query `index`. Returns false if there was no such query, or the
 * batch failed. */
PB_API bool pb_state_solver_path(const pb_state_solver *solver, size_t index, pb_state_path *path);

#ifdef __cplusplus
}
#endif
#endif
