/* Our searches and tables, as contenders. */
#include <pathbake/bake.h>

#include "solve/state.h"
#include "sweep/trial.h"

typedef struct solving {
    void *table_bytes;
    pb_table table;
    pb_solver *solver;
} solving;

static pb_solver_options solver_options(const pb_trial *trial) {
    pb_solver_options options;
    pb_solver_options_default(&options, sizeof options);
    options.algorithm = trial->contender->algorithm;
    options.heuristic_weight = trial->contender->weight;
    options.expected_queries = trial->workload->count;
    options.paths = options.effort = true;
    options.trek = &trial->workload->trek;
    return options;
}

static pb_status prepare_search(pb_trial *trial, pb_error *error) {
    if (pb_refuse_changes(trial, error) != PB_OK)
        return PB_ERR_LIMIT;
    const char *refusal = pb_algorithm_refusal(trial->contender->algorithm, trial->workload->map);
    if (refusal)
        return pb_fail(error, PB_ERR_LIMIT, "%s", refusal);
    pb_solver_options options = solver_options(trial);
    return pb_solver_from_map(trial->engine, trial->workload->map, &options,
                              &((solving *)trial->state)->solver, error);
}

static pb_status prepare_table(pb_trial *trial, pb_error *error) {
    if (pb_refuse_changes(trial, error) != PB_OK)
        return PB_ERR_LIMIT;
    solving *self = trial->state;
    pb_bake_options baking;
    pb_bake_options_default(&baking, sizeof baking);
    baking.method = trial->contender->method;
    pb_bake_report report = {.size = sizeof report};
    size_t size;
    pb_status status = pb_bake_memory(trial->engine, trial->workload->map, &baking,
                                      &self->table_bytes, &size, &report, error);
    if (status == PB_ERR_ARGUMENT && baking.method != PB_TABLE_AUTO)
        return PB_ERR_LIMIT;
    if (status == PB_OK)
        status = pb_table_open_memory(&self->table, self->table_bytes, size, 0, error);
    if (status != PB_OK)
        return status;
    pb_sweep_record *record = trial->record;
    record->chosen = pb_table_method_name(report.method);
    record->prepare_seconds = report.prepare_seconds + report.seconds + report.write_seconds;
    record->memory_bytes = record->table_bytes = size;
    pb_solver_options options = solver_options(trial);
    return pb_solver_from_table(trial->engine, &self->table, &options, &self->solver, error);
}

static pb_status solve(const pb_trial *trial, bool times_each, pb_pass *pass, pb_error *error) {
    pb_solver *solver = ((solving *)trial->state)->solver;
    solver->options.effort = times_each;
    pb_status status =
        pb_solve(solver, trial->workload->queries + pass->first, pass->count, pass->answers, error);
    for (size_t i = 0; status == PB_OK && i < pass->count; i++) {
        const pb_query_record *detail = &solver->runner.records[i];
        pass->paths[i] = pb_solver_path(solver, i);
        pass->expansions += detail->expansions;
        pass->held += detail->held;
        if (times_each)
            pass->times[i] = detail->seconds;
    }
    pass->seconds = solver->runner.seconds;
    return status;
}

static pb_status run_search(pb_trial *trial, pb_pass *pass, pb_error *error) {
    const pb_solver *solver = ((solving *)trial->state)->solver;
    pb_status status = solve(trial, true, pass, error);
    if (trial->contender->algorithm == PB_ALGORITHM_AUTO)
        trial->record->chosen = pb_algorithm_name(solver->algorithm);
    trial->record->prepare_seconds = solver->prepare_seconds;
    trial->record->memory_bytes = pb_solver_bytes(solver) - pb_runner_record_bytes(&solver->runner);
    return status;
}

/* A table's batch walks many paths at once, so timing each query takes a batch of its own. */
static pb_status run_table(pb_trial *trial, pb_pass *pass, pb_error *error) {
    pb_status status = solve(trial, true, pass, error);
    return status == PB_OK ? solve(trial, false, pass, error) : status;
}

static void release(pb_trial *trial) {
    const solving *self = trial->state;
    pb_solver_destroy(self->solver);
    pb_bake_free(self->table_bytes);
}

const pb_contender_kind pb_search_contender = {.state_size = sizeof(solving),
                                               .prepare = prepare_search,
                                               .run = run_search,
                                               .release = release};
const pb_contender_kind pb_table_contender = {
    .state_size = sizeof(solving), .prepare = prepare_table, .run = run_table, .release = release};
