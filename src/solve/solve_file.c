/* Streams a file of queries through a solver: a window of rows is read at a time, and solved in
 * batches small enough for their paths to be held. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"
#include "formats/query/query_reader.h"
#include "solve/state.h"

enum {
    WINDOW_ROWS = 1 << 16,
    LONG_FILE_ROWS = 1 << 20, /* what `auto` plans for when a file fills the first window */
    FIRST_BATCH_PER_THREAD = 2048,
    USUAL_PATH_BATCH = 1 << 13,
    PATH_SITES_PER_THREAD = 1 << 22, /* what a batch aims at... */
    PATH_OVERSHOOT = 4,              /* ...and how many times that it may take */
};

typedef struct stream {
    pb_solver *solver;
    pb_solve_file_options options;
    pb_query_reader *reader;
    pb_result_writer *writer;
    pb_query_row *rows;
    pb_query *queries;
    pb_answer *answers;
    size_t largest_batch;
    size_t batch_size;                  /* for the next batch */
    double found_costs, expected_costs; /* of the paths that were checked */
    pb_solve_report report;
} stream;

void pb_solve_file_options_default(pb_solve_file_options *options, size_t size) {
    static const pb_solve_file_options defaults = {.size = sizeof defaults};
    pb_fill_defaults(options, size, &defaults);
}

static void check_answer(stream *job, const pb_query_row *row, pb_answer answer) {
    if (row->expectation == PB_EXPECT_NOTHING)
        return;
    /* A weighted search is right anywhere from the optimum up to its bound, and a guided one has
     * no bound. */
    const pb_solver_options *options = &job->solver->options;
    double bound =
        pb_algorithm_is_guided(options->algorithm) ? INFINITY : options->heuristic_weight;
    pb_answer judged = answer;
    if (row->expectation == PB_EXPECT_COST && answer.cost > row->expected)
        judged.cost = fmax(row->expected, answer.cost / bound);
    if (row->expectation == PB_EXPECT_COST && answer.outcome == PB_FOUND) {
        job->found_costs += answer.cost;
        job->expected_costs += row->expected;
    }
    job->report.checked++;
    if (answer.outcome != PB_OVER_BUDGET && pb_answer_matches(row, &judged))
        return;
    job->report.mismatches++;
    if (job->options.on_mismatch)
        job->options.on_mismatch(row, &answer, job->options.mismatch_context);
}

static pb_status pass_on(stream *job, const pb_query_row *rows, size_t count, pb_error *error) {
    for (size_t i = 0; i < count; i++) {
        const pb_record *record = &job->solver->records[i];
        pb_answer answer = job->answers[i];
        if (answer.outcome == PB_OUT_OF_BOUNDS && job->solver->layout.mesh)
            answer.outcome = pb_place_outcome(&job->solver->layout, rows[i].from, rows[i].to);
        job->report.queries++;
        job->report.outcomes[answer.outcome]++;
        job->report.expansions += record->expansions;
        job->report.held += record->held;
        job->report.trail_seconds += record->trail_seconds;
        if (job->options.check)
            check_answer(job, &rows[i],
                         (pb_answer){record->unsmoothed_cost, answer.length, answer.outcome});
        if (!job->writer)
            continue;
        pb_result result = {rows[i].from,       rows[i].to,      answer,     record->path,
                            record->expansions, record->seconds, record->end};
        pb_status status = pb_result_writer_write(job->writer, &result, error);
        if (status != PB_OK)
            return status;
    }
    return PB_OK;
}

/* Sizes the next batch by the paths of the last. */
static void pace(stream *job, size_t count, uint64_t aim) {
    const pb_path_store *store = &job->solver->store;
    uint64_t per_query = store->claimed / count + 1;
    uint64_t fitting = (aim < store->limit / 2 ? aim : store->limit / 2) / per_query + 1;
    job->batch_size =
        store->claimed && fitting < job->largest_batch ? (size_t)fitting : job->largest_batch;
}

static pb_status solve_window(stream *job, size_t rows, pb_error *error) {
    pb_solver *solver = job->solver;
    uint64_t aim = (uint64_t)PATH_SITES_PER_THREAD * pb_engine_threads(solver->engine);
    uint64_t unread = pb_query_reader_guess_rest(job->reader, job->report.queries + rows);
    for (size_t done = 0; done < rows;) {
        size_t count = rows - done < job->batch_size ? rows - done : job->batch_size;
        pb_batch batch = {.solver = solver,
                          .pairs = job->queries + done,
                          .count = count,
                          .answers = job->answers,
                          .max_path_sites = count > 1 ? PATH_OVERSHOOT * aim : 0,
                          .queries_before = job->report.queries,
                          .queries_after = rows - done - count + unread,
                          .is_planned = true};
        pb_error failure;
        pb_status status = pb_batch_run(&batch, &failure);
        job->report.seconds += solver->seconds;
        if (status == PB_ERR_MEMORY && pb_path_store_is_full(&solver->store) && count > 1) {
            job->batch_size = (count + 3) / 4;
            continue;
        }
        if (status != PB_OK)
            return pb_fail(error, status, "%s", failure.message);
        status = pass_on(job, job->rows + done, count, error);
        if (status != PB_OK)
            return status;
        job->report.flooded_queries += solver->sharing.flooded_queries;
        pace(job, count, aim);
        done += count;
    }
    return PB_OK;
}

