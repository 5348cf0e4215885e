/* The public calls for dense matrices: checks the options, and has the rows made in memory, or a
 * block at a time for a file. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/free_space.h"
#include "base/headings.h"
#include "base/pages.h"
#include "base/sized.h"
#include "matrix/any_heading.h"
#include "matrix/job.h"
#include "matrix/names.h"
#include "matrix/stream.h"

#define MAX_BYTES (UINT64_C(1) << 62)
#define BLOCK_BYTES ((size_t)128 << 20)
#define CACHED_BYTES                                                                               \
    ((size_t)16 << 20) /* a smaller block may still be in the cache when it is read */

typedef struct making {
    pb_matrix_job job;
    pb_matrix_options options;
    pb_matrix_report report;
    const pb_matrix_way *way;
    char *values;           /* of one block */
    pb_matrix_sink_fn sink; /* or NULL, if one block is the whole matrix */
    void *sink_context;
} making;

void pb_matrix_options_default(pb_matrix_options *options, size_t size) {
    static const pb_matrix_options defaults = {.size = sizeof defaults, .scale = 1};
    pb_fill_defaults(options, size, &defaults);
}

static pb_status check_sites(const pb_map *map, const char *noun, pb_site_list list,
                             uint64_t *count, uint64_t *blocked, pb_error *error) {
    if (!list.sites && list.count)
        return pb_fail(error, PB_ERR_ARGUMENT, "there are %zu %ss, but their list is NULL",
                       list.count, noun);
    *count = list.sites ? list.count : map->nodes;
    for (size_t i = 0; i < list.count; i++) {
        if (pb_first_state(&map->layout, list.sites[i]) >= map->layout.sites)
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "%s %zu is site %" PRIu32 ", but the map has only %" PRIu32 " sites",
                           noun, i, list.sites[i], map->layout.sites);
        *blocked += !pb_map_is_open(map, list.sites[i]);
    }
    return PB_OK;
}

static pb_status check_choices(const pb_matrix_options *options, pb_error *error) {
    if ((unsigned)options->type > PB_DTYPE_U16)
        return pb_fail(error, PB_ERR_ARGUMENT, "a matrix's type must be f64, f32, u32 or u16");
    if (!(options->scale > 0) || isinf(options->scale))
        return pb_fail(error, PB_ERR_ARGUMENT, "the scale must be positive and finite");
    if (options->scale != 1 && options->type <= PB_DTYPE_F32)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a scale applies only to u32 and u16; %s holds costs as they are",
                       pb_dtype_name(options->type));
    if (!pb_matrix_method_name(options->method))
        return pb_fail(error, PB_ERR_ARGUMENT, "there is no matrix method %u",
                       (unsigned)options->method);
    return PB_OK;
}

static pb_status measure(making *work, const pb_map *map, const pb_matrix_options *given,
                         pb_error *error) {
    pb_matrix_options *options = &work->options;
    pb_matrix_report *report = &work->report;
    if (!map)
        return pb_fail(error, PB_ERR_ARGUMENT, "the map must not be NULL");
    if (given && given->size < sizeof given->size)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the options have no size; fill them with pb_matrix_options_default first");
    pb_matrix_options_default(options, sizeof *options);
    pb_copy_sized(options, given);
    *report = (pb_matrix_report){.size = sizeof *report, .method = options->method};
    work->job.sources = (pb_site_list){options->sources, options->source_count};
    work->job.targets = (pb_site_list){options->targets, options->target_count};
    pb_status status = check_choices(options, error);
    if (status == PB_OK)
        status = check_sites(map, "source", work->job.sources, &report->rows,
                             &report->blocked_sources, error);
    if (status == PB_OK)
        status = check_sites(map, "target", work->job.targets, &report->columns,
                             &report->blocked_targets, error);
    if (status != PB_OK)
        return status;
    uint64_t row_bytes = report->columns * pb_dtype_size(options->type);
    if (row_bytes && report->rows > (MAX_BYTES - 1) / row_bytes)
        return pb_fail(error, PB_ERR_LIMIT,
                       "a matrix of %" PRIu64 " x %" PRIu64 " values would take 2^62 bytes or more",
                       report->rows, report->columns);
    report->bytes = report->rows * row_bytes;
    return PB_OK;
}

pb_status pb_matrix_measure(const pb_map *map, const pb_matrix_options *options,
                            pb_matrix_report *report, pb_error *error) {
    making work = {0};
    pb_status status = measure(&work, map, options, error);
    if (status == PB_OK)
        pb_copy_sized(report, &work.report);
    return status;
}

static pb_status write_block(pb_worker *worker, making *work, size_t values) {
    enum { AT_ONCE = 1 << 20 }; /* so that a cancellation need not wait for the whole block */
    double start = pb_now();
    pb_status status = PB_OK;
    for (size_t done = 0; done < values && status == PB_OK; done += AT_ONCE) {
        pb_error error;
        status = work->sink(work->sink_context, work->values + done * work->job.value_size,
                            pb_matrix_least(AT_ONCE, values - done), &error);
        status =
            status == PB_OK ? pb_advance(worker, 0) : pb_worker_fail(worker, status, error.message);
    }
    work->report.write_seconds += pb_now() - start;
    return status;
}

static pb_status fill_blocks(pb_worker *worker, void *context) {
    making *work = context;
    const pb_matrix_job *job = &work->job;
    pb_status status = PB_OK;
    pb_begin_stage(worker, "filling", work->report.rows * work->report.columns);
    for (size_t row = 0; row < job->sources.count && status == PB_OK; row += job->block_rows) {
        size_t rows = pb_matrix_least(job->block_rows, job->sources.count - row),
               mark = pb_scratch_mark(worker);
        pb_matrix_block block = {job, {job->sources.sites + row, rows}, work->values};
        status = work->way->fill(worker, &block);
        pb_scratch_rewind(worker, mark);
        if (status == PB_OK && work->sink)
            status = write_block(worker, work, rows * job->targets.count);
    }
    return status;
}

