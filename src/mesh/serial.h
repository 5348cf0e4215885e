/* Runs a task that needs one thread. Readers have no engine, so a task here may have no worker. */
#ifndef PB_MESH_SERIAL_H
#define PB_MESH_SERIAL_H

#include <pathbake/engine.h>

#include "base/error.h"

/* Without an engine, the task is told nothing of cancelling, and may fail only for memory unless it
 * sets the error itself. */
static inline pb_status pb_run_serial(pb_engine *engine, pb_task_fn task, void *context,
                                      pb_error *error) {
    if (engine)
        return pb_engine_run(engine, 1, task, context, error);
    pb_status status = task(NULL, context);
    return status == PB_ERR_MEMORY ? (pb_status)pb_fail_memory(error) : status;
}

static inline void pb_serial_stage(pb_worker *worker, const char *stage, uint64_t total) {
    if (worker)
        pb_begin_stage(worker, stage, total);
}

static inline pb_status pb_serial_advance(pb_worker *worker, uint64_t units) {
    return worker ? pb_advance(worker, units) : PB_OK;
}

#endif
