/* A solver's batches, from arrays or from a file. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "live/searcher.h"
#include "search/smooth.h"
#include "solve/state.h"
#include "solve/stream.h"
#include "solve/tracing.h"

enum { LONG_FILE_ROWS = 1 << 20 }; /* what `auto` plans for when a file fills its first window */

void pb_batch_record(const pb_batch *batch, size_t index, pb_target target, pb_answer answer,
                     pb_site *path) {
    const pb_solver *solver = batch->solver;
    pb_query_record *record = &solver->runner.records[index];
    pb_outcome outcome = target.site == PB_NO_SITE ? target.outcome : answer.outcome;
    if (target.site == PB_NO_SITE || outcome != PB_FOUND) {
        *record = (pb_query_record){.unsmoothed_cost = INFINITY, .end = PB_NO_SITE};
        batch->answers[index] = (pb_answer){.cost = INFINITY, .outcome = outcome};
        return;
    }
    *record =
        (pb_query_record){.unsmoothed_cost = answer.cost, .goal = target.goal, .end = target.site};
    if (solver->options.smooth)
        answer.cost =
            fmin(answer.cost, solver->live ? pb_live_smooth(solver->live, path, &answer.length)
                                           : pb_smooth(solver->map, path, &answer.length));
    if (solver->options.paths)
        record->path = path;
    batch->answers[index] =
        (pb_answer){answer.cost, record->path ? answer.length : 0, target.outcome};
}

/* One search can take thousands of times as long as the next, so each may be stolen. */
static pb_status search_all(pb_worker *worker, void *context) {
    pb_batch *batch = context;
    return pb_for(worker, batch->count, 1, pb_answer_by_search, batch);
}

static pb_status answer_all(pb_worker *worker, void *context) {
    pb_batch *batch = context;
    if (batch->solver->live)
        return pb_for(worker, batch->count, 1, pb_answer_by_live, batch);
    if (batch->solver->table)
        return pb_for(worker, batch->count, pb_table_grain(batch->solver, batch->count),
                      pb_answer_by_table, batch);
    const pb_sharing *sharing = &batch->solver->sharing;
    if (!sharing->floods)
        return search_all(worker, batch);
    if (sharing->flooded_queries == batch->count)
        return pb_answer_by_floods(worker, batch);
    return pb_fork(worker, pb_answer_by_floods, batch, search_all, batch);
}

static pb_status count_goals(const pb_batch *batch, uint32_t *most, uint64_t *all,
                             pb_error *error) {
    *most = 1;
    *all = batch->lists ? 0 : batch->count;
    for (size_t i = 0; batch->lists && i < batch->count; i++) {
        if (!batch->lists[i].goal_count || !batch->lists[i].goals)
            return pb_fail(error, PB_ERR_ARGUMENT, "query %zu has no goal", i);
        if (batch->lists[i].goal_count > *most)
            *most = batch->lists[i].goal_count;
        *all += batch->lists[i].goal_count;
    }
    return PB_OK;
}

static pb_status get_ready(const pb_batch *batch, pb_error *error) {
    pb_solver *solver = batch->solver;
    uint32_t most_goals;
    uint64_t all_goals;
    pb_status status = count_goals(batch, &most_goals, &all_goals, error);
    if (status == PB_OK && !batch->is_planned)
        status = pb_solver_plan(
            batch, (pb_query_volume){.queries = batch->count, .goals = all_goals}, 1, error);
    if (status == PB_OK)
        status = pb_workspaces_ready(solver, batch->count, most_goals, error);
    return status == PB_OK ? pb_floods_ready(batch, error) : status;
}

static pb_status run_batch(pb_batch *batch, pb_error *error) {
    pb_solver *solver = batch->solver;
    if (!solver || (batch->count && (!batch->answers || (!batch->pairs && !batch->lists))))
        return pb_fail(error, PB_ERR_ARGUMENT, "the solver, queries and answers must not be NULL");
    solver->sharing.floods = solver->sharing.flooded_queries = 0;
    pb_status status = pb_runner_begin(&solver->runner, batch->count, error);
    if (status != PB_OK || !batch->count)
        return status;
    status = get_ready(batch, error);
    if (status != PB_OK)
        return status;
    status = pb_runner_run(&solver->runner, batch->count, batch->part, pb_solver_bytes(solver),
                           answer_all, batch, error);
    pb_workspaces_even_out(solver);
    return status;
}

