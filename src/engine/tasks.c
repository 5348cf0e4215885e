/* What a task can do with its worker: fork, loop in parallel and take scratch. */
#include "base/clock.h"
#include "engine/idle.h"
#include "engine/nesting.h"
#include "engine/state.h"

unsigned pb_worker_index(const pb_worker *worker) {
    return worker->run->max_offers ? worker->index : 0;
}

bool pb_has_idle_workers(const pb_worker *worker, size_t part, size_t whole) {
    uint64_t workers = worker->run->max_offers ? atomic_load(&worker->engine->active) : 1;
    return part * workers >= 2 * (uint64_t)whole;
}

pb_isa pb_worker_isa(const pb_worker *worker) {
    return pb_engine_isa(worker->engine);
}

void *pb_scratch(pb_worker *worker, size_t count, size_t item_size) {
    return pb_arena_take(&worker->arena, count, item_size);
}

size_t pb_scratch_mark(const pb_worker *worker) {
    return worker->arena.position;
}

void pb_scratch_rewind(pb_worker *worker, size_t mark) {
    pb_arena_rewind(&worker->arena, mark);
}

static void end_task(pb_worker *worker, size_t mark, pb_status status) {
    if (status != PB_OK)
        pb_worker_fail(worker, status, NULL);
    pb_scratch_rewind(worker, mark);
}

static void run_task(pb_worker *worker, pb_task_fn task, void *context) {
    if (pb_run_status(worker) != PB_OK)
        return;
    size_t mark = pb_scratch_mark(worker);
    end_task(worker, mark, task(worker, context));
}

static void start_timing(pb_worker *worker) {
    worker->busy_since = pb_now();
}

static void stop_timing(pb_worker *worker) {
    worker->busy_seconds += pb_now() - worker->busy_since;
}

void pb_run_job(pb_worker *worker, const pb_job *job, unsigned depth) {
    unsigned outer_depth = worker->depth;
    pb_run *outer_run = worker->run;
    worker->depth = depth;
    worker->run = job->run;
    pb_team_locate(worker);
    start_timing(worker);
    run_task(worker, job->task, job->context);
    stop_timing(worker);
    worker->depth = outer_depth;
    worker->run = outer_run;
}

void pb_allow_nested_runs(pb_worker *worker) {
    worker->run->allows_nesting = true;
}

/* It starts deeper than any task of the outer run, so that a worker which waits in one job never
 * begins another. */
pb_status pb_run_nested(pb_worker *worker, unsigned max_workers, pb_task_fn task, void *context,
                        pb_error *error) {
    enum { NESTED_DEPTH = 64 };
    bool limited = max_workers && max_workers < atomic_load(&worker->engine->active);
    pb_run run = {.max_offers = limited ? 0 : worker->run->max_offers, .outer = worker->run};
    worker->run = &run;
    worker->depth += NESTED_DEPTH;
    run_task(worker, task, context);
    pb_status status = pb_run_status(worker);
    worker->depth -= NESTED_DEPTH;
    worker->run = run.outer;
    if (status != PB_OK && error)
        *error = run.error;
    return status;
}

static bool offer_job(pb_worker *worker, pb_job *job) {
    pb_engine *engine = worker->engine;
    if (worker->run->max_offers == 0 || !pb_deque_push(&worker->deque, job, worker->depth + 1))
        return false;
    if (worker->index == 0 && engine->team.state == PB_TEAM_NONE)
        pb_team_start(engine);
    pb_announce(worker);
    return true;
}

pb_status pb_fork(pb_worker *worker, pb_task_fn first, void *first_context, pb_task_fn second,
                  void *second_context) {
    if (!first || !second)
        return pb_worker_fail(worker, PB_ERR_ARGUMENT, "pb_fork needs two tasks");
    pb_job job = {second, second_context, worker->run, false};
    bool offered = offer_job(worker, &job);
    worker->depth++;
    run_task(worker, first, first_context);
    bool stolen = offered && !pb_deque_pop(&worker->deque);
    if (!stolen)
        run_task(worker, second, second_context);
    worker->depth--;
    if (stolen) {
        stop_timing(worker);
        pb_help_until(worker, &job.done);
        start_timing(worker);
    }
    return pb_run_status(worker);
}

typedef struct range {
    size_t begin, end, grain;
    pb_range_fn body;
    void *context;
} range;

static pb_status run_range(pb_worker *worker, void *context);

static pb_status split_range(pb_worker *worker, const range *whole) {
    size_t grains = (whole->end - whole->begin - 1) / whole->grain + 1;
    range low = *whole, high = *whole;
    low.end = high.begin = whole->begin + grains / 2 * whole->grain;
    return pb_fork(worker, run_range, &low, run_range, &high);
}

/* Lazy splitting: works through the range, and halves what is left whenever thieves have run the
 * deque low. Low rather than empty, since a long grain would keep all the rest from them. */
static pb_status run_range(pb_worker *worker, void *context) {
    range *rest = context;
    size_t mark = pb_scratch_mark(worker);
    while (rest->begin < rest->end && pb_run_status(worker) == PB_OK) {
        bool last = rest->end - rest->begin <= rest->grain;
        if (!last && pb_deque_size(&worker->deque) < worker->run->max_offers)
            return split_range(worker, rest);
        size_t end = last ? rest->end : rest->begin + rest->grain;
        end_task(worker, mark, rest->body(worker, rest->begin, end, rest->context));
        rest->begin = end;
    }
    return pb_run_status(worker);
}

pb_status pb_for(pb_worker *worker, size_t count, size_t grain, pb_range_fn body, void *context) {
    if (!body)
        return pb_worker_fail(worker, PB_ERR_ARGUMENT, "pb_for needs a body");
    range whole = {0, count, grain ? grain : 1, body, context};
    return run_range(worker, &whole);
}
