/* Streams a file of queries in three stages: a window of rows is read; it is answered, in batches
 * small enough for their paths to be held; and each batch is checked and written. Every stage runs
 * on all cores. */
#include "solve/stream.h"

#include <math.h>
#include <pathbake/route.h>
#include <stdlib.h>

#include "base/sized.h"
#include "formats/query/places.h"
#include "formats/query/query_reader.h"

enum {
    WINDOW_ROWS = 1 << 16,
    FIRST_BATCH_PER_THREAD = 2048,
    USUAL_PATH_BATCH = 1 << 13,
    PATH_WORDS_PER_THREAD = 1 << 22, /* what a batch aims at */
    TEXT_BYTES_PER_WORKER = 1 << 26, /* of the memory limit, for each that reads and prints */
    ROWS_PER_WORKER = 1 << 10,
    PATH_OVERSHOOT = 4, /* how many times that it may take before it is cut */
};

typedef struct stream {
    const pb_answerer *answerer;
    pb_solve_file_options options;
    pb_query_reader *reader;
    pb_path_check path_check;
    pb_result_writer *writer;
    pb_window window;
    size_t window_capacity, query_size;
    pb_answer *answers;
    size_t largest_batch, next_batch;
    const pb_query_row *batch; /* the rows that `answers` are for */
    size_t batch_count;
    unsigned text_workers;
    uint64_t compared; /* the paths with a length in the file; the sums are over these */
    double cost_sum, expected_sum, excess_sum;
    pb_solve_report *report;
} stream;

void pb_solve_file_options_default(pb_solve_file_options *options, size_t size) {
    static const pb_solve_file_options defaults = {.size = sizeof defaults, .max_excess = -1};
    pb_fill_defaults(options, size, &defaults);
}

static pb_status list_queries(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const stream *job = context;
    const pb_window *window = &job->window;
    bool points = pb_has_points(job->answerer->layout);
    for (size_t i = begin; i < end; i++) {
        const pb_query_row *row = &window->rows[i];
        if (points)
            ((pb_route_query *)window->queries)[i] = pb_row_route(row);
        else
            ((pb_query *)window->queries)[i] = row->query;
    }
    return PB_OK;
}

static pb_status read_rows(pb_worker *worker, void *context) {
    stream *job = context;
    pb_window *window = &job->window;
    pb_status status = pb_query_reader_read_shared(worker, job->reader, window->rows,
                                                   job->window_capacity, &window->count);
    return status == PB_OK ? pb_for(worker, window->count, ROWS_PER_WORKER, list_queries, job)
                           : status;
}

static pb_status read_window(stream *job, pb_error *error) {
    pb_window *window = &job->window;
    pb_status status =
        pb_engine_run(job->answerer->runner->engine, job->text_workers, read_rows, job, error);
    size_t usual = job->largest_batch;
    if (job->answerer->builds_paths && usual > USUAL_PATH_BATCH)
        usual = USUAL_PATH_BATCH;
    window->batches = (uint32_t)((window->count + usual - 1) / usual);
    window->full = window->count == job->window_capacity;
    return status;
}

static void compare_cost(stream *job, const pb_query_row *row, double cost) {
    job->cost_sum += cost;
    job->expected_sum += row->expected;
    if (row->expected == 0)
        return;
    double over = cost - row->expected;
    double excess = fabs(over) <= row->tolerance ? 0 : over / row->expected;
    job->excess_sum += excess;
    if (job->compared++ == 0 || excess > job->report->worst_excess) {
        job->report->worst_excess = excess;
        job->report->worst_line = row->line;
    }
}

static void check_answer(stream *job, const pb_query_row *row, pb_answer answer) {
    if (row->expectation == PB_EXPECT_NOTHING && !row->path_fault)
        return;
    pb_answer judged = answer;
    if (row->expectation == PB_EXPECT_COST && answer.outcome == PB_FOUND) {
        compare_cost(job, row, answer.cost);
        if (answer.cost > row->expected && row->expected > 0)
            judged.cost = fmax(row->expected, answer.cost / job->answerer->bound);
    }
    job->report->checked++;
    if (!row->path_fault && answer.outcome != PB_OVER_BUDGET && pb_answer_matches(row, &judged))
        return;
    job->report->mismatches++;
    if (job->options.on_mismatch)
        job->options.on_mismatch(row, &answer, job->options.mismatch_context);
}

