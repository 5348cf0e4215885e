/* Runs the jobs that a sweep's leader hands out, and sends their records back. */
#include <pathbake/sweep.h>

#include "engine/leader.h"
#include "sweep/cluster.h"
#include "sweep/piece.h"

typedef struct sweeper {
    pb_engine *engine;
    pb_sweep *sweep;
    pb_sweep_options options;
} sweeper;

static pb_status run_piece(pb_job_member *member, uint32_t index, void *context, pb_error *error) {
    const sweeper *self = context;
    const pb_sweep_job *job = (const pb_sweep_job *)self->sweep->jobs.items + index;
    pb_list piece = {0};
    uint64_t key;
    pb_status status = pb_sweep_job_key(self->engine, &self->options, job, &key, error);
    if (status == PB_OK)
        status = pb_sweep_run_job(self->engine, &self->options, &self->sweep->lineup, job,
                                  pb_sweep_piece_add, &piece, error);
    if (status == PB_OK) {
        pb_entry_seal(piece.items, index, key);
        status = pb_job_member_deliver(member, piece.items, piece.count, error);
    }
    free(piece.items);
    return status;
}

pb_status pb_sweep_for_leader(pb_engine *engine, const char *const *paths, size_t path_count,
                              const pb_sweep_options *options, const pb_leader_link *link,
                              pb_error *error) {
    sweeper self = {.engine = engine};
    pb_status status =
        pb_sweep_start(engine, paths, path_count, options, &self.options, &self.sweep, error);
    if (status == PB_OK)
        status = pb_work_for_leader(link, (uint32_t)self.sweep->jobs.count,
                                    pb_engine_threads(engine), run_piece, &self, error);
    pb_sweep_destroy(self.sweep);
    return status;
}
