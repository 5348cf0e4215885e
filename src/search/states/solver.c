/* Runs batches of searches over the user's states on the engine, within its memory limit. */
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"
#include "search/states/search.h"

enum { CACHE_LINE = 64 };

typedef struct workspace {
    pb_state_store store;
    void *copy;          /* of the state being expanded */
    size_t failed_query; /* the first that failed here in this batch, or SIZE_MAX */
    pb_error error;      /* which also keeps other workers' stores off this one's cache lines */
} workspace;

typedef struct result {
    pb_state_trail trail;
    bool is_done;
} result;

struct pb_state_solver {
    pb_engine *engine;
    pb_state_options options;
    unsigned threads;
    workspace *workspaces; /* by worker */
    result *results;
    size_t result_count, result_capacity;
};

typedef struct batch {
    pb_state_solver *solver;
    const pb_state_query *queries;
    pb_answer *answers;
    size_t count;
    unsigned workers;
    atomic_size_t first_failed; /* later queries are skipped; SIZE_MAX if none */
    atomic_bool needs_more_room;
} batch;

static const pb_state_options defaults = {.size = sizeof defaults, .heuristic_weight = 1};

void pb_state_options_default(pb_state_options *options, size_t size) {
    pb_fill_defaults(options, size, &defaults);
}

static pb_status check_options(const pb_state_options *options, pb_error *error) {
    if (options->state_size == 0 || options->state_size > PB_MAX_STATE_SIZE)
        return pb_fail(error, PB_ERR_ARGUMENT, "state_size must be from 1 to %zu, not %zu",
                       PB_MAX_STATE_SIZE, options->state_size);
    if (!options->successors || !options->is_goal)
        return pb_fail(error, PB_ERR_ARGUMENT, "the %s callback is NULL",
                       options->successors ? "is_goal" : "successors");
    if (!isfinite(options->heuristic_weight) || options->heuristic_weight < 1)
        return pb_fail(error, PB_ERR_ARGUMENT, "heuristic_weight must be finite and at least 1");
    return PB_OK;
}

static size_t copy_bytes(const pb_state_solver *solver) {
    return solver->options.state_size + CACHE_LINE; /* apart from the next worker's */
}

static bool make_workspaces(pb_state_solver *solver) {
    solver->workspaces = calloc(pb_engine_threads(solver->engine), sizeof *solver->workspaces);
    if (!solver->workspaces)
        return false;
    solver->threads = pb_engine_threads(solver->engine);
    for (unsigned i = 0; i < solver->threads; i++) {
        solver->workspaces[i].store.state_size = solver->options.state_size;
        solver->workspaces[i].copy = malloc(copy_bytes(solver));
        if (!solver->workspaces[i].copy)
            return false;
    }
    return true;
}

pb_status pb_state_solver_create(pb_engine *engine, const pb_state_options *options,
                                 pb_state_solver **solver, pb_error *error) {
    if (!solver)
        return pb_fail(error, PB_ERR_ARGUMENT, "the pointer for the new solver is NULL");
    *solver = NULL;
    if (!engine)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine is NULL");
    if (!options || options->size < sizeof options->size)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the options have no size; fill them with pb_state_options_default first");
    pb_state_options whole = defaults;
    pb_copy_sized(&whole, options);
    pb_status status = check_options(&whole, error);
    if (status != PB_OK)
        return status;
    pb_state_solver *made = malloc(sizeof *made);
    if (made)
        *made = (pb_state_solver){.engine = engine, .options = whole};
    if (!made || !make_workspaces(made)) {
        pb_state_solver_destroy(made);
        return pb_fail_memory(error);
    }
    *solver = made;
    return PB_OK;
}

void pb_state_solver_destroy(pb_state_solver *solver) {
    if (!solver)
        return;
    for (unsigned i = 0; i < solver->threads; i++) {
        pb_state_store_free(&solver->workspaces[i].store);
        free(solver->workspaces[i].copy);
    }
    for (size_t i = 0; i < solver->result_capacity; i++)
        free(solver->results[i].trail.buffer);
    free(solver->results);
    free(solver->workspaces);
    free(solver);
}

size_t pb_state_solver_bytes(const pb_state_solver *solver) {
    size_t bytes = sizeof *solver;
    for (unsigned i = 0; i < solver->threads; i++)
        bytes += sizeof(workspace) + copy_bytes(solver) +
                 pb_state_store_bytes(&solver->workspaces[i].store);
    for (size_t i = 0; i < solver->result_capacity; i++)
        bytes += sizeof(result) + solver->results[i].trail.bytes;
    return bytes;
}

static void note_failure(batch *job, workspace *space, size_t query, const pb_error *error) {
    if (query < space->failed_query) {
        space->failed_query = query;
        space->error = *error;
    }
    size_t first = atomic_load(&job->first_failed);
    while (query < first && !atomic_compare_exchange_weak(&job->first_failed, &first, query))
        continue;
}