static pb_answer answer_at(const stream *job, size_t index) {
    const pb_layout *layout = job->answerer->layout;
    pb_answer answer = job->answers[index];
    if (answer.outcome == PB_OUT_OF_BOUNDS && layout->mesh)
        answer.outcome = pb_place_outcome(layout, job->batch[index].from, job->batch[index].to);
    return answer;
}

static pb_result result_at(const void *context, size_t index) {
    const stream *job = context;
    const pb_query_row *row = &job->batch[index];
    const pb_query_record *record = &job->answerer->runner->records[index];
    return (pb_result){
        row->from,       row->to,    answer_at(job, index), record->path, record->expansions,
        record->seconds, record->end};
}

static pb_status tally(pb_worker *worker, void *context) {
    (void)worker;
    const stream *job = context;
    pb_solve_report report = *job->report; /* a copy, which shares no cache line */
    for (size_t i = 0; i < job->batch_count; i++) {
        const pb_query_record *record = &job->answerer->runner->records[i];
        report.outcomes[answer_at(job, i).outcome]++;
        report.expansions += record->expansions;
        report.held += record->held;
        report.trail_seconds += record->trail_seconds;
    }
    report.queries += job->batch_count;
    *job->report = report;
    return PB_OK;
}

static pb_status write_results(pb_worker *worker, void *context) {
    const stream *job = context;
    pb_results results = {job->batch_count, job->answerer->runner->store.claimed, result_at, job};
    return job->writer ? pb_result_writer_write(worker, job->text_workers, job->writer, results)
                       : PB_OK;
}

static pb_status write_and_tally(pb_worker *worker, void *context) {
    return pb_fork(worker, write_results, context, tally, context);
}

/* The check runs outside the engine, which the caller's `on_mismatch` may want to use. */
static pb_status check_and_write(stream *job, const pb_query_row *rows, size_t count,
                                 pb_error *error) {
    const pb_runner *runner = job->answerer->runner;
    job->batch = rows;
    job->batch_count = count;
    for (size_t i = 0; job->options.check && i < count; i++) {
        pb_answer answer = answer_at(job, i);
        answer.cost = runner->records[i].unsmoothed_cost;
        check_answer(job, &rows[i], answer);
    }
    return pb_engine_run(runner->engine, job->text_workers, write_and_tally, job, error);
}

/* Sizes the next batch by the paths of the last. */
static void pace(stream *job, size_t count, uint64_t aim) {
    const pb_path_store *store = &job->answerer->runner->store;
    uint64_t per_query = store->claimed / count + 1;
    uint64_t fitting = (aim < store->limit / 2 ? aim : store->limit / 2) / per_query + 1;
    job->next_batch =
        store->claimed && fitting < job->largest_batch ? (size_t)fitting : job->largest_batch;
}

static pb_status answer_window(stream *job, pb_error *error) {
    const pb_answerer *answerer = job->answerer;
    const pb_runner *runner = answerer->runner;
    size_t rows = job->window.count;
    uint64_t aim = (uint64_t)PATH_WORDS_PER_THREAD * pb_engine_threads(runner->engine);
    uint64_t unread = pb_query_reader_guess_rest(job->reader, job->report->queries + rows);
    for (size_t done = 0; done < rows;) {
        size_t count = rows - done < job->next_batch ? rows - done : job->next_batch;
        pb_batch_part part = {count > 1 ? PATH_OVERSHOOT * aim : 0, job->report->queries,
                              rows - done - count + unread};
        pb_error failure;
        pb_status status =
            answerer->answer(answerer->owner, (char *)job->window.queries + done * job->query_size,
                             count, part, job->answers, job->report, &failure);
        job->report->seconds += runner->seconds;
        if (status == PB_ERR_MEMORY && pb_path_store_is_full(&runner->store) && count > 1) {
            job->next_batch = (count + 3) / 4;
            continue;
        }
        if (status != PB_OK)
            return pb_fail(error, status, "%s", failure.message);
        status = check_and_write(job, job->window.rows + done, count, error);
        if (status != PB_OK)
            return status;
        pace(job, count, aim);
        done += count;
    }
    return PB_OK;
}

