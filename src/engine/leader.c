/* Deals out numbered jobs, and is a member's way to ask for them.
 *
 * Each member starts with a run of the jobs and works through it from the front. One that runs out
 * takes the back half of another's, if that repays redoing the work that neighbours share. */
#include "engine/leader.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"

enum {
    BATCH_SHARE = 4,     /* a member is given this share of what is left of its run */
    JOBS_PER_THREAD = 2, /* but at least so many */
    /* Moving some jobs away costs about as much as doing a sixth of those passed over, and at
     * most a twenty-fourth of all. */
    DISTANCE_SHARE = 6,
    WHOLE_SHARE = 24,
};

pb_status pb_job_leader_start(pb_job_leader *leader, const pb_job_kind *kind, uint32_t job_count,
                              uint32_t members, pb_error *error) {
    *leader = (pb_job_leader){.kind = kind, .job_count = job_count, .members = members};
    pb_mutex_init(&leader->lock);
    uint32_t shares = members == PB_ANY_MEMBERS ? 1 : members;
    leader->to_do = calloc((size_t)job_count + 1, sizeof *leader->to_do);
    leader->shares = calloc(shares, sizeof *leader->shares);
    if (!leader->to_do || !leader->shares)
        return pb_fail_memory(error);
    for (uint32_t job = 0; job < job_count; job++)
        if (!kind->is_done(leader, job))
            leader->to_do[leader->to_do_count++] = job;
    for (uint64_t share = 0; share < shares; share++)
        leader->shares[share] =
            (pb_job_share){(uint32_t)(leader->to_do_count * share / shares),
                           (uint32_t)(leader->to_do_count * (share + 1) / shares)};
    return PB_OK;
}

void pb_job_leader_stop(pb_job_leader *leader) {
    if (leader->kind)
        pb_mutex_destroy(&leader->lock);
    free(leader->shares);
    free(leader->to_do);
}

static void take_from_another(pb_job_leader *leader, pb_job_share *mine) {
    pb_job_share *best = NULL;
    int64_t best_gain = 0;
    for (pb_job_share *other = leader->shares; other < leader->shares + leader->members; other++) {
        uint32_t half = (other->end - other->next + 1) / 2, start = other->end - half;
        uint32_t cost = (start > mine->next ? start - mine->next : mine->next - start) /
                        DISTANCE_SHARE,
                 most = leader->job_count / WHOLE_SHARE;
        int64_t gain = (int64_t)half - (cost < most ? cost : most);
        best = gain > best_gain ? other : best;
        best_gain = gain > best_gain ? gain : best_gain;
    }
    if (!best)
        return;
    *mine = (pb_job_share){best->end - (best->end - best->next + 1) / 2, best->end};
    best->end = mine->next;
}

pb_piece_range pb_job_leader_assign(pb_job_leader *leader, uint32_t member, unsigned threads) {
    bool in_runs = leader->members != PB_ANY_MEMBERS;
    pb_piece_range range = {0};
    if (in_runs && member >= leader->members)
        return range;
    pb_mutex_lock(&leader->lock);
    pb_job_share *mine = &leader->shares[in_runs ? member : 0];
    if (mine->next == mine->end)
        take_from_another(leader, mine);
    uint64_t least = (uint64_t)threads * JOBS_PER_THREAD,
             batch = (mine->end - mine->next) / BATCH_SHARE;
    batch = !in_runs || threads <= 1 ? 1 : batch > least ? batch : least;
    range.first = mine->next < mine->end ? leader->to_do[mine->next] : 0;
    for (; range.count < batch && mine->next < mine->end &&
           leader->to_do[mine->next] == range.first + range.count;
         mine->next++)
        range.count++;
    pb_mutex_unlock(&leader->lock);
    return range;
}

static pb_status ask_locally(unsigned threads, pb_piece_range *range, void *context,
                             pb_error *error) {
    (void)error;
    const pb_local_member *member = context;
    *range = pb_job_leader_assign(member->leader, member->number, threads);
    return PB_OK;
}

static pb_status deliver_locally(const void *bytes, size_t size, void *context, pb_error *error) {
    pb_job_leader *leader = ((const pb_local_member *)context)->leader;
    return leader->kind->accept(leader, bytes, size, error);
}

pb_leader_link pb_local_link(pb_local_member *member) {
    return (pb_leader_link){sizeof(pb_leader_link), ask_locally, deliver_locally, member};
}

pb_status pb_job_member_join(pb_job_member *member, const pb_leader_link *link, uint32_t job_count,
                             pb_error *error) {
    *member = (pb_job_member){.link.size = sizeof member->link, .job_count = job_count};
    pb_copy_sized(&member->link, link);
    if (!member->link.ask || !member->link.deliver)
        return pb_fail(error, PB_ERR_ARGUMENT, "a member needs a link that can ask and deliver");
    pb_mutex_init(&member->turn);
    return PB_OK;
}

void pb_job_member_leave(pb_job_member *member) {
    pb_mutex_destroy(&member->turn);
}

pb_status pb_job_member_ask(pb_job_member *member, unsigned threads, pb_piece_range *jobs,
                            pb_error *error) {
    *jobs = (pb_piece_range){0};
    pb_mutex_lock(&member->turn);
    pb_status status = member->link.ask(threads, jobs, member->link.context, error);
    pb_mutex_unlock(&member->turn);
    if (status == PB_OK && jobs->count && (uint64_t)jobs->first + jobs->count > member->job_count)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the leader has other input, or other options, than this member");
    return status;
}

pb_status pb_job_member_deliver(pb_job_member *member, const void *bytes, size_t size,
                                pb_error *error) {
    pb_mutex_lock(&member->turn);
    pb_status status = member->link.deliver(bytes, size, member->link.context, error);
    pb_mutex_unlock(&member->turn);
    return status;
}

pb_status pb_work_for_leader(const pb_leader_link *link, uint32_t job_count, unsigned threads,
                             pb_member_job_fn *run, void *context, pb_error *error) {
    pb_error spare; /* a link is always given one */
    error = error ? error : &spare;
    pb_job_member member;
    pb_status status = pb_job_member_join(&member, link, job_count, error);
    if (status != PB_OK)
        return status;
    for (pb_piece_range jobs = {.count = 1}; status == PB_OK && jobs.count;) {
        status = pb_job_member_ask(&member, threads, &jobs, error);
        for (uint32_t i = 0; status == PB_OK && i < jobs.count; i++)
            status = run(&member, jobs.first + i, context, error);
    }
    pb_job_member_leave(&member);
    return status;
}
