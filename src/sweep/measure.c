/* Times one algorithm at one thread count on one workload. */
#include <pathbake/bake.h>

#include "engine/state.h"
#include "sweep/sweep.h"

/* Queries solved at once, since their paths are all held until they are checked. */
enum { BATCH = 16384 };

typedef struct trial {
    pb_engine *checker, *engine;
    pb_sweep_workload *workload;
    pb_sweep_record *record;
    void *table_bytes;
    pb_table table;
    pb_solver *solver;
    pb_answer *answers;
    double *times; /* by query */
} trial;

static bool follow_checker(const pb_progress *progress, void *context) {
    pb_engine *checker = context;
    return !atomic_load(&checker->cancelled) &&
           (!checker->options.progress ||
            checker->options.progress(progress, checker->options.progress_context));
}

/* Each trial has a new engine, so that none inherits another's warm memory. */
static pb_status start_engine(trial *run, pb_error *error) {
    pb_engine_options options = run->checker->options;
    options.threads = run->record->threads;
    options.progress = follow_checker;
    options.progress_context = run->checker;
    return pb_engine_create(&options, &run->engine, error);
}

static pb_solver_options solver_options(const trial *run, pb_algorithm algorithm, bool time_each) {
    pb_solver_options options;
    pb_solver_options_default(&options, sizeof options);
    options.algorithm = algorithm;
    options.expected_queries = run->workload->count;
    options.paths = true;
    options.effort = time_each;
    options.trek = &run->workload->trek;
    return options;
}

static pb_status prepare_table(trial *run, pb_error *error) {
    pb_bake_report report = {.size = sizeof report};
    size_t size;
    pb_status status = pb_bake_memory(run->engine, run->workload->map, NULL, &run->table_bytes,
                                      &size, &report, error);
    if (status == PB_OK)
        status = pb_table_open_memory(&run->table, run->table_bytes, size, 0, error);
    if (status != PB_OK)
        return status;
    run->record->prepare_seconds = report.prepare_seconds + report.seconds + report.write_seconds;
    run->record->memory_bytes = size;
    pb_solver_options options = solver_options(run, PB_ALGORITHM_AUTO, false);
    return pb_solver_from_table(run->engine, &run->table, &options, &run->solver, error);
}

/* Returns PB_ERR_LIMIT if the algorithm does not take this map. */
static pb_status prepare(trial *run, pb_error *error) {
    pb_algorithm algorithm;
    if (pb_algorithm_parse(run->record->algorithm, &algorithm, NULL) != PB_OK)
        return prepare_table(run, error);
    pb_solver_options options = solver_options(run, algorithm, true);
    const char *refusal = pb_algorithm_refusal(algorithm, run->workload->map);
    if (refusal)
        return pb_fail(error, PB_ERR_LIMIT, "%s", refusal);
    return pb_solver_from_map(run->engine, run->workload->map, &options, &run->solver, error);
}

static pb_status solve_batch(trial *run, size_t first, size_t count, pb_error *note) {
    pb_status status =
        pb_solve(run->solver, run->workload->queries + first, count, run->answers, note);
    if (status != PB_OK)
        return status;
    pb_solver_info info = {.size = sizeof info};
    pb_solver_describe(run->solver, &info);
    run->record->seconds += info.seconds;
    for (size_t i = 0; i < count; i++) {
        pb_answer_detail detail = {.size = sizeof detail};
        pb_solver_detail(run->solver, i, &detail);
        run->record->expansions += detail.expansions;
        run->record->held += detail.held;
        run->times[first + i] = detail.seconds;
    }
    return pb_sweep_check(run->checker, run->workload, run->solver, run->answers, first, count,
                          run->record, note, note);
}

static int compare_times(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

void pb_summarise_times(double *times, size_t count, pb_sweep_record *record) {
    qsort(times, count, sizeof *times, compare_times);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += times[i];
    record->mean_seconds = sum / (double)count;
    record->median_seconds = (times[(count - 1) / 2] + times[count / 2]) / 2;
    record->p99_seconds = times[count - 1 - count / 100];
}

static pb_status solve_all(trial *run, pb_error *note) {
    size_t count = run->workload->count;
    for (size_t first = 0; first < count; first += BATCH) {
        pb_status status =
            solve_batch(run, first, count - first < BATCH ? count - first : BATCH, note);
        if (status != PB_OK)
            return status;
    }
    pb_sweep_record *record = run->record;
    pb_solver_info info = {.size = sizeof info};
    pb_solver_describe(run->solver, &info);
    record->chosen = info.uses_table ? record->algorithm : pb_algorithm_name(info.algorithm);
    record->prepare_seconds += info.prepare_seconds;
    record->memory_bytes += info.memory_bytes;
    pb_summarise_times(run->times, count, record);
    return PB_OK;
}

/* A table's batch walks many paths at once, so timing each query takes a pass of its own. */
static pb_status time_table_queries(const trial *run, pb_error *note) {
    pb_sweep_record *record = run->record, singly = {0};
    trial pass = *run;
    pass.record = &singly;
    pb_solver_options options = solver_options(run, PB_ALGORITHM_AUTO, true);
    pb_status status = pb_solver_from_table(run->engine, &run->table, &options, &pass.solver, note);
    if (status == PB_OK)
        status = solve_all(&pass, note);
    pb_solver_destroy(pass.solver);
    record->mean_seconds = singly.mean_seconds;
    record->median_seconds = singly.median_seconds;
    record->p99_seconds = singly.p99_seconds;
    if (singly.wrong > record->wrong)
        record->wrong = singly.wrong;
    return status;
}

static pb_status run_trial(trial *run, pb_error *note) {
    run->answers = calloc(BATCH, sizeof *run->answers);
    run->times = calloc(run->workload->count, sizeof *run->times);
    if (!run->answers || !run->times)
        return pb_fail_memory(note);
    pb_status status = start_engine(run, note);
    if (status == PB_OK)
        status = prepare(run, note);
    if (status == PB_OK)
        status = solve_all(run, note);
    if (status == PB_OK && run->table_bytes)
        status = time_table_queries(run, note);
    return status;
}

void pb_sweep_measure(pb_engine *checker, pb_sweep_workload *workload, pb_sweep_record *record,
                      pb_error *note) {
    pb_sweep_record measured = *record;
    trial run = {.checker = checker, .workload = workload, .record = &measured};
    pb_status status = run_trial(&run, note);
    if (status == PB_OK || (measured.wrong && status != PB_ERR_CANCELLED)) {
        /* A later failure must not hide a wrong answer. */
        *record = measured;
        record->verdict = measured.wrong ? PB_VERDICT_WRONG : PB_VERDICT_OK;
    } else if (status == PB_ERR_LIMIT) {
        record->verdict = PB_VERDICT_SKIPPED;
    } else {
        record->verdict = PB_VERDICT_FAILED;
        record->status = status;
    }
    free(run.answers);
    free(run.times);
    pb_solver_destroy(run.solver);
    pb_bake_free(run.table_bytes);
    pb_engine_destroy(run.engine);
}