static pb_status answer_all(stream *job, pb_error *error) {
    const pb_answerer *answerer = job->answerer;
    pb_status status;
    do {
        status = read_window(job, error);
        if (status == PB_OK && job->window.count && answerer->plan)
            status = answerer->plan(answerer->owner, &job->window, job->report, error);
        if (status == PB_OK)
            status = answer_window(job, error);
    } while (status == PB_OK && job->window.full);
    return status;
}

/* Under a memory limit, a batch's records may take a sixteenth of it. A plan shows in the paths, so
 * the window that it sees has a fixed size. */
static bool make_room(stream *job) {
    const pb_answerer *answerer = job->answerer;
    size_t limit = pb_engine_max_memory(answerer->runner->engine);
    size_t fitting = limit / 16 / sizeof(pb_query_record) + 1;
    unsigned threads = pb_engine_threads(answerer->runner->engine);
    size_t first = (size_t)FIRST_BATCH_PER_THREAD * threads;
    size_t affordable = limit / TEXT_BYTES_PER_WORKER + 1;
    job->text_workers = limit && affordable < threads ? (unsigned)affordable : threads;
    job->largest_batch = limit && fitting < WINDOW_ROWS ? fitting : WINDOW_ROWS;
    job->next_batch =
        answerer->builds_paths && first < job->largest_batch ? first : job->largest_batch;
    job->window_capacity = answerer->plan ? WINDOW_ROWS : job->largest_batch / 4 + 1;
    job->query_size = pb_has_points(answerer->layout) ? sizeof(pb_route_query) : sizeof(pb_query);
    job->window.rows = malloc(job->window_capacity * sizeof *job->window.rows);
    job->window.queries = malloc(job->window_capacity * job->query_size);
    job->answers = malloc(job->largest_batch * sizeof *job->answers);
    return job->window.rows && job->window.queries && job->answers;
}

static pb_status open_stream(stream *job, const char *path, pb_error *error) {
    const pb_layout *layout = job->answerer->layout;
    pb_status status = pb_query_reader_open(path, layout, &job->reader, error);
    if (status != PB_OK)
        return status;
    if (job->options.check && !pb_query_reader_has_costs(job->reader))
        return pb_fail(error, PB_ERR_ARGUMENT, "%s: nothing to check against: %s", path,
                       layout->mesh ? "on a mesh's graph, that takes a CSV with a 'cost' column"
                                    : "it has no 'cost' or 'length' column");
    if (job->options.check)
        status = pb_path_check_start(&job->path_check, job->reader, error);
    if (status != PB_OK)
        return status;
    if (!make_room(job))
        return pb_fail_memory(error);
    if (!job->options.results_path)
        return PB_OK;
    return pb_result_writer_open(job->options.results_path, layout, &job->answerer->fields,
                                 &job->writer, error);
}

pb_status pb_stream_file(const pb_answerer *answerer, const char *path,
                         const pb_solve_file_options *options, pb_solve_report *report,
                         pb_error *error) {
    stream job = {.answerer = answerer, .path_check = answerer->path_check, .report = report};
    pb_solve_file_options_default(&job.options, sizeof job.options);
    pb_copy_sized(&job.options, options);
    report->worst_excess = NAN;
    pb_status status = open_stream(&job, path, error);
    if (status == PB_OK)
        status = answer_all(&job, error);
    if (status == PB_OK && job.options.check && report->queries && !report->checked)
        status = pb_fail(error, PB_ERR_ARGUMENT,
                         "%s: nothing to check against: none of its rows gives a length", path);
    if (status == PB_OK && job.writer)
        status = pb_result_writer_commit(job.writer, error);
    else
        pb_result_writer_discard(job.writer);
    pb_query_reader_close(job.reader);
    pb_map_destroy(job.path_check.map_of_table);
    free(job.window.rows);
    free(job.window.queries);
    free(job.answers);
    report->stretch = job.expected_sum > 0 ? job.cost_sum / job.expected_sum : 1;
    report->mean_excess = job.compared ? job.excess_sum / (double)job.compared : NAN;
    return status;
}
