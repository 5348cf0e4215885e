/* Answers queries on a live map, with a searcher for each worker. */
#include "base/clock.h"
#include "live/searcher.h"
#include "solve/state.h"

/* The best answer so far for a query's goals. */
typedef struct choice {
    pb_target target;
    double gap; /* from the goal to the target, for PB_NEAREST */
    pb_answer answer;
    uint64_t expansions;
} choice;

static pb_status ask(const pb_solver *solver, pb_live_searcher *searcher, pb_site from, pb_site to,
                     unsigned flags, pb_site *sites, size_t capacity, pb_answer *answer) {
    uint64_t budget = solver->options.max_expansions;
    if (budget) /* what earlier queries have learnt would make the outcome hang on who solved them
                 */
        pb_live_forget(searcher);
    pb_status status =
        pb_live_path(searcher, from, to, flags, budget > UINT32_MAX ? 0 : (uint32_t)budget, sites,
                     capacity, answer, NULL);
    return answer->outcome == PB_BAD_TABLE ? PB_ERR_DAMAGED : status;
}

static pb_status choose_goal(const pb_solver *solver, const pb_workspace *workspace,
                             const pb_goals_query *query, choice *best) {
    pb_live_searcher *searcher = workspace->searcher;
    unsigned flags = solver->options.nearest ? PB_LIVE_NEAREST : 0;
    *best = (choice){.target = {PB_OUT_OF_BOUNDS, 0, PB_NO_SITE}};
    for (uint32_t goal = 0; goal < query->goal_count; goal++) {
        pb_site site = query->goals[goal];
        uint64_t before = searcher->expansions;
        pb_answer answer;
        pb_status status = ask(solver, searcher, query->from, site, flags, workspace->walks,
                               workspace->walks ? PB_STORE_PIECE : 0, &answer);
        if (status != PB_OK)
            return status;
        /* A search that fails may stop early by what its searcher knows, so it counts for none. */
        if (answer.outcome == PB_FOUND || answer.outcome == PB_OVER_BUDGET)
            best->expansions += searcher->expansions - before;
        if (answer.outcome == PB_OVER_BUDGET) {
            best->target = (pb_target){PB_OVER_BUDGET, 0, PB_NO_SITE};
            break;
        }
        pb_site end = answer.outcome == PB_NEAREST ? searcher->goal : site;
        double gap = end == site ? -1 : searcher->near.gap;
        if (answer.length && (best->target.site == PB_NO_SITE || gap < best->gap ||
                              (gap == best->gap && answer.cost < best->answer.cost)))
            *best = (choice){{answer.outcome, goal, end}, gap, answer, best->expansions};
        else if (best->target.site == PB_NO_SITE)
            best->target.outcome = pb_closer_outcome(best->target.outcome, answer.outcome);
    }
    return PB_OK;
}

static pb_status answer_one(const pb_batch *batch, const pb_workspace *workspace, size_t index) {
    pb_solver *solver = batch->solver;
    pb_goals_query query = pb_batch_query(batch, index);
    double start = solver->options.effort ? pb_now() : 0;
    choice best;
    pb_status status = choose_goal(solver, workspace, &query, &best);
    pb_site *path = NULL;
    if (status == PB_OK && workspace->walks && best.target.site != PB_NO_SITE) {
        uint32_t length = best.answer.length;
        path = pb_path_store_claim(&solver->runner.store, length);
        if (!path)
            return PB_ERR_MEMORY;
        if (best.target.goal + 1 == query.goal_count && length <= PB_STORE_PIECE)
            memcpy(path, workspace->walks, length * sizeof *path);
        else
            status = ask(solver, workspace->searcher, query.from, best.target.site, 0, path, length,
                         &best.answer);
    }
    if (status != PB_OK)
        return status;
    best.answer.outcome = PB_FOUND;
    pb_batch_record(batch, index, best.target, best.answer, path);
    solver->runner.records[index].expansions = best.expansions;
    solver->runner.records[index].seconds = solver->options.effort ? pb_now() - start : 0;
    return PB_OK;
}

pb_status pb_answer_by_live(pb_worker *worker, size_t begin, size_t end, void *context) {
    const pb_batch *batch = context;
    const pb_workspace *workspace = &batch->solver->workspaces[pb_worker_index(worker)];
    pb_status status = PB_OK;
    for (size_t index = begin; index < end && status == PB_OK; index++)
        status = answer_one(batch, workspace, index);
    if (status == PB_ERR_DAMAGED)
        return pb_worker_fail(worker, status, "the table is damaged: it contradicts itself");
    return status == PB_OK ? pb_advance(worker, end - begin) : status;
}
