/* Keeps the paths of a crowd's agents: plans them, repairs them round shields, and follows them. */
#include <string.h>

#include "agents/crowd/crowd.h"

/* An agent that is only held up will soon move on, so the way round it must be short. */
enum { LOOK_AHEAD = 12, MOST_EXPANSIONS = 96, AGENTS_PER_TASK = 8, FEW_AGENTS = 64 };

/* Puts a path, but for its first site, in the place of the walker's next `moves` moves. */
static pb_status replace_moves(pb_walker *walker, size_t moves, const pb_site *path,
                               uint32_t length) {
    walker->ahead.count -= moves;
    pb_site *ahead = pb_list_extend(&walker->ahead, length - 1, sizeof *ahead);
    if (!ahead) {
        walker->ahead.count += moves;
        return PB_ERR_MEMORY;
    }
    for (uint32_t i = 1; i < length; i++)
        ahead[length - 1 - i] = path[i];
    return PB_OK;
}

/* One without a path is left with none. */
static pb_status plan(const pb_crowd *crowd, pb_planner *planner, pb_walker *walker) {
    pb_status status =
        planner->trekker ? PB_OK : pb_trekker_create(crowd->trek, &planner->trekker, NULL);
    pb_trek_query query = {.size = sizeof query, .from = walker->site, .to = walker->goal};
    pb_trek_result result = {.size = sizeof result};
    if (status == PB_OK)
        status = pb_trekker_search(planner->trekker, &query, &result, NULL);
    if (status != PB_OK || result.answer.outcome != PB_FOUND)
        return status;
    return replace_moves(walker, 0, result.path, result.answer.length);
}

/* Whether a detour from the next `moves` moves would meet the rest of the path, and make a loop. */
static bool meets_rest(const pb_walker *walker, size_t moves, const pb_repair_result *detour) {
    for (size_t later = moves + 1; later <= walker->ahead.count; later++)
        for (uint32_t i = 1; i < detour->answer.length; i++)
            if (detour->path[i] == pb_walker_ahead(walker, later))
                return true;
    return false;
}

static pb_status repair(pb_worker *worker, const pb_crowd *crowd, pb_planner *planner,
                        pb_walker *walker) {
    bool is_lasting = pb_walker_blocker(crowd, walker)->paused;
    size_t moves =
        is_lasting || walker->ahead.count < LOOK_AHEAD ? walker->ahead.count : LOOK_AHEAD;
    pb_site *path = pb_scratch(worker, moves + 1, sizeof *path);
    if (!path ||
        (!planner->repairer && pb_repairer_create(crowd->map, &planner->repairer, NULL) != PB_OK))
        return PB_ERR_MEMORY;
    path[0] = walker->site;
    for (size_t i = 1; i <= moves; i++)
        path[i] = pb_walker_ahead(walker, i);
    pb_repair_request request;
    pb_repair_request_default(&request, sizeof request);
    request.path = path;
    request.length = (uint32_t)moves + 1;
    request.field = crowd->repulsion;
    request.max_expansions = is_lasting ? 0 : MOST_EXPANSIONS;
    pb_repair_result result = {.size = sizeof result};
    pb_status status = pb_repair_path(planner->repairer, &request, &result, NULL);
    if (status != PB_OK || !result.stretches || result.repelling ||
        meets_rest(walker, moves, &result))
        return status;
    walker->repaired = true;
    return replace_moves(walker, moves, result.path, result.answer.length);
}

static bool is_hemmed_in(const pb_crowd *crowd, const pb_walker *walker) {
    for (pb_move_cursor move = pb_moves_from(crowd->map, walker->site);
         pb_next_move(crowd->map, &move);)
        if (crowd->stands[move.to].occupant == PB_NOBODY)
            return false;
    return true;
}

/* It tries less and less often as it waits. Of two that face each other only the lower in rank
 * steps aside, and the first of all keeps to its path, or they might dodge for ever. */
static bool wants_repair(const pb_crowd *crowd, const pb_walker *walker) {
    const pb_walker *blocker = pb_walker_blocker(crowd, walker);
    if (walker->paused || !blocker || !blocker->shielded || (walker->held & (walker->held - 1)))
        return false;
    if (blocker->paused)
        return true;
    bool is_faced = blocker->ahead.count && pb_walker_ahead(blocker, 1) == walker->site;
    return !is_hemmed_in(crowd, walker) && (walker != &crowd->walkers[crowd->order[0]] &&
                                            !(is_faced && walker->rank < blocker->rank));
}

static pb_status plan_range(pb_worker *worker, size_t begin, size_t end, void *context) {
    pb_crowd *crowd = context;
    pb_planner *planner = &crowd->planners[pb_worker_index(worker)];
    pb_status status = PB_OK;
    for (size_t i = begin; status == PB_OK && i < end; i++) {
        pb_walker *walker = &crowd->walkers[crowd->queue[i]];
        status = walker->ahead.count ? repair(worker, crowd, planner, walker)
                                     : plan(crowd, planner, walker);
        if (status == PB_OK)
            status = pb_advance(worker, 1);
    }
    return status;
}

typedef struct planning {
    pb_crowd *crowd;
    size_t count;
} planning;

static pb_status plan_queue(pb_worker *worker, void *context) {
    const planning *job = context;
    pb_begin_stage(worker, "planning", job->count);
    return pb_for(worker, job->count, AGENTS_PER_TASK, plan_range, job->crowd);
}

pb_status pb_crowd_plan(pb_engine *engine, pb_crowd *crowd, pb_error *error) {
    planning job = {crowd, 0};
    for (uint32_t i = 0; i < crowd->present; i++) {
        const pb_walker *walker = &crowd->walkers[crowd->order[i]];
        if (!pb_walker_has_arrived(walker) && (!walker->ahead.count || wants_repair(crowd, walker)))
            crowd->queue[job.count++] = crowd->order[i];
    }
    bool is_brief = crowd->info.ticks && job.count < FEW_AGENTS; /* not worth waking the others */
    return pb_engine_run(engine, is_brief ? 1 : crowd->most_planners, plan_queue, &job, error);
}

void pb_walker_move(const pb_map *map, pb_walker *walker) {
    pb_site from = walker->site;
    walker->site = walker->to;
    for (size_t moves = 1; moves <= walker->ahead.count; moves++) {
        if (pb_walker_ahead(walker, moves) == walker->site) {
            walker->ahead.count -= moves;
            return;
        }
    }
    if (pb_has_move(map, walker->site, pb_walker_ahead(walker, 1)))
        return;
    const pb_site back[] = {walker->site, from};
    if (!pb_has_move(map, walker->site, from) || replace_moves(walker, 0, back, 2) != PB_OK)
        walker->ahead.count = 0;
}
