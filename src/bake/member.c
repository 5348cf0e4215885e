/* Bakes the pieces that a leader hands out, and sends them back. */
#include "bake/member.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"
#include "engine/scratch.h"

typedef struct member {
    pb_plan *plan;
    pb_leader_link link;
    pb_mutex turn; /* at the link */
} member;

static pb_status deliver(pb_worker *worker, uint32_t piece, uint8_t *sheet, void *context) {
    member *self = context;
    pb_error error = {.message = "a piece could not be sent to the leader"};
    pb_seal_sheet(sheet, piece, self->plan->fingerprint);
    pb_mutex_lock(&self->turn);
    pb_status status = self->link.deliver(sheet, (size_t)pb_get64(sheet + PB_SHEET_BYTES),
                                          self->link.context, &error);
    pb_mutex_unlock(&self->turn);
    free(sheet);
    return status == PB_OK ? PB_OK : pb_worker_fail(worker, status, error.message);
}

static pb_status ask(pb_worker *worker, uint32_t *first, uint32_t *count, void *context) {
    const member *self = context;
    pb_error error = {.message = "the leader did not answer"};
    pb_piece_range range = {0};
    pb_status status =
        self->link.ask(self->plan->memory.workers, &range, self->link.context, &error);
    if (status != PB_OK)
        return pb_worker_fail(worker, status, error.message);
    if (range.count && (uint64_t)range.first + range.count > self->plan->pieces.count)
        return pb_worker_fail(worker, PB_ERR_ARGUMENT,
                              "the leader has another map, or other options, than this member");
    *first = range.first;
    *count = range.count;
    return PB_OK;
}

static pb_status work(pb_worker *worker, void *context) {
    member *self = context;
    pb_descent job = {.pieces = &self->plan->pieces,
                      .wanted = PB_TAKE_ZEROED(worker, bool, self->plan->pieces.count),
                      .finish = deliver,
                      .ask = ask,
                      .context = self};
    if (!job.wanted)
        return PB_ERR_MEMORY;
    pb_root_graph root;
    pb_status status = pb_plan_flooder(worker, self->plan, &root, &job.flooder);
    pb_begin_stage(worker, "baking", self->plan->map->nodes);
    return status == PB_OK ? pb_descend_on_demand(worker, &job, &self->plan->order.root) : status;
}

pb_status pb_work_as_member(pb_plan *plan, const pb_leader_link *link, pb_error *error) {
    member self = {plan, .link.size = sizeof self.link};
    pb_copy_sized(&self.link, link);
    if (!self.link.ask || !self.link.deliver)
        return pb_fail(error, PB_ERR_ARGUMENT, "a member needs a link that can ask and deliver");
    pb_mutex_init(&self.turn);
    pb_status status = pb_plan_run(plan, work, &self, error);
    pb_mutex_destroy(&self.turn);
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
        status = pb_work_as_member(&plan, link, error);
    pb_plan_close(&plan);
    return status;
}
