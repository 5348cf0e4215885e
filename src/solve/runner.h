/* Runs a batch of queries on the engine within its memory limit, and keeps what they found until
 * the next batch. A solver and a router each have one. */
#ifndef PB_SOLVE_RUNNER_H
#define PB_SOLVE_RUNNER_H

#include <pathbake/engine.h>

#include "solve/path_store.h"

/* What is kept of a query, beside its answer. */
typedef struct pb_query_record {
    const void *path; /* a solver's sites or a router's points; NULL if none is kept */
    double unsmoothed_cost, seconds, trail_seconds;
    uint64_t expansions, held;
    uint32_t goal;
    pb_site end;
} pb_query_record;

typedef struct pb_runner {
    pb_engine *engine;
    pb_query_record *records;
    size_t record_count, record_capacity;
    pb_path_store store;
    unsigned workers;
    double seconds;
} pb_runner;

/* Where a batch stands in a file of queries. All zero for a batch on its own. */
typedef struct pb_batch_part {
    uint64_t max_path_words;                /* 0 for no limit but the engine's */
    uint64_t queries_before, queries_after; /* for the progress */
} pb_batch_part;

void pb_runner_init(pb_runner *runner, pb_engine *engine);
void pb_runner_free(pb_runner *runner);

/* Drops the last batch, and makes room for this many records. */
pb_status pb_runner_begin(pb_runner *runner, size_t records, pb_error *error);

/* Sets runner->workers to as many as `queries` can use and the memory limit allows, if they share
 * `shared_bytes` and take `worker_bytes` each. */
pb_status pb_runner_plan_workers(pb_runner *runner, size_t queries, size_t shared_bytes,
                                 size_t worker_bytes, pb_error *error);

/* Times `task`, which answers `count` queries. Their paths may take what `held_bytes` leaves. */
pb_status pb_runner_run(pb_runner *runner, size_t count, pb_batch_part part, size_t held_bytes,
                        pb_task_fn task, void *context, pb_error *error);

static inline size_t pb_runner_record_bytes(const pb_runner *runner) {
    return runner->record_capacity * sizeof *runner->records;
}

static inline const void *pb_runner_path(const pb_runner *runner, size_t index) {
    return index < runner->record_count ? runner->records[index].path : NULL;
}

#endif
