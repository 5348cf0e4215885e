/* Bakes a path table, or predicts a bake, by the method that was asked for or that suits the map.
 */
#include <math.h>
#include <stdlib.h>

#include "bake/choose.h"
#include "bake/current.h"
#include "bake/map_sections.h"
#include "bake/moves/plan.h"
#include "base/array.h"
#include "base/clock.h"
#include "base/cpus.h"
#include "base/error.h"
#include "base/sized.h"

/* A compressed path database (Strasser, Botea and Harabor, "Compressing Optimal Paths with Run
 * Length Encoding", 2015). */
static pb_status bake_moves(pb_plan *plan, const char *path, pb_fragment_store *store,
                            pb_table_writer *writer, pb_error *error) {
    pb_status status = pb_plan_start(plan, error);
    if (status == PB_OK)
        status = pb_plan_order(plan, error);
    if (status == PB_OK)
        status = pb_plan_open_store(plan, path, store, error);
    if (status == PB_OK)
        status = pb_plan_bake(plan, 0, plan->pieces.count, store, error);
    return status == PB_OK ? pb_plan_write(plan, store, writer, error) : status;
}

typedef struct table_end {
    const pb_bake_job *job;
    const pb_label_baker *baker;
    pb_table_writer *writer;
} table_end;

static pb_status write_map(pb_worker *worker, void *context) {
    const table_end *end = context;
    pb_status status =
        end->baker->heeds_goal ? pb_write_goal(worker, end->job, end->writer) : PB_OK;
    pb_table_coding coding = {.coding = end->baker->coding};
    return status == PB_OK ? pb_finish_map_table(worker, end->job, coding, end->writer) : status;
}

static pb_status bake_labels(pb_bake_job *job, const pb_label_baker *baker, pb_table_writer *writer,
                             pb_error *error) {
    double start = pb_now();
    if (pb_start_map_table(job->map, pb_tag_count(baker->tags) + baker->heeds_goal, writer) !=
        PB_OK)
        return pb_fail_memory(error);
    pb_status status = baker->bake(job, writer, error);
    if (status == PB_OK)
        status = pb_engine_run(job->engine, job->report.workers, write_map,
                               &(table_end){job, baker, writer}, error);
    job->report.seconds = pb_now() - start - writer->seconds;
    job->report.write_seconds = writer->seconds;
    job->report.bytes = writer->size;
    return status;
}

/* `path` is NULL if the writer has no file. */
static pb_status bake(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                      const char *path, pb_table_writer *writer, pb_bake_report *report,
                      pb_error *error) {
    pb_plan plan = {0};
    pb_fragment_store store = {0};
    const pb_label_baker *baker = NULL;
    pb_status status = pb_bake_job_open(&plan.job, engine, map, options, error);
    if (status == PB_OK)
        status = pb_choose_method(&plan.job, &baker, error);
    if (status == PB_OK)
        status = baker ? bake_labels(&plan.job, baker, writer, error)
                       : bake_moves(&plan, path, &store, writer, error);
    return pb_plan_conclude(&plan, &store, writer->file, status, report, error);
}

pb_status pb_bake_file(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                       const char *path, pb_bake_report *report, pb_error *error) {
    if (!engine || !map || !path)
        return pb_fail(error, PB_ERR_ARGUMENT, "a bake needs an engine, a map and a path");
    pb_table_writer writer = {0};
    pb_status status = pb_output_open(path, &writer.file, error);
    return status == PB_OK ? bake(engine, map, options, path, &writer, report, error) : status;
}

pb_status pb_bake_memory(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                         void **bytes, size_t *size, pb_bake_report *report, pb_error *error) {
    if (!engine || !map || !bytes || !size)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a bake needs an engine, a map and a place for the table");
    *bytes = NULL;
    *size = 0;
    pb_table_writer writer = {0};
    pb_status status = bake(engine, map, options, NULL, &writer, report, error);
    if (status != PB_OK) {
        free(writer.memory);
        return status;
    }
    *size = (size_t)writer.size;
    (void)PB_RESIZE(writer.memory, *size); /* if this fails, the spare room stays */
    *bytes = writer.memory;
    return PB_OK;
}

void pb_bake_free(void *bytes) {
    free(bytes);
}

static pb_status estimate_labels(const pb_bake_job *job, const pb_label_baker *baker,
                                 pb_bake_estimate *estimate, pb_error *error) {
    const double process_bytes = 5 << 20, bytes_per_site = 8, bytes_per_arc = 20;
    pb_forecast forecast = {0};
    pb_status status = baker->forecast(job, &forecast, error);
    double cores = fmin(job->report.workers, pb_usable_cpus());
    *estimate = (pb_bake_estimate){
        .seconds = job->report.prepare_seconds + forecast.serial_seconds +
                   forecast.parallel_seconds / cores,
        .memory_bytes = (uint64_t)(process_bytes + bytes_per_site * job->map->layout.sites +
                                   bytes_per_arc * job->map->arc_count + forecast.memory_bytes),
        .table_bytes = (uint64_t)forecast.table_bytes + pb_map_table_bytes(job),
        .nodes = job->map->nodes,
        .workers = job->report.workers};
    return status;
}

pb_status pb_estimate_bake(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                           pb_bake_estimate *estimate, pb_error *error) {
    if (!engine || !map || !estimate)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "an estimate needs an engine, a map and a place for the result");
    double start = pb_now();
    pb_plan plan = {0};
    pb_bake_estimate result = {0};
    const pb_label_baker *baker = NULL;
    pb_status status = pb_bake_job_open(&plan.job, engine, map, options, error);
    if (status == PB_OK)
        status = pb_choose_method(&plan.job, &baker, error);
    if (status == PB_OK)
        status =
            baker ? estimate_labels(&plan.job, baker, &result, error) : pb_plan_start(&plan, error);
    if (status == PB_OK && !baker)
        status = pb_plan_estimate(&plan, &result, error);
    result.size = sizeof result;
    result.method = plan.job.report.method;
    result.spent_seconds = pb_now() - start;
    if (status == PB_OK)
        pb_copy_sized(estimate, &result);
    pb_plan_close(&plan);
    return status;
}
