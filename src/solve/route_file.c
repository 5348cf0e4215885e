/* Streams a file of queries through a router, a batch at a time, and checks the lengths. */
#include <math.h>

#include "base/sized.h"
#include "formats/query/route_files.h"
#include "solve/router.h"

enum { BATCH_ROWS = 1 << 14, LIMITED_BYTES_PER_ROW = 1 << 14 };

typedef struct route_stream {
    pb_router *router;
    pb_route_file_options options;
    pb_route_reader *reader;
    pb_route_writer writer;
    pb_route_report report;
    uint64_t compared;
    double excess_sum;
    pb_route_row rows[BATCH_ROWS];
    pb_route_query queries[BATCH_ROWS];
    pb_route routes[BATCH_ROWS];
} route_stream;

void pb_route_file_options_default(pb_route_file_options *options, size_t size) {
    static const pb_route_file_options defaults = {.size = sizeof defaults, .max_excess = -1};
    pb_fill_defaults(options, size, &defaults);
}

/* Notes the excess of a path that the row has a length for, and says whether that is allowed. */
static bool length_matches(route_stream *job, const pb_route_row *row, double length) {
    double over = fabs(length - row->expected) <= row->tolerance ? 0 : length - row->expected;
    if (row->expected == 0)
        return over == 0;
    double excess = over / row->expected;
    job->excess_sum += excess;
    if (job->compared++ == 0 || excess > job->report.worst_excess) {
        job->report.worst_excess = excess;
        job->report.worst_line = row->line;
    }
    return excess >= 0 && excess <= job->options.max_excess;
}

static void check_route(route_stream *job, const pb_route_row *row, const pb_route *route) {
    if (row->expectation == PB_EXPECT_NOTHING)
        return;
    job->report.checked++;
    bool found = route->outcome == PB_FOUND;
    if (row->expectation == PB_EXPECT_NO_PATH ? !found
                                              : found && length_matches(job, row, route->length))
        return;
    job->report.mismatches++;
    if (job->options.on_mismatch)
        job->options.on_mismatch(row, route, job->options.mismatch_context);
}

static pb_status route_rows(route_stream *job, size_t count, pb_error *error) {
    for (size_t i = 0; i < count; i++)
        job->queries[i] = job->rows[i].query;
    pb_status status = pb_route_batch(job->router, job->queries, count, job->routes, error);
    if (status != PB_OK)
        return status;
    pb_router_info info = {.size = sizeof info};
    pb_router_describe(job->router, &info);
    job->report.seconds += info.seconds;
    job->report.queries += count;
    for (size_t i = 0; i < count; i++) {
        const pb_route *route = &job->routes[i];
        job->report.outcomes[route->outcome]++;
        job->report.nodes += route->nodes;
        if (job->options.check)
            check_route(job, &job->rows[i], route);
        if (job->writer.printer.output)
            pb_route_writer_write(&job->writer, &job->queries[i], route,
                                  pb_router_path(job->router, i));
    }
    return job->writer.printer.status;
}

static pb_status route_stream_all(route_stream *job, const char *path, pb_error *error) {
    const pb_router_plan *plan = pb_router_plan_of(job->router);
    if (isnan(job->options.max_excess))
        return pb_fail(error, PB_ERR_ARGUMENT, "the greatest excess must be a number, not nan");
    if (job->options.max_excess < 0)
        job->options.max_excess = plan->exact ? 0 : INFINITY;
    pb_status status = pb_route_reader_open(path, plan->up, &job->reader, error);
    if (status != PB_OK)
        return status;
    if (job->options.check && !pb_route_reader_has_lengths(job->reader))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "%s: nothing to check against: it has no 'cost' or 'length' column", path);
    job->writer = (pb_route_writer){
        {.error = error}, plan->up, job->options.nodes, plan->options.paths, false};
    if (job->options.results_path)
        status = pb_route_writer_open(&job->writer, job->options.results_path);
    size_t limit = pb_engine_max_memory(pb_router_engine(job->router));
    size_t fitting = limit / LIMITED_BYTES_PER_ROW + 1;
    size_t wanted = limit && fitting < BATCH_ROWS ? fitting : BATCH_ROWS;
    for (size_t count = wanted; status == PB_OK && count == wanted;) {
        status = pb_route_reader_read(job->reader, job->rows, wanted, &count, error);
        if (status == PB_OK && count > 0)
            status = route_rows(job, count, error);
    }
    if (status == PB_OK && job->options.check && job->report.queries && !job->report.checked)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "%s: nothing to check against: none of its rows gives a length", path);
    return status;
}

pb_status pb_route_file(pb_router *router, const char *queries_path,
                        const pb_route_file_options *options, pb_route_report *report,
                        pb_error *error) {
    route_stream *job = calloc(1, sizeof *job);
    if (!job)
        return pb_fail_memory(error);
    job->router = router;
    job->report = (pb_route_report){.size = sizeof job->report, .worst_excess = NAN};
    pb_route_file_options_default(&job->options, sizeof job->options);
    pb_copy_sized(&job->options, options);
    pb_status status = route_stream_all(job, queries_path, error);
    if (status == PB_OK && job->writer.printer.output)
        status = pb_output_commit(job->writer.printer.output, error);
    else
        pb_output_discard(job->writer.printer.output);
    pb_route_reader_close(job->reader);
    job->report.mean_excess = job->compared ? job->excess_sum / (double)job->compared : NAN;
    pb_copy_sized(report, &job->report);
    free(job);
    return status;
}
