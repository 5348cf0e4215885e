/* Bakes the pieces that a leader hands out, and sends them back. */
#include "bake/moves/member.h"

#include <stdlib.h>

#include "bake/moves/cluster.h"
#include "base/error.h"
#include "engine/leader.h"
#include "engine/scratch.h"

typedef struct member {
    pb_plan *plan;
    pb_job_member link;
    pb_piece_range range; /* the last that it was given */
    bool *owed;           /* by piece, since a piece that outgrows its room cuts a run short */
} member;

static pb_status deliver(pb_worker *worker, uint32_t piece, uint8_t *fragment, void *context) {
    member *self = context;
    pb_error error = {.message = "a piece could not be sent to the leader"};
    pb_entry_seal(fragment, piece, self->plan->fingerprint);
    pb_status status =
        pb_job_member_deliver(&self->link, fragment, pb_entry_bytes(fragment), &error);
    free(fragment);
    self->owed[piece] = false;
    return status == PB_OK ? PB_OK : pb_worker_fail(worker, status, error.message);
}

static pb_status ask_leader(pb_worker *worker, member *self) {
    pb_error error = {.message = "the leader did not answer"};
    pb_piece_range range;
    pb_status status = pb_job_member_ask(&self->link, self->plan->memory.workers, &range, &error);
    if (status != PB_OK)
        return pb_worker_fail(worker, status, error.message);
    self->range = range;
    for (uint32_t at = 0; at < range.count; at++)
        self->owed[range.first + at] = true;
    return PB_OK;
}

static pb_status ask(pb_worker *worker, uint32_t *first, uint32_t *count, void *context) {
    member *self = context;
    pb_piece_range *range = &self->range;
    for (; range->count && !self->owed[range->first]; range->count--)
        range->first++;
    pb_status status = range->count ? PB_OK : ask_leader(worker, self);
    *first = range->first;
    for (*count = 0; *count < range->count && self->owed[*first + *count];)
        ++*count;
    return status;
}

static pb_status work(pb_worker *worker, void *context) {
    member *self = context;
    pb_descent job = {.pieces = &self->plan->pieces,
                      .room = &self->plan->room,
                      .wanted = PB_TAKE_ZEROED(worker, bool, self->plan->pieces.count),
                      .finish = deliver,
                      .ask = ask,
                      .context = self};
    if (!job.wanted)
        return PB_ERR_MEMORY;
    pb_root_graph root;
    pb_status status = pb_plan_flooder(worker, self->plan, &root, &job.flooder);
    pb_begin_stage(worker, "baking", self->plan->job.map->nodes);
    return status == PB_OK ? pb_descend_on_demand(worker, &job, &self->plan->order.root) : status;
}

pb_status pb_work_as_member(pb_plan *plan, pb_fragment_store *store, const pb_leader_link *link,
                            pb_error *error) {
    member self = {.plan = plan};
    pb_status status = pb_job_member_join(&self.link, link, plan->pieces.count, error);
    if (status != PB_OK)
        return status;
    self.owed = calloc((size_t)plan->pieces.count + 1, sizeof *self.owed);
    if (self.owed)
        status = pb_plan_run_pieces(plan, store, work, &self, error);
    else
        status = pb_fail_memory(error);
    pb_job_member_leave(&self.link);
    free(self.owed);
    return status;
}

pb_status pb_bake_for_leader(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                             const pb_leader_link *link, pb_error *error) {
    if (!engine || !map)
        return pb_fail(error, PB_ERR_ARGUMENT, "a bake needs an engine and a map");
    pb_plan plan;
    pb_status status = pb_plan_open(&plan, engine, map, options, error);
    if (status == PB_OK)
        status = pb_plan_order(&plan, error);
    if (status == PB_OK)
        status = pb_work_as_member(&plan, NULL, link, error);
    pb_plan_close(&plan);
    return status;
}