/* A query's failure does not fail the run, so that the same one is reported every time. */
static pb_status solve_one(pb_worker *worker, size_t query, size_t end, void *context) {
    (void)end;
    batch *job = context;
    pb_state_solver *solver = job->solver;
    workspace *space = &solver->workspaces[pb_worker_index(worker)];
    result *found = &solver->results[query];
    if (found->is_done || query >= atomic_load(&job->first_failed))
        return PB_OK;
    pb_error error;
    error.status = PB_OK; /* it stays so if the run itself was stopped */
    pb_status status =
        pb_search_states(worker, &solver->options, &space->store, space->copy, job->queries[query],
                         &job->answers[query], &found->trail, &error);
    found->is_done = status == PB_OK;
    if (status == PB_ERR_MEMORY && job->workers > 1)
        atomic_store(&job->needs_more_room, true);
    else if (error.status != PB_OK)
        note_failure(job, space, query, &error);
    return pb_advance(worker, found->is_done);
}

static pb_status solve_all(pb_worker *worker, void *context) {
    batch *job = context;
    size_t left = 0;
    for (size_t query = 0; query < job->count; query++)
        left += !job->solver->results[query].is_done;
    pb_begin_stage(worker, "searching", left);
    return pb_for(worker, job->count, 1, solve_one, job);
}

/* Shares the memory limit equally among the workers. */
static pb_status run_on(batch *job, unsigned workers, pb_error *error) {
    pb_state_solver *solver = job->solver;
    size_t limit = pb_engine_max_memory(solver->engine);
    for (unsigned i = 0; i < solver->threads; i++) {
        pb_state_store *store = &solver->workspaces[i].store;
        size_t share = !limit ? SIZE_MAX / 2 : i < workers ? limit / workers : 0;
        if (share < store->max_bytes)
            pb_state_store_free(store);
        store->max_bytes = share;
    }
    job->workers = workers;
    return pb_engine_run(solver->engine, workers, solve_all, job, error);
}

/* Next time any worker may get the largest search. The room costs nothing until it is touched. */
static void level_stores(pb_state_solver *solver, unsigned workers) {
    size_t most = 0;
    for (unsigned i = 0; i < workers; i++)
        if (solver->workspaces[i].store.heap.capacity > most)
            most = solver->workspaces[i].store.heap.capacity;
    for (unsigned i = 0; i < workers; i++) {
        pb_state_store_clear(&solver->workspaces[i].store);
        if (pb_state_store_reserve(&solver->workspaces[i].store, most) != PB_OK)
            return; /* it grows when it has to */
    }
}

static bool begin_batch(pb_state_solver *solver, size_t count) {
    size_t known = solver->result_capacity;
    if (!PB_RESERVE_EXACT(solver->results, solver->result_capacity, count))
        return false;
    while (known < count)
        solver->results[known++] = (result){0};
    for (size_t query = 0; query < count; query++)
        solver->results[query].is_done = false;
    for (unsigned i = 0; i < solver->threads; i++)
        solver->workspaces[i].failed_query = SIZE_MAX;
    return true;
}

static pb_status first_failure(const batch *job, pb_error *error) {
    size_t query = atomic_load(&job->first_failed);
    for (unsigned i = 0; i < job->solver->threads && query != SIZE_MAX; i++) {
        const workspace *space = &job->solver->workspaces[i];
        if (space->failed_query == query)
            return pb_fail(error, space->error.status, "query %zu: %s", query,
                           space->error.message);
    }
    return PB_OK;
}

pb_status pb_solve_states(pb_state_solver *solver, const pb_state_query *queries, size_t count,
                          pb_answer *answers, pb_error *error) {
    solver->result_count = 0;
    if (count == 0)
        return PB_OK;
    if (!queries || !answers)
        return pb_fail(error, PB_ERR_ARGUMENT, "the %s are NULL", queries ? "answers" : "queries");
    if (!begin_batch(solver, count))
        return pb_fail_memory(error);
    batch job = {solver, queries, answers, count, .first_failed = SIZE_MAX};
    pb_status status =
        run_on(&job, count < solver->threads ? (unsigned)count : solver->threads, error);
    if (status == PB_OK && atomic_load(&job.needs_more_room))
        status = run_on(&job, 1, error);
    if (status == PB_OK)
        status = first_failure(&job, error);
    if (status != PB_OK)
        return status;
    level_stores(solver, job.workers);
    solver->result_count = count;
    return PB_OK;
}

bool pb_state_solver_path(const pb_state_solver *solver, size_t index, pb_state_path *path) {
    if (index >= solver->result_count)
        return false;
    pb_copy_sized(path, &solver->results[index].trail.path);
    return true;
}
