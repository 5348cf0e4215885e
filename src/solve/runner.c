/* Runs a batch of queries on the engine, within its memory limit. */
#include "solve/runner.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"

void pb_runner_init(pb_runner *runner, pb_engine *engine) {
    *runner = (pb_runner){.engine = engine};
    pb_path_store_init(&runner->store);
}

void pb_runner_free(pb_runner *runner) {
    pb_path_store_free(&runner->store);
    free(runner->records);
}

pb_status pb_runner_begin(pb_runner *runner, size_t records, pb_error *error) {
    runner->record_count = 0;
    runner->seconds = 0;
    pb_path_store_reset(&runner->store, 0);
    if (records <= runner->record_capacity)
        return PB_OK;
    free(runner->records);
    runner->records = calloc(records, sizeof *runner->records);
    runner->record_capacity = runner->records ? records : 0;
    return runner->records ? PB_OK : pb_fail_memory(error);
}

/* Workers beyond the first may take half of what is spare. The rest is for paths and open lists. */
pb_status pb_runner_plan_workers(pb_runner *runner, size_t queries, size_t shared_bytes,
                                 size_t worker_bytes, pb_error *error) {
    size_t limit = pb_engine_max_memory(runner->engine), least = shared_bytes + worker_bytes;
    if (limit && least > limit)
        return pb_fail(error, PB_ERR_MEMORY, "solving needs %zu bytes, but the memory limit is %zu",
                       least, limit);
    size_t most = limit && worker_bytes ? (limit - least) / 2 / worker_bytes + 1 : queries;
    most = most < queries ? most : queries;
    unsigned threads = pb_engine_threads(runner->engine);
    runner->workers = most < threads ? (unsigned)most : threads;
    return PB_OK;
}

static uint64_t room_for_paths(const pb_runner *runner, pb_batch_part part, size_t held_bytes) {
    uint64_t words = part.max_path_words ? part.max_path_words : UINT64_MAX;
    size_t limit = pb_engine_max_memory(runner->engine);
    if (!limit)
        return words;
    uint64_t spare = held_bytes < limit ? (limit - held_bytes) / sizeof(uint32_t) : 0;
    return spare < words ? spare : words;
}

typedef struct stage {
    size_t count;
    pb_batch_part part;
    pb_task_fn task;
    void *context;
} stage;

static pb_status run_stage(pb_worker *worker, void *context) {
    const stage *job = context;
    pb_begin_stage(worker, "solving",
                   job->part.queries_before + job->count + job->part.queries_after);
    pb_status status = pb_advance(worker, job->part.queries_before);
    return status == PB_OK ? job->task(worker, job->context) : status;
}

pb_status pb_runner_run(pb_runner *runner, size_t count, pb_batch_part part, size_t held_bytes,
                        pb_task_fn task, void *context, pb_error *error) {
    double start = pb_now();
    pb_path_store_reset(&runner->store, room_for_paths(runner, part, held_bytes));
    pb_status status = pb_engine_run(runner->engine, runner->workers, run_stage,
                                     &(stage){count, part, task, context}, error);
    pb_path_store_settle(&runner->store);
    runner->seconds = pb_now() - start;
    if (status == PB_ERR_MEMORY && pb_path_store_is_full(&runner->store))
        return pb_fail(error, PB_ERR_MEMORY, "the batch's paths don't fit in the memory limit");
    runner->record_count = status == PB_OK ? count : 0;
    return status;
}
