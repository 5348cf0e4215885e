/* Bakes a path table: a compressed path database (Strasser, Botea and Harabor, "Compressing Optimal
 * Paths with Run Length Encoding", 2015), built by the recursion that docs/baking.md describes. */
#include <pathbake/bake.h>

#include <inttypes.h>
#include <stdlib.h>

#include "bake/descend.h"
#include "bake/table_writer.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/sized.h"

/* What a bake is planned to take, apart from its sheets. */
enum {
    SHARED_BYTES_PER_SITE = 12,
    SHARED_BYTES_PER_SOURCE = 160,
    WORKER_BYTES_PER_SOURCE = 420,
    WORKER_BYTES = 1 << 20,
};

typedef struct bake {
    const pb_map *map;
    pb_isa isa;
    pb_bake_options options;
    pb_components components;
    pb_reach reach;
    pb_order order;
    pb_sheet_budget budget;
    pb_table_writer writer;
    pb_bake_report report;
} bake;

static const pb_bake_options default_options = {.size = sizeof default_options};

void pb_bake_options_default(pb_bake_options *options, size_t size) {
    pb_fill_defaults(options, size, &default_options);
}

/* Under a memory limit, workers beyond the first may take half of what is spare. The rest is for
 * the rows, whose size is not known yet. */
static pb_status plan_memory(bake *job, const pb_engine *engine, pb_error *error) {
    size_t limit = pb_engine_max_memory(engine);
    job->report.workers = pb_engine_threads(engine);
    job->budget.limit = SIZE_MAX;
    if (!limit)
        return PB_OK;
    uint64_t sources = (uint64_t)job->map->nodes + job->map->arc_count / PB_MAX_DEGREE;
    uint64_t each = sources * WORKER_BYTES_PER_SOURCE + WORKER_BYTES;
    uint64_t least = (uint64_t)job->map->layout.sites * SHARED_BYTES_PER_SITE +
                     sources * SHARED_BYTES_PER_SOURCE + each;
    if (least >= limit)
        return pb_fail(error, PB_ERR_MEMORY,
                       "baking this map needs %" PRIu64
                       " bytes and room for the table, but the memory limit is %zu",
                       least, limit);
    uint64_t more = (limit - least) / 2 / each;
    if (more < job->report.workers - 1)
        job->report.workers = (unsigned)more + 1;
    job->budget.limit = (size_t)(limit - least - (job->report.workers - 1) * each);
    return PB_OK;
}

static pb_status run_bake(pb_worker *worker, void *context) {
    bake *job = context;
    double start = pb_now();
    pb_status status = pb_order_find(worker, job->map, &job->components, &job->order);
    job->report.order_seconds = pb_now() - start;

    pb_root_graph root;
    if (status == PB_OK)
        status = pb_root_graph_make(worker, job->map, &job->components, &job->order, &root);
    if (status != PB_OK)
        return status;
    root.wide |= job->options.wide_lanes;
    job->report.lane_bits = root.wide ? 64 : 32;
    pb_flooder flooder = {&root, pb_lane_kernels_for(job->isa, root.wide)};
    status = pb_descend(worker, &flooder, &job->order.root, job->report.workers, &job->budget);

    pb_row_maker rows;
    pb_table_subject subject = {job->map, &job->components, &job->reach, &job->order};
    if (status == PB_OK)
        status = pb_row_maker_open(worker, &root, &job->order.root, &rows);
    if (status == PB_OK)
        status = pb_write_table(worker, &job->writer, &subject, &rows, job->report.workers);
    job->report.write_seconds = job->writer.seconds;
    job->report.seconds = pb_now() - start - job->writer.seconds;
    return status;
}

/* Leaves the table in job->writer. */
static pb_status bake_table(bake *job, pb_engine *engine, const pb_map *map,
                            const pb_bake_options *options, pb_error *error) {
    if (map->nodes > PB_MAX_LANE_NODES || map->arc_count > PB_MAX_LANE_NODES * PB_MAX_DEGREE)
        return pb_fail(error, PB_ERR_LIMIT,
                       "the map is too large to bake: it has %u nodes and %u arcs or links, and "
                       "the limits are %u and %u",
                       map->nodes, map->arc_count, PB_MAX_LANE_NODES,
                       PB_MAX_LANE_NODES * PB_MAX_DEGREE);
    job->map = map;
    job->isa = pb_engine_isa(engine);
    job->options = default_options;
    pb_copy_sized(&job->options, options);
    job->report = (pb_bake_report){.size = sizeof job->report, .nodes = map->nodes};

    double start = pb_now();
    pb_status status = plan_memory(job, engine, error);
    if (status == PB_OK)
        status = pb_components_find(map, &job->components, error);
    if (status == PB_OK)
        status = pb_reach_find(map, &job->components, &job->reach, error);
    job->report.prepare_seconds = pb_now() - start;
    if (status == PB_OK)
        status = pb_engine_run(engine, job->report.workers, run_bake, job, error);
    job->report.runs = job->writer.sections[PB_SECTION_RUNS].count;
    job->report.bytes = job->writer.size;
    pb_order_free(&job->order);
    pb_reach_free(&job->reach);
    pb_components_free(&job->components);
    return status;
}

pb_status pb_bake_file(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                       const char *path, pb_bake_report *report, pb_error *error) {
    if (!engine || !map || !path)
        return pb_fail(error, PB_ERR_ARGUMENT, "a bake needs an engine, a map and a path");
    bake job = {0};
    pb_status status = pb_output_open(path, &job.writer.file, error);
    if (status != PB_OK)
        return status;
    status = bake_table(&job, engine, map, options, error);
    if (status != PB_OK) {
        pb_output_discard(job.writer.file);
        return status;
    }
    double start = pb_now();
    status = pb_output_commit(job.writer.file, error);
    job.report.write_seconds += pb_now() - start;
    if (status == PB_OK)
        pb_copy_sized(report, &job.report);
    return status;
}

pb_status pb_bake_memory(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                         void **bytes, size_t *size, pb_bake_report *report, pb_error *error) {
    if (!engine || !map || !bytes || !size)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a bake needs an engine, a map and a place for the table");
    *bytes = NULL;
    *size = 0;
    bake job = {0};
    pb_status status = bake_table(&job, engine, map, options, error);
    if (status != PB_OK) {
        free(job.writer.memory);
        return status;
    }
    *size = (size_t)job.writer.size;
    void *trimmed = realloc(job.writer.memory, *size);
    *bytes = trimmed ? trimmed : job.writer.memory;
    pb_copy_sized(report, &job.report);
    return PB_OK;
}

void pb_bake_free(void *bytes) {
    free(bytes);
}
