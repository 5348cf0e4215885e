/* Runs the jobs that a sweep's leader hands out, and sends their records back. */
#include <pathbake/sweep_crew.h>

#include "base/sized.h"
#include "sweep/piece.h"

static pb_status run_piece(pb_engine *engine, const pb_sweep *sweep,
                           const pb_sweep_options *options, uint32_t index,
                           const pb_leader_link *link, pb_error *error) {
    if (index >= sweep->jobs.count)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the leader found more maps or scenarios than this member");
    const pb_sweep_job *job = (const pb_sweep_job *)sweep->jobs.items + index;
    pb_list piece = {0};
    uint64_t key;
    pb_status status = pb_sweep_job_key(engine, options, job, &key, error);
    if (status == PB_OK)
        status = pb_sweep_run_job(engine, options, job, pb_sweep_piece_add, &piece, error);
    if (status == PB_OK) {
        pb_sweep_piece_seal(&piece, index, key);
        status = link->deliver(piece.items, piece.count, link->context, error);
    }
    free(piece.items);
    return status;
}

pb_status pb_sweep_for_leader(pb_engine *engine, const char *const *paths, size_t path_count,
                              const pb_sweep_options *options, const pb_leader_link *link,
                              pb_error *error) {
    pb_leader_link way = {.size = sizeof way};
    pb_copy_sized(&way, link);
    if (!way.ask || !way.deliver)
        return pb_fail(error, PB_ERR_ARGUMENT, "a member needs a link that can ask and deliver");
    pb_error spare; /* a link is always given one */
    error = error ? error : &spare;
    pb_sweep_options chosen;
    pb_sweep *sweep;
    pb_status status = pb_sweep_start(engine, paths, path_count, options, &chosen, &sweep, error);
    for (pb_piece_range range = {.count = 1}; status == PB_OK && range.count;) {
        status = way.ask(pb_engine_threads(engine), &range, way.context, error);
        for (uint32_t i = 0; status == PB_OK && i < range.count; i++)
            status = run_piece(engine, sweep, &chosen, range.first + i, &way, error);
    }
    pb_sweep_destroy(sweep);
    return status;
}
