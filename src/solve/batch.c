/* Runs one batch on the engine, and keeps what it found until the next. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/sized.h"
#include "search/smooth.h"
#include "solve/state.h"

void pb_batch_file(const pb_batch *batch, size_t index, pb_target target, pb_answer answer,
                   pb_site *path) {
    const pb_solver *solver = batch->solver;
    pb_record *record = &solver->records[index];
    pb_outcome outcome = target.site == PB_NO_SITE ? target.outcome : answer.outcome;
    if (target.site == PB_NO_SITE || outcome != PB_FOUND) {
        *record = (pb_record){.unsmoothed_cost = INFINITY, .end = PB_NO_SITE};
        batch->answers[index] = (pb_answer){.cost = INFINITY, .outcome = outcome};
        return;
    }
    *record = (pb_record){.unsmoothed_cost = answer.cost, .goal = target.goal, .end = target.site};
    if (solver->options.smooth)
        answer.cost = fmin(answer.cost, pb_smooth(solver->map, path, &answer.length));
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
    pb_begin_stage(worker, "solving", batch->queries_before + batch->count + batch->queries_after);
    pb_status status = pb_advance(worker, batch->queries_before);
    if (status != PB_OK)
        return status;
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

static pb_status fit_records(pb_solver *solver, size_t count, pb_error *error) {
    if (count <= solver->record_capacity)
        return PB_OK;
    free(solver->records);
    solver->records = calloc(count, sizeof *solver->records);
    solver->record_capacity = solver->records ? count : 0;
    return solver->records ? PB_OK : pb_fail_memory(error);
}

static uint64_t room_for_paths(const pb_batch *batch) {
    uint64_t sites = batch->max_path_sites ? batch->max_path_sites : UINT64_MAX;
    size_t limit = pb_engine_max_memory(batch->solver->engine);
    if (!limit)
        return sites;
    size_t held = pb_solver_bytes(batch->solver);
    uint64_t spare = held < limit ? (limit - held) / sizeof(pb_site) : 0;
    return spare < sites ? spare : sites;
}

static pb_status get_ready(const pb_batch *batch, pb_error *error) {
    pb_solver *solver = batch->solver;
    uint32_t most_goals;
    uint64_t all_goals;
    pb_status status = count_goals(batch, &most_goals, &all_goals, error);
    if (status == PB_OK && !batch->is_planned)
        status = pb_solver_plan(batch, (pb_workload){.queries = batch->count, .goals = all_goals},
                                1, error);
    if (status == PB_OK)
        status = fit_records(solver, batch->count, error);
    if (status == PB_OK)
        status = pb_desks_ready(solver, batch->count, most_goals, error);
    return status == PB_OK ? pb_floods_ready(batch, error) : status;
}

pb_status pb_batch_run(pb_batch *batch, pb_error *error) {
    pb_solver *solver = batch->solver;
    if (!solver || (batch->count && (!batch->answers || (!batch->pairs && !batch->lists))))
        return pb_fail(error, PB_ERR_ARGUMENT, "the solver, queries and answers must not be NULL");
    solver->record_count = 0;
    solver->seconds = 0;
    solver->sharing.floods = solver->sharing.flooded_queries = 0;
    pb_path_store_reset(&solver->store, 0);
    if (!batch->count)
        return PB_OK;
    pb_status status = get_ready(batch, error);
    if (status != PB_OK)
        return status;

    double start = pb_now();
    pb_path_store_reset(&solver->store, room_for_paths(batch));
    status = pb_engine_run(solver->engine, solver->workers, answer_all, batch, error);
    pb_path_store_settle(&solver->store);
    pb_desks_even_out(solver);
    solver->seconds = pb_now() - start;
    if (status == PB_ERR_MEMORY && pb_path_store_is_full(&solver->store))
        return pb_fail(error, PB_ERR_MEMORY, "the batch's paths don't fit in the memory limit");
    solver->record_count = status == PB_OK ? batch->count : 0;
    return status;
}

pb_status pb_solve(pb_solver *solver, const pb_query *queries, size_t count, pb_answer *answers,
                   pb_error *error) {
    pb_batch batch = {.solver = solver, .pairs = queries, .count = count, .answers = answers};
    return pb_batch_run(&batch, error);
}

pb_status pb_solve_goals(pb_solver *solver, const pb_goals_query *queries, size_t count,
                         pb_answer *answers, pb_error *error) {
    pb_batch batch = {.solver = solver, .lists = queries, .count = count, .answers = answers};
    return pb_batch_run(&batch, error);
}

pb_status pb_solve_traced(pb_solver *solver, const pb_goals_query *query, pb_answer *answer,
                          uint8_t *visited, pb_error *error) {
    if (!solver || !visited)
        return pb_fail(error, PB_ERR_ARGUMENT, "the solver and `visited` must not be NULL");
    memset(visited, 0, solver->layout.sites);
    pb_batch batch = {
        .solver = solver, .lists = query, .count = 1, .answers = answer, .visited = visited};
    return pb_batch_run(&batch, error);
}

const pb_site *pb_solver_path(const pb_solver *solver, size_t index) {
    return index < solver->record_count ? solver->records[index].path : NULL;
}

void pb_solver_copy_paths(const pb_solver *solver, const pb_answer *answers, pb_site *sites) {
    for (size_t i = 0; i < solver->record_count; i++) {
        if (!answers[i].length)
            continue;
        memcpy(sites, solver->records[i].path, answers[i].length * sizeof *sites);
        sites += answers[i].length;
    }
}

bool pb_solver_detail(const pb_solver *solver, size_t index, pb_answer_detail *detail) {
    if (index >= solver->record_count)
        return false;
    const pb_record *record = &solver->records[index];
    pb_answer_detail whole = {
        sizeof whole,       record->goal,    record->end,  record->unsmoothed_cost,
        record->expansions, record->seconds, record->held, record->trail_seconds};
    pb_copy_sized(detail, &whole);
    return true;
}
