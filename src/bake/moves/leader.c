/* Hands out the pieces of a shared bake and gathers them.
 *
 * Each member starts with a run of the pieces and works through it from the front. One that runs
 * out takes the back half of another's, if that repays making the graphs above those pieces. */
#include <stdlib.h>

#include "bake/moves/member.h"
#include "base/clock.h"
#include "base/error.h"

enum {
    HELPINGS = 4,          /* a member is given this share of what is left of its run */
    PIECES_PER_THREAD = 2, /* but at least so many */
    /* Moving some pieces away costs about as much as baking a sixth of those passed over, and at
     * most a twenty-fourth of all. */
    DISTANCE_SHARE = 6,
    WHOLE_SHARE = 24,
};

/* Places in the list of the pieces to bake. */
typedef struct share {
    uint32_t next, end;
} share;

struct pb_bake_leader {
    pb_plan plan;
    pb_sheet_store store;
    pb_table_writer writer;
    uint32_t *to_bake, count; /* the pieces that the checkpoint lacked, rising */
    share *shares;
    uint32_t members;
    double ordered_at;
    pb_mutex lock; /* for the shares */
};

static pb_status deal(pb_bake_leader *leader, pb_error *error) {
    uint32_t pieces = leader->plan.pieces.count;
    leader->to_bake = malloc(((size_t)pieces + 1) * sizeof *leader->to_bake);
    leader->shares = calloc(leader->members, sizeof *leader->shares);
    if (!leader->to_bake || !leader->shares)
        return pb_fail_memory(error);
    for (uint32_t piece = 0; piece < pieces; piece++)
        if (!leader->store.sheets[piece].bytes)
            leader->to_bake[leader->count++] = piece;
    for (uint64_t member = 0; member < leader->members; member++)
        leader->shares[member] =
            (share){(uint32_t)(leader->count * member / leader->members),
                    (uint32_t)(leader->count * (member + 1) / leader->members)};
    return PB_OK;
}

static pb_status conclude(pb_bake_leader *leader, pb_status status, pb_bake_report *report,
                          pb_error *error) {
    status =
        pb_plan_conclude(&leader->plan, &leader->store, leader->writer.file, status, report, error);
    pb_mutex_destroy(&leader->lock);
    free(leader->shares);
    free(leader->to_bake);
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
    made->members = members;
    pb_mutex_init(&made->lock);
    pb_status status = pb_output_open(path, &made->writer.file, error);
    if (status == PB_OK)
        status = pb_plan_open(&made->plan, engine, map, options, error);
    if (status == PB_OK)
        status = pb_plan_order(&made->plan, error);
    if (status == PB_OK)
        status = pb_plan_open_store(&made->plan, path, &made->store, error);
    if (status == PB_OK)
        status = deal(made, error);
    if (status != PB_OK)
        return conclude(made, status, NULL, error);
    made->ordered_at = pb_now();
    *leader = made;
    return PB_OK;
}

static void take_from_another(pb_bake_leader *leader, share *mine) {
    share *best = NULL;
    int64_t best_gain = 0;
    for (share *other = leader->shares; other < leader->shares + leader->members; other++) {
        uint32_t half = (other->end - other->next + 1) / 2, start = other->end - half;
        uint32_t cost = (start > mine->next ? start - mine->next : mine->next - start) /
                        DISTANCE_SHARE,
                 most = leader->plan.pieces.count / WHOLE_SHARE;
        int64_t gain = (int64_t)half - (cost < most ? cost : most);
        best = gain > best_gain ? other : best;
        best_gain = gain > best_gain ? gain : best_gain;
    }
    if (!best)
        return;
    *mine = (share){best->end - (best->end - best->next + 1) / 2, best->end};
    best->end = mine->next;
}

pb_piece_range pb_leader_assign(pb_bake_leader *leader, uint32_t member, unsigned threads) {
    pb_piece_range range = {0};
    if (member >= leader->members)
        return range;
    pb_mutex_lock(&leader->lock);
    share *mine = &leader->shares[member];
    if (mine->next == mine->end)
        take_from_another(leader, mine);
    uint64_t least = threads > 1 ? (uint64_t)threads * PIECES_PER_THREAD : 1,
             helping = (mine->end - mine->next) / HELPINGS;
    helping = threads > 1 && helping > least ? helping : least;
    range.first = mine->next < mine->end ? leader->to_bake[mine->next] : 0;
    for (; range.count < helping && mine->next < mine->end &&
           leader->to_bake[mine->next] == range.first + range.count;
         mine->next++)
        range.count++;
    pb_mutex_unlock(&leader->lock);
    return range;
}

pb_status pb_leader_accept(pb_bake_leader *leader, const void *bytes, size_t size,
                           pb_error *error) {
    uint8_t *sheet = malloc(size ? size : 1);
    if (!sheet)
        return pb_fail_memory(error);
    if (size)
        memcpy(sheet, bytes, size);
    return pb_store_accept(&leader->store, sheet, size, error);
}

typedef struct own_link {
    pb_bake_leader *leader;
    uint32_t member;
} own_link;

static pb_status ask_self(unsigned threads, pb_piece_range *range, void *context, pb_error *error) {
    (void)error;
    const own_link *link = context;
    *range = pb_leader_assign(link->leader, link->member, threads);
    return PB_OK;
}

static pb_status deliver_to_self(const void *bytes, size_t size, void *context, pb_error *error) {
    return pb_leader_accept(((const own_link *)context)->leader, bytes, size, error);
}

pb_status pb_leader_work(pb_bake_leader *leader, uint32_t member, pb_error *error) {
    pb_leader_link link = {sizeof link, ask_self, deliver_to_self, &(own_link){leader, member}};
    return pb_work_as_member(&leader->plan, &leader->store, &link, error);
}

pb_progress pb_leader_progress(pb_bake_leader *leader) {
    const pb_pieces *pieces = &leader->plan.pieces;
    pb_progress progress = {"baking", 0, leader->plan.job.map->nodes};
    pb_mutex_lock(&leader->store.lock);
    for (uint32_t piece = 0; piece < pieces->count; piece++)
        progress.done += leader->store.sheets[piece].bytes ? pb_piece_nodes(pieces, piece) : 0;
    pb_mutex_unlock(&leader->store.lock);
    return progress;
}

pb_status pb_leader_finish(pb_bake_leader *leader, pb_bake_report *report, pb_error *error) {
    pb_plan *plan = &leader->plan;
    plan->job.report.seconds = plan->job.report.order_seconds + pb_now() - leader->ordered_at;
    pb_status status = pb_plan_bake(plan, 0, plan->pieces.count, &leader->store, error);
    plan->job.report.resumed_pieces = plan->pieces.count - leader->count;
    if (status == PB_OK)
        status = pb_plan_write(plan, &leader->store, &leader->writer, error);
    return conclude(leader, status, report, error);
}

void pb_leader_abandon(pb_bake_leader *leader) {
    if (leader)
        conclude(leader, PB_ERR_CANCELLED, NULL, NULL);
}
