/* Runs floods: to their end on an engine, or by a budget. */
#include "flood/wavefront.h"
#include "kernels/isa.h"

enum { WORK_BETWEEN_CHECKS = 1 << 18 };

bool pb_flood_advance(const pb_engine *engine, pb_flood *flood, uint64_t budget) {
    return pb_flood_advance_with(engine ? pb_engine_isa(engine) : pb_fastest_isa(), flood, budget);
}

pb_status pb_flood_finish(pb_worker *worker, pb_flood *flood) {
    pb_status status = PB_OK;
    while (status == PB_OK &&
           !pb_flood_advance_with(pb_worker_isa(worker), flood, WORK_BETWEEN_CHECKS))
        status = pb_advance(worker, 0);
    return status;
}

pb_status pb_flood_finish_forking(pb_worker *worker, pb_flood *flood) {
    return pb_wavefront_pays(flood) ? pb_wavefront_run(worker, flood)
                                    : pb_flood_finish(worker, flood);
}

static pb_status run_alone(pb_worker *worker, void *flood) {
    return pb_flood_finish(worker, flood);
}

static pb_status run_wavefront(pb_worker *worker, void *flood) {
    return pb_wavefront_run(worker, flood);
}

pb_status pb_flood_run(pb_engine *engine, pb_flood *flood, pb_error *error) {
    if (pb_engine_threads(engine) > 1 && pb_wavefront_pays(flood))
        return pb_engine_run(engine, 0, run_wavefront, flood, error);
    return pb_engine_run(engine, 1, run_alone, flood, error);
}

typedef struct flood_list {
    pb_flood *const *floods;
    size_t count;
} flood_list;

static pb_status run_listed(pb_worker *worker, size_t begin, size_t end, void *context) {
    const flood_list *list = context;
    pb_status status = PB_OK;
    for (size_t i = begin; i < end && status == PB_OK; i++)
        status = pb_flood_finish(worker, list->floods[i]);
    return status == PB_OK ? pb_advance(worker, end - begin) : status;
}

static pb_status run_list(pb_worker *worker, void *context) {
    const flood_list *list = context;
    pb_begin_stage(worker, "flooding", list->count);
    return pb_for(worker, list->count, 1, run_listed, context);
}

pb_status pb_flood_run_many(pb_engine *engine, pb_flood *const *floods, size_t count,
                            pb_error *error) {
    if (count == 1)
        return pb_flood_run(engine, floods[0], error);
    return pb_engine_run(engine, 0, run_list, &(flood_list){floods, count}, error);
}