/* Floods are planned for a whole window, since the size of a batch depends on the threads. */
static pb_status plan_window(stream *job, size_t rows, pb_error *error) {
    for (size_t i = 0; i < rows; i++)
        job->queries[i] = job->rows[i].query;
    size_t usual = job->largest_batch;
    if (pb_solver_builds_paths(job->solver) && usual > USUAL_PATH_BATCH)
        usual = USUAL_PATH_BATCH;
    uint64_t expected = rows < WINDOW_ROWS ? rows : LONG_FILE_ROWS;
    pb_batch window = {.solver = job->solver, .pairs = job->queries, .count = rows};
    pb_status status =
        pb_solver_plan(&window, (pb_workload){.queries = expected, .goals = expected},
                       (uint32_t)((rows + usual - 1) / usual), error);
    job->report.floods += job->solver->sharing.flooded_goals;
    return status;
}

static pb_status solve_all(stream *job, pb_error *error) {
    size_t rows;
    do {
        pb_status status = pb_query_reader_read(job->reader, job->rows, WINDOW_ROWS, &rows, error);
        if (status == PB_OK && rows)
            status = plan_window(job, rows, error);
        if (status == PB_OK)
            status = solve_window(job, rows, error);
        if (status != PB_OK)
            return status;
    } while (rows == WINDOW_ROWS);
    return PB_OK;
}

/* Under a memory limit, the solver's records of a batch may take a sixteenth of it. */
static size_t largest_batch(const pb_solver *solver) {
    size_t limit = pb_engine_max_memory(solver->engine);
    size_t fitting = limit / 16 / sizeof(pb_record) + 1;
    return limit && fitting < WINDOW_ROWS ? fitting : WINDOW_ROWS;
}

static pb_status open_stream(stream *job, const char *path, pb_error *error) {
    const pb_solver *solver = job->solver;
    pb_status status = pb_query_reader_open(path, &solver->layout, &job->reader, error);
    if (status != PB_OK)
        return status;
    if (job->options.check && !pb_query_reader_has_costs(job->reader))
        return pb_fail(error, PB_ERR_ARGUMENT, "%s: nothing to check against: %s", path,
                       solver->layout.mesh
                           ? "on a mesh's graph, that takes a CSV with a 'cost' column"
                           : "it has no 'cost' or 'length' column");
    size_t first = (size_t)FIRST_BATCH_PER_THREAD * pb_engine_threads(solver->engine);
    job->largest_batch = largest_batch(solver);
    job->batch_size =
        pb_solver_builds_paths(solver) && first < job->largest_batch ? first : job->largest_batch;
    job->rows = malloc(WINDOW_ROWS * sizeof *job->rows);
    job->queries = malloc(WINDOW_ROWS * sizeof *job->queries);
    job->answers = malloc(job->largest_batch * sizeof *job->answers);
    if (!job->rows || !job->queries || !job->answers)
        return pb_fail_memory(error);
    if (!job->options.results_path)
        return PB_OK;
    pb_result_options fields = {.size = sizeof fields,
                                .expansions = solver->options.effort,
                                .seconds = solver->options.effort,
                                .paths = solver->options.paths,
                                .ends = solver->options.nearest};
    return pb_result_writer_open(job->options.results_path, &solver->layout, &fields, &job->writer,
                                 error);
}

pb_status pb_solve_file(pb_solver *solver, const char *queries_path,
                        const pb_solve_file_options *options, pb_solve_report *report,
                        pb_error *error) {
    if (!solver)
        return pb_fail(error, PB_ERR_ARGUMENT, "the solver must not be NULL");
    stream job = {.solver = solver, .report = {.size = sizeof job.report}};
    pb_solve_file_options_default(&job.options, sizeof job.options);
    pb_copy_sized(&job.options, options);
    pb_status status = open_stream(&job, queries_path, error);
    if (status == PB_OK)
        status = solve_all(&job, error);
    if (status == PB_OK && job.options.check && job.report.queries && !job.report.checked)
        status =
            pb_fail(error, PB_ERR_ARGUMENT,
                    "%s: nothing to check against: none of its rows gives a length", queries_path);
    if (status == PB_OK && job.writer)
        status = pb_result_writer_commit(job.writer, error);
    else
        pb_result_writer_discard(job.writer);
    pb_query_reader_close(job.reader);
    free(job.rows);
    free(job.queries);
    free(job.answers);
    job.report.prepare_seconds = solver->prepare_seconds;
    job.report.stretch = job.expected_costs > 0 ? job.found_costs / job.expected_costs : 1;
    pb_copy_sized(report, &job.report);
    return status;
}
