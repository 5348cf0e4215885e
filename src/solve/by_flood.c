/* Answers the queries of each common goal from one flood to it. */
#include <string.h>

#include "base/clock.h"
#include "flood/flow/flow.h"
#include "solve/state.h"

enum { SHORT_PATH = 4096, WALKS_AT_ONCE = 64, COSTS_AT_ONCE = 4096 };

typedef struct flooding {
    const pb_batch *batch;
    atomic_uint next_goal;
} flooding;

/* The queries that one flood answers. */
typedef struct flood_queries {
    const pb_batch *batch;
    const pb_shared_flood *shared;
    pb_site goal;
    const uint32_t *queries;
    double seconds_each; /* of the flood */
} flood_queries;

/* A path too long for the stack is walked again, into the store. NULL if that is full. */
static pb_site *store_path(const flood_queries *job, pb_site from, uint32_t *length) {
    const pb_shared_flood *shared = job->shared;
    pb_site sites[SHORT_PATH];
    *length = (uint32_t)pb_flow_walk(shared->flood, shared->next, from, sites, SHORT_PATH);
    pb_site *path = pb_path_store_claim(&job->batch->solver->runner.store, *length);
    if (path && *length <= SHORT_PATH)
        memcpy(path, sites, *length * sizeof *path);
    else if (path)
        pb_flow_walk(shared->flood, shared->next, from, path, *length);
    return path;
}

static pb_status read_answers(pb_worker *worker, size_t begin, size_t end, void *context) {
    const flood_queries *job = context;
    pb_solver *solver = job->batch->solver;
    for (size_t i = begin; i < end; i++) {
        double start = solver->options.effort ? pb_now() : 0;
        size_t index = job->queries[i];
        pb_site from =
            pb_flood_best_state(job->shared->flood, pb_batch_query(job->batch, index).from);
        pb_answer answer = {.cost = pb_flood_cost(job->shared->flood, from)};
        answer.outcome = isfinite(answer.cost) ? PB_FOUND : PB_NO_PATH;
        pb_site *path = NULL;
        if (answer.outcome == PB_FOUND && pb_solver_builds_paths(solver)) {
            path = store_path(job, from, &answer.length);
            if (!path)
                return PB_ERR_MEMORY;
        }
        pb_batch_record(job->batch, index, (pb_target){PB_FOUND, 0, job->goal}, answer, path);
        if (solver->options.effort)
            solver->runner.records[index].seconds = job->seconds_each + pb_now() - start;
    }
    return pb_advance(worker, end - begin);
}

static pb_status answer_goal(pb_worker *worker, const pb_batch *batch,
                             const pb_shared_flood *shared, uint32_t goal) {
    const pb_sharing *sharing = &batch->solver->sharing;
    const pb_goal_run *run = &sharing->runs[goal];
    pb_seed seed = {.site = sharing->goals[goal].site};
    double start = pb_now();
    pb_status status = pb_flood_start(shared->flood, &seed, 1, INFINITY, NULL);
    if (status == PB_OK)
        status = pb_flood_finish(worker, shared->flood);
    if (status != PB_OK)
        return status;
    if (shared->queue)
        pb_flow_fill_alone(shared->flood, shared->next, shared->queue);
    else if (shared->next)
        memset(shared->next, 0xff, batch->solver->layout.sites * sizeof *shared->next);
    flood_queries job = {batch, shared, seed.site, sharing->order + run->first,
                         (pb_now() - start) / run->count};
    size_t grain = pb_solver_builds_paths(batch->solver) ? WALKS_AT_ONCE : COSTS_AT_ONCE;
    return pb_for(worker, run->count, grain, read_answers, &job);
}

/* A flood belongs to a task rather than a worker, who may take up another while it waits. */
static pb_status work_flood(pb_worker *worker, size_t slot, size_t end, void *context) {
    (void)end;
    flooding *job = context;
    const pb_sharing *sharing = &job->batch->solver->sharing;
    pb_status status = PB_OK;
    while (status == PB_OK) {
        uint32_t goal = atomic_fetch_add(&job->next_goal, 1);
        if (goal >= sharing->goal_count)
            break;
        if (sharing->runs[goal].count)
            status = answer_goal(worker, job->batch, &sharing->pool[slot], goal);
    }
    return status;
}

pb_status pb_answer_by_floods(pb_worker *worker, void *context) {
    flooding job = {.batch = context};
    return pb_for(worker, job.batch->solver->sharing.flood_count, 1, work_flood, &job);
}