pb_status pb_solve(pb_solver *solver, const pb_query *queries, size_t count, pb_answer *answers,
                   pb_error *error) {
    pb_batch batch = {.solver = solver, .pairs = queries, .count = count, .answers = answers};
    return run_batch(&batch, error);
}

pb_status pb_solve_goals(pb_solver *solver, const pb_goals_query *queries, size_t count,
                         pb_answer *answers, pb_error *error) {
    pb_batch batch = {.solver = solver, .lists = queries, .count = count, .answers = answers};
    return run_batch(&batch, error);
}

pb_status pb_solve_traced(pb_solver *solver, const pb_goals_query *query, pb_answer *answer,
                          uint8_t *visited, pb_error *error) {
    if (!solver || !visited)
        return pb_fail(error, PB_ERR_ARGUMENT, "the solver and `visited` must not be NULL");
    memset(visited, 0, solver->layout.sites);
    pb_batch batch = {
        .solver = solver, .lists = query, .count = 1, .answers = answer, .visited = visited};
    return run_batch(&batch, error);
}

const pb_site *pb_solver_path(const pb_solver *solver, size_t index) {
    return pb_runner_path(&solver->runner, index);
}

void pb_solver_copy_paths(const pb_solver *solver, const pb_answer *answers, pb_site *sites) {
    for (size_t i = 0; i < solver->runner.record_count; i++) {
        if (!answers[i].length)
            continue;
        memcpy(sites, solver->runner.records[i].path, answers[i].length * sizeof *sites);
        sites += answers[i].length;
    }
}

bool pb_solver_detail(const pb_solver *solver, size_t index, pb_answer_detail *detail) {
    if (index >= solver->runner.record_count)
        return false;
    const pb_query_record *record = &solver->runner.records[index];
    pb_answer_detail whole = {
        sizeof whole,       record->goal,    record->end,  record->unsmoothed_cost,
        record->expansions, record->seconds, record->held, record->trail_seconds};
    pb_copy_sized(detail, &whole);
    return true;
}

/* Floods are planned for a whole window, since the size of a batch depends on the threads. */
static pb_status plan_window(void *owner, const pb_window *window, pb_solve_report *report,
                             pb_error *error) {
    pb_batch all = {.solver = owner, .pairs = window->queries, .count = window->count};
    uint64_t expected = window->full ? LONG_FILE_ROWS : window->count;
    pb_status status = pb_solver_plan(
        &all, (pb_query_volume){.queries = expected, .goals = expected}, window->batches, error);
    report->floods += all.solver->sharing.flooded_goals;
    return status;
}

static pb_status answer_part(void *owner, const void *queries, size_t count, pb_batch_part part,
                             pb_answer *answers, pb_solve_report *report, pb_error *error) {
    pb_batch batch = {owner, queries, .count = count, answers, .part = part, .is_planned = true};
    pb_status status = run_batch(&batch, error);
    if (status == PB_OK)
        report->flooded_queries += batch.solver->sharing.flooded_queries;
    return status;
}

pb_status pb_solve_file(pb_solver *solver, const char *queries_path,
                        const pb_solve_file_options *options, pb_solve_report *report,
                        pb_error *error) {
    if (!solver)
        return pb_fail(error, PB_ERR_ARGUMENT, "the solver must not be NULL");
    const pb_solver_options *own = &solver->options;
    pb_answerer answerer = {
        .owner = solver,
        .runner = &solver->runner,
        .layout = &solver->layout,
        .fields = {.expansions = own->effort,
                   .seconds = own->effort,
                   .paths = own->paths,
                   .ends = own->nearest},
        .path_check = {&solver->layout, .live = solver->live, solver->map, solver->table},
        .builds_paths = pb_solver_builds_paths(solver),
        .bound = pb_algorithm_is_guided(own->algorithm) ? INFINITY : own->heuristic_weight,
        .plan = plan_window,
        .answer = answer_part,
    };
    pb_solve_report whole = {.size = sizeof whole};
    pb_status status = pb_stream_file(&answerer, queries_path, options, &whole, error);
    whole.prepare_seconds = solver->prepare_seconds;
    pb_copy_sized(report, &whole);
    return status;
}
