/* Gathers the pieces of a shared bake, and writes the table. */
#include <stdlib.h>

#include "bake/moves/cluster.h"
#include "bake/moves/member.h"
#include "base/clock.h"
#include "base/error.h"
#include "engine/leader.h"

struct pb_bake_leader {
    pb_job_leader jobs;
    pb_plan plan;
    pb_fragment_store store;
    pb_table_writer writer;
    double ordered_at;
};

static bool is_baked(const pb_job_leader *jobs, uint32_t piece) {
    return ((const pb_bake_leader *)jobs)->store.fragments[piece].bytes != NULL;
}

static pb_status accept_piece(pb_job_leader *jobs, const void *bytes, size_t size,
                              pb_error *error) {
    return pb_leader_accept((pb_bake_leader *)jobs, bytes, size, error);
}

static pb_status work(pb_job_leader *jobs, uint32_t member, pb_error *error) {
    return pb_leader_work((pb_bake_leader *)jobs, member, error);
}

static const pb_job_kind baking = {is_baked, accept_piece, work};

static pb_status conclude(pb_bake_leader *leader, pb_status status, pb_bake_report *report,
                          pb_error *error) {
    status =
        pb_plan_conclude(&leader->plan, &leader->store, leader->writer.file, status, report, error);
    pb_job_leader_stop(&leader->jobs);
    free(leader);
    return status;
}

pb_status pb_leader_open(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                         const char *path, uint32_t members, pb_bake_leader **leader,
                         pb_error *error) {
    if (!engine || !map || !path || !members || !leader)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a shared bake needs an engine, a map, a path and members");
    *leader = NULL;
    pb_bake_leader *made = calloc(1, sizeof *made);
    if (!made)
        return pb_fail_memory(error);
    pb_status status = pb_output_open(path, &made->writer.file, error);
    if (status == PB_OK)
        status = pb_plan_open(&made->plan, engine, map, options, error);
    if (status == PB_OK)
        status = pb_plan_order(&made->plan, error);
    if (status == PB_OK)
        status = pb_plan_open_store(&made->plan, path, &made->store, error);
    if (status == PB_OK)
        status = pb_job_leader_start(&made->jobs, &baking, made->plan.pieces.count, members, error);
    if (status != PB_OK)
        return conclude(made, status, NULL, error);
    made->ordered_at = pb_now();
    *leader = made;
    return PB_OK;
}

pb_piece_range pb_leader_assign(pb_bake_leader *leader, uint32_t member, unsigned threads) {
    return pb_job_leader_assign(&leader->jobs, member, threads);
}

pb_status pb_leader_accept(pb_bake_leader *leader, const void *bytes, size_t size,
                           pb_error *error) {
    uint8_t *fragment = malloc(size ? size : 1);
    if (!fragment)
        return pb_fail_memory(error);
    if (size)
        memcpy(fragment, bytes, size);
    return pb_store_accept(&leader->store, fragment, size, error);
}

pb_status pb_leader_work(pb_bake_leader *leader, uint32_t member, pb_error *error) {
    pb_leader_link link = pb_local_link(&(pb_local_member){&leader->jobs, member});
    return pb_work_as_member(&leader->plan, &leader->store, &link, error);
}

pb_progress pb_leader_progress(pb_bake_leader *leader) {
    const pb_pieces *pieces = &leader->plan.pieces;
    pb_progress progress = {"baking", 0, leader->plan.job.map->nodes};
    pb_mutex_lock(&leader->store.lock);
    for (uint32_t piece = 0; piece < pieces->count; piece++)
        progress.done += leader->store.fragments[piece].bytes ? pb_piece_nodes(pieces, piece) : 0;
    pb_mutex_unlock(&leader->store.lock);
    return progress;
}

pb_status pb_leader_finish(pb_bake_leader *leader, pb_bake_report *report, pb_error *error) {
    pb_plan *plan = &leader->plan;
    plan->job.report.seconds = plan->job.report.order_seconds + pb_now() - leader->ordered_at;
    pb_status status = pb_plan_bake(plan, 0, plan->pieces.count, &leader->store, error);
    plan->job.report.resumed_pieces = plan->pieces.count - leader->jobs.to_do_count;
    if (status == PB_OK)
        status = pb_plan_write(plan, &leader->store, &leader->writer, error);
    return conclude(leader, status, report, error);
}

void pb_leader_abandon(pb_bake_leader *leader) {
    if (leader)
        conclude(leader, PB_ERR_CANCELLED, NULL, NULL);
}
