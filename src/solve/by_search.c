/* Answers queries with the solver's search method. */
#include <string.h>

#include "base/clock.h"
#include "solve/state.h"

static pb_status search(const pb_solver *solver, const pb_workspace *workspace,
                        const pb_search_request *request, pb_search_result *result) {
    return solver->method->search(solver->shared, workspace->search_state, request, result);
}

static void put_likeliest_first(const pb_heuristic *heuristic, pb_site from, pb_site *goals,
                                uint32_t count) {
    pb_weight least = PB_WEIGHT_FAR;
    for (uint32_t i = 0; i < count; i++) {
        pb_site goal = goals[i];
        pb_weight bound = pb_heuristic_between(heuristic, from, goal);
        if (bound < least) {
            least = bound;
            goals[i] = goals[0];
            goals[0] = goal;
        }
    }
}

/* For a method that takes one goal: a search for each that could still win, on one budget. The
 * winner's is then repeated for its path, which the count of expansions leaves out. */
static pb_status search_each(const pb_solver *solver, const pb_workspace *workspace,
                             const pb_search_request *request, pb_search_result *best) {
    pb_search_request single = *request;
    single.goal_count = 1;
    single.wants_path = false;
    uint64_t expansions = 0, held = 0;
    double trail_seconds = 0;
    *best = (pb_search_result){.outcome = PB_NO_PATH};
    put_likeliest_first(&solver->heuristic, request->from, workspace->goals, request->goal_count);
    for (uint32_t i = 0; i < request->goal_count && best->outcome != PB_OVER_BUDGET; i++) {
        if (best->outcome == PB_FOUND && pb_heuristic_between(&solver->heuristic, request->from,
                                                              workspace->goals[i]) >= best->weight)
            continue;
        pb_search_result result;
        single.goals = &workspace->goals[i];
        single.max_expansions = request->max_expansions - expansions;
        pb_status status = search(solver, workspace, &single, &result);
        if (status != PB_OK)
            return status;
        expansions += result.expansions;
        held += result.held;
        trail_seconds += result.trail_seconds;
        bool cheaper = result.outcome == PB_FOUND &&
                       (best->outcome != PB_FOUND || result.weight < best->weight);
        if (cheaper || result.outcome == PB_OVER_BUDGET)
            *best = result;
    }
    pb_status status = PB_OK;
    if (best->outcome == PB_FOUND && request->wants_path) {
        pb_site winner = best->goal;
        single = *request;
        single.goals = &winner;
        single.goal_count = 1;
        status = search(solver, workspace, &single, best);
    }
    best->expansions = expansions;
    best->held = held;
    best->trail_seconds = trail_seconds;
    return status;
}

/* The searches that choose among equally near sites. They share the query's budget. */
typedef struct tie_searches {
    const pb_solver *solver;
    const pb_workspace *workspace;
    uint64_t budget, expansions;
    pb_status status;
} tie_searches;

static double searched_cost(void *context, pb_site from, pb_site to, double bound) {
    tie_searches *ties = context;
    const pb_solver *solver = ties->solver;
    double scale = solver->map->scale;
    if (ties->status != PB_OK ||
        (double)pb_heuristic_between(&solver->heuristic, from, to) / scale > bound)
        return INFINITY;
    pb_search_request request = {.from = from,
                                 .goals = &to,
                                 .goal_count = 1,
                                 .heuristic_weight = solver->options.heuristic_weight,
                                 .max_expansions = ties->budget - ties->expansions};
    pb_search_result result = {.outcome = PB_NO_PATH};
    ties->status = search(solver, ties->workspace, &request, &result);
    ties->expansions += result.expansions;
    return result.outcome == PB_FOUND ? (double)result.weight / scale : INFINITY;
}

