/* A run's progress, and the failure or cancellation that ends it early. */
#include "base/clock.h"
#include "base/error.h"
#include "engine/state.h"

#define REPORT_SECONDS 0.05

_Static_assert(ATOMIC_BOOL_LOCK_FREE == 2, "signal handlers may cancel");

void pb_engine_cancel(pb_engine *engine) {
    atomic_store(&engine->cancelled, true);
}

void pb_engine_resume(pb_engine *engine) {
    atomic_store(&engine->cancelled, false);
}

static void fail_run(pb_run *run, pb_status status, const char *message) {
    pb_status none = PB_OK;
    if (status != PB_OK && atomic_compare_exchange_strong(&run->status, &none, status))
        pb_set_error(&run->error, status, "%s", message ? message : pb_status_name(status));
}

pb_status pb_worker_fail(pb_worker *worker, pb_status status, const char *message) {
    fail_run(worker->run, status, message);
    return status;
}

void pb_begin_stage(pb_worker *worker, const char *stage, uint64_t total) {
    if (worker->run->outer)
        return;
    pb_stage *current = &worker->engine->stage;
    pb_mutex_lock(&current->mutex);
    current->name = stage;
    current->total = total;
    atomic_store_explicit(&current->done, 0, memory_order_relaxed);
    pb_mutex_unlock(&current->mutex);
}

static pb_progress read_progress(pb_stage *stage) {
    pb_mutex_lock(&stage->mutex);
    uint64_t done = atomic_load_explicit(&stage->done, memory_order_relaxed);
    pb_progress progress = {stage->name, done < stage->total ? done : stage->total, stage->total};
    pb_mutex_unlock(&stage->mutex);
    return progress;
}

void pb_report_progress(pb_worker *worker) {
    pb_engine *engine = worker->engine;
    if (worker->index != 0 || !engine->options.progress || pb_now() < engine->stage.next_report)
        return;
    pb_progress progress = read_progress(&engine->stage);
    if (!progress.stage || pb_run_status(worker) != PB_OK)
        return;
    if (!engine->options.progress(&progress, engine->options.progress_context))
        fail_run(&engine->run, PB_ERR_CANCELLED, NULL);
    engine->stage.next_report = pb_now() + REPORT_SECONDS;
}

pb_status pb_advance(pb_worker *worker, uint64_t units) {
    pb_engine *engine = worker->engine;
    if (engine->options.progress && units && !worker->run->outer)
        atomic_fetch_add_explicit(&engine->stage.done, units, memory_order_relaxed);
    pb_report_progress(worker);
    return pb_run_status(worker);
}