/* Takes the list of open sites and a file's block out of the room. A block gets a quarter of what
 * is left. */
static pb_status share_room(making *work, pb_error *error) {
    pb_matrix_job *job = &work->job;
    size_t limit = pb_engine_max_memory(job->engine),
           row_bytes = job->targets.count * job->value_size;
    size_t held = job->graph.map->nodes * sizeof(pb_site);
    /* A slower method is better than being killed for want of memory. */
    job->limit = job->room = limit ? limit : (size_t)(pb_usable_memory() / 2);
    job->block_rows = job->sources.count;
    if (work->sink) {
        size_t bytes = job->room > held ? pb_matrix_least(BLOCK_BYTES, (job->room - held) / 4) : 0;
        size_t rows = bytes / row_bytes;
        rows -= rows > PB_GROUP_LANES ? rows % PB_GROUP_LANES : 0;
        job->block_rows = pb_matrix_least(rows ? rows : 1, job->sources.count);
        held += job->block_rows * row_bytes;
    }
    job->format.past_cache = job->block_rows * row_bytes > CACHED_BYTES && row_bytes >= 256;
    pb_status status = pb_matrix_fit_workers(job, held, 0, error);
    job->room -= status == PB_OK ? held : 0;
    return status;
}

static pb_status prepare(making *work, const pb_map *map, pb_error *error) {
    pb_matrix_job *job = &work->job;
    job->graph.map = map;
    pb_status status = pb_engine_run(job->engine, 1, pb_arc_graph_survey, &job->graph, error);
    if (status != PB_OK)
        return status;
    job->kernels = pb_matrix_kernels_for(pb_engine_isa(job->engine), job->graph.wide);
    job->lower = pb_min_plus_for(pb_engine_isa(job->engine))->lower[job->graph.wide];
    status = pb_matrix_choose_format(job, &work->options, error);
    if (status == PB_OK)
        status = share_room(work, error);

    return status == PB_OK ? pb_matrix_plan(job, &work->report.method, &work->way, error) : status;
}

static pb_status run_prepared(making *work, pb_error *error) {
    pb_matrix_job *job = &work->job;
    size_t block_bytes = job->block_rows * job->targets.count * job->value_size;
    double start = pb_now();
    if (work->sink)
        work->values = pb_pages_alloc(block_bytes);
    pb_status status = PB_OK;
    if (work->values)
        status = pb_engine_run(job->engine, job->workers, fill_blocks, work, error);
    else
        status = pb_fail_memory(error);
    if (work->sink)
        pb_pages_free(work->values, block_bytes);

    work->way->release(job);
    work->report.seconds = pb_now() - start - work->report.write_seconds;
    work->report.lane_bits = job->graph.wide ? 64 : 32;
    work->report.workers = job->workers;
    return status;
}

static pb_status make(making *work, const pb_map *map, pb_error *error) {
    pb_matrix_job *job = &work->job;
    if (!work->report.bytes) {
        work->report.method = work->report.method ? work->report.method : PB_MATRIX_FLOODS;
        return PB_OK;
    }
    double start = pb_now();
    pb_site *open = malloc(((size_t)map->nodes + 1) * sizeof *open);
    if (!open)
        return pb_fail_memory(error);
    for (pb_site site = 0, count = 0; site < map->layout.sites; site++)
        if (pb_site_is_open(map, site))
            open[count++] = site;
    if (!job->sources.sites)
        job->sources = (pb_site_list){open, map->nodes};
    if (!job->targets.sites)
        job->targets = (pb_site_list){open, map->nodes};
    pb_map *graph = NULL;
    pb_site *nodes = NULL;
    pb_status status = PB_OK;
    if (pb_matrix_needs_graph(map, job, &work->report.method))
        status = pb_graph_of_headings(map, &job->sources, &job->targets, &graph, &nodes, error);
    if (status == PB_OK)
        status = prepare(work, graph ? graph : map, error);
    work->report.prepare_seconds = pb_now() - start;
    if (status == PB_OK)
        status = run_prepared(work, error);
    pb_arc_graph_free(&job->graph);
    pb_map_destroy(graph);
    free(nodes);
    free(open);
    return status;
}

pb_status pb_matrix_fill(pb_engine *engine, const pb_map *map, const pb_matrix_options *options,
                         void *values, size_t capacity, pb_matrix_report *report, pb_error *error) {
    making work = {.job.engine = engine, .values = values};
    if (!engine)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine must not be NULL");
    pb_status status = measure(&work, map, options, error);
    if (status != PB_OK)
        return status;
    if (work.report.bytes > (values ? capacity : 0))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the matrix takes %" PRIu64 " bytes, but there is room for %zu",
                       work.report.bytes, values ? capacity : 0);
    if ((uintptr_t)values % pb_dtype_size(work.options.type))
        return pb_fail(error, PB_ERR_ARGUMENT, "the values are not aligned for %s",
                       pb_dtype_name(work.options.type));
    status = make(&work, map, error);
    if (status == PB_OK)
        pb_copy_sized(report, &work.report);
    return status;
}

pb_status pb_matrix_stream(pb_engine *engine, const pb_map *map, const pb_matrix_options *options,
                           pb_matrix_sink_fn sink, void *context, pb_matrix_report *report,
                           pb_error *error) {
    making work = {.job.engine = engine, .sink = sink, .sink_context = context};
    pb_status status = measure(&work, map, options, error);
    if (status == PB_OK)
        status = make(&work, map, error);
    *report = work.report;
    return status;
}