/* Lists in the workspace the sites that are worth a search, and returns how many. */
static uint32_t list_goals(const pb_survey *survey, const pb_goals_query *query,
                           pb_workspace *workspace, tie_searches *ties, pb_target *target) {
    uint32_t count = 0;
    pb_outcome reason = PB_OUT_OF_BOUNDS;
    for (uint32_t i = 0; i < query->goal_count; i++) {
        pb_outcome outcome = pb_survey_reach(survey, query->from, query->goals[i]);
        if (outcome == PB_FOUND)
            workspace->goals[count++] = query->goals[i];
        reason = pb_closer_outcome(reason, outcome);
    }
    if (count) {
        *target = (pb_target){PB_FOUND, 0, workspace->goals[0]};
        return count;
    }
    *target = pb_survey_fall_back(survey, query, reason, (pb_path_pricer){searched_cost, ties});
    workspace->goals[0] = target->site;
    return target->site != PB_NO_SITE;
}

static pb_target goal_reached(const pb_layout *layout, const pb_goals_query *query, pb_site site) {
    uint32_t goal = 0;
    while (!pb_stands_for(layout, query->goals[goal], site))
        goal++;
    return (pb_target){PB_FOUND, goal, query->goals[goal]};
}

static pb_status answer_one(const pb_batch *batch, pb_workspace *workspace, size_t index) {
    pb_solver *solver = batch->solver;
    const pb_solver_options *options = &solver->options;
    pb_goals_query query = pb_batch_query(batch, index);
    pb_target target;
    tie_searches ties = {solver, workspace,
                         options->max_expansions ? options->max_expansions : UINT64_MAX, 0, PB_OK};
    uint32_t goal_count = list_goals(&solver->survey, &query, workspace, &ties, &target);
    if (ties.status != PB_OK)
        return ties.status;
    pb_search_request request = {
        .from = query.from,
        .goals = workspace->goals,
        .goal_count = goal_count,
        .wants_path = pb_solver_builds_paths(solver),
        .heuristic_weight = options->heuristic_weight,
        .max_expansions = ties.budget - ties.expansions,
        .visited = batch->visited,
    };
    pb_search_result result = {.outcome = PB_NO_PATH};
    if (request.goal_count) {
        bool at_once = request.goal_count == 1 || solver->method->takes_several_goals;
        pb_status status = (at_once ? search : search_each)(solver, workspace, &request, &result);
        if (status != PB_OK)
            return status;
    }

    pb_answer answer = {.outcome = result.outcome};
    pb_site *path = NULL;
    if (result.outcome == PB_FOUND) {
        answer.cost = (double)result.weight / solver->map->scale;
        if (target.outcome == PB_FOUND)
            target = goal_reached(&solver->layout, &query, result.goal);
        if (request.wants_path) {
            answer.length = result.length;
            path = pb_path_store_claim(&solver->runner.store, result.length);
            if (!path)
                return PB_ERR_MEMORY;
            memcpy(path, result.path, result.length * sizeof *path);
        }
    }
    pb_batch_record(batch, index, target, answer, path);
    solver->runner.records[index].expansions = result.expansions + ties.expansions;
    solver->runner.records[index].held = result.held;
    solver->runner.records[index].trail_seconds = result.trail_seconds;
    return PB_OK;
}

pb_status pb_answer_by_search(pb_worker *worker, size_t begin, size_t end, void *context) {
    const pb_batch *batch = context;
    pb_solver *solver = batch->solver;
    size_t searched = 0;
    for (size_t index = begin; index < end; index++) {
        if (solver->sharing.floods && solver->sharing.goal_of[index] != PB_NOT_FLOODED)
            continue;
        searched++;
        double start = solver->options.effort ? pb_now() : 0;
        pb_status status = answer_one(batch, &solver->workspaces[pb_worker_index(worker)], index);
        if (status != PB_OK)
            return status;
        if (solver->options.effort)
            solver->runner.records[index].seconds = pb_now() - start;
    }
    return pb_advance(worker, searched);
}
