/* The steps of a sweep: checking its options, running one job, and writing its reports. */
#include "sweep/sweep.h"

#include "base/folder.h"
#include "base/sized.h"
#include "base/span.h"
#include "engine/state.h"
#include "influence/trek/trek.h"

typedef void report_printer(pb_printer *printer, const pb_sweep *sweep);

const char *pb_verdict_name(pb_verdict verdict) {
    static const char *const names[] = {"ok", "wrong", "skipped", "failed"};
    return (size_t)verdict < sizeof names / sizeof *names ? names[verdict] : NULL;
}

void pb_sweep_options_default(pb_sweep_options *options, size_t size) {
    pb_sweep_options defaults = {.size = sizeof defaults, .random_queries = 100, .seed = 1};
    pb_fill_defaults(options, size, &defaults);
}

const pb_sweep_record *pb_sweep_record_at(const pb_sweep *sweep, size_t index) {
    return index < sweep->records.count ? (pb_sweep_record *)sweep->records.items + index : NULL;
}

size_t pb_sweep_pieces(const pb_sweep *sweep) {
    return sweep->jobs.count;
}

size_t pb_sweep_resumed_pieces(const pb_sweep *sweep) {
    return sweep->resumed_jobs;
}

void pb_sweep_destroy(pb_sweep *sweep) {
    if (!sweep)
        return;
    for (size_t i = 0; i < sweep->strings.count; i++)
        free(((char **)sweep->strings.items)[i]);
    free(sweep->strings.items);
    free(sweep->jobs.items);
    free(sweep->records.items);
    free(sweep);
}

static report_printer *printer_for(const char *path) {
    if (pb_has_extension(path, ".csv"))
        return pb_print_sweep_csv;
    if (pb_has_extension(path, ".json"))
        return pb_print_sweep_json;
    return pb_has_extension(path, ".html") ? pb_print_sweep_html : NULL;
}

static pb_status check_algorithm(const char *name, pb_error *error) {
    pb_algorithm algorithm;
    pb_error cause;
    if (strcmp(name, "table") == 0 || pb_algorithm_parse(name, &algorithm, &cause) == PB_OK)
        return PB_OK;
    return pb_fail(error, PB_ERR_ARGUMENT, "%s, or table", cause.message);
}

static pb_status check_options(const pb_sweep_options *options, pb_error *error) {
    for (size_t i = 0; i < options->algorithm_count; i++)
        if (check_algorithm(options->algorithms[i], error) != PB_OK)
            return PB_ERR_ARGUMENT;
    for (size_t i = 0; i < options->thread_count; i++)
        if (options->threads[i] < 1 || options->threads[i] > PB_MAX_THREADS)
            return pb_fail(error, PB_ERR_ARGUMENT, "a thread count must be from 1 to %d, not %u",
                           PB_MAX_THREADS, options->threads[i]);
    for (size_t i = 0; i < options->report_count; i++)
        if (!printer_for(options->reports[i]))
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "%s: a report's name must end in .csv, .json or .html",
                           options->reports[i]);
    if (options->random_queries == 0)
        return pb_fail(error, PB_ERR_ARGUMENT, "there must be at least one random query");
    pb_trek_options guidance;
    return pb_trek_options_take(&guidance, options->trek, error);
}

static pb_status open_report(const pb_sweep *sweep, const char *path, pb_printer *printer,
                             pb_error *error) {
    pb_file_id report = pb_identify_file(path);
    for (size_t i = 0; report.kind == PB_FILE_REGULAR && i < sweep->jobs.count; i++) {
        const pb_sweep_job *job = (const pb_sweep_job *)sweep->jobs.items + i;
        if (pb_same_file(report, pb_identify_file(job->map)) ||
            pb_same_file(report, pb_identify_file(job->scenario)))
            return pb_fail(error, PB_ERR_ARGUMENT, "%s: the report would overwrite an input", path);
    }
    return pb_output_open(path, &printer->output, error);
}

pb_status pb_sweep_open_reports(const pb_sweep *sweep, const pb_sweep_options *options,
                                pb_printer *printers, pb_error *error) {
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && i < options->report_count; i++)
        status = open_report(sweep, options->reports[i], &printers[i], error);
    return status;
}

/* No report takes its name until all are whole. */
pb_status pb_sweep_write_reports(const pb_sweep *sweep, const pb_sweep_options *options,
                                 pb_printer *printers, pb_error *error) {
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && i < options->report_count; i++) {
        printers[i].error = error;
        printer_for(options->reports[i])(&printers[i], sweep);
        status = printers[i].status;
    }
    for (size_t i = 0; status == PB_OK && i < options->report_count; i++) {
        status = pb_output_commit(printers[i].output, error);
        printers[i].output = NULL;
    }
    return status;
}

static pb_status pass_on(pb_sweep_record *record, const char *message, pb_record_sink *sink,
                         void *context, pb_error *error) {
    if (record->status == PB_ERR_CANCELLED)
        return pb_fail(error, PB_ERR_CANCELLED, "%s", message);
    record->message = message;
    return sink(record, context, error);
}

static size_t at_least_one(size_t count) {
    return count ? count : 1;
}

static pb_status run_trials(pb_engine *engine, const pb_sweep_options *options,
                            pb_sweep_workload *workload, pb_sweep_record blank,
                            pb_record_sink *sink, void *context, pb_error *error) {
    blank.nodes = workload->map->nodes;
    blank.queries = workload->count;
    pb_status status = PB_OK;
    for (size_t a = 0; a < at_least_one(options->algorithm_count); a++) {
        for (size_t t = 0; status == PB_OK && t < at_least_one(options->thread_count); t++) {
            pb_sweep_record record = blank;
            record.algorithm = options->algorithm_count ? options->algorithms[a] : "auto";
            record.threads =
                options->thread_count ? options->threads[t] : pb_engine_threads(engine);
            pb_error note = {0};
            pb_sweep_measure(engine, workload, &record, &note);
            status = pass_on(&record, note.message, sink, context, error);
        }
    }
    return status;
}

pb_status pb_sweep_run_job(pb_engine *engine, const pb_sweep_options *options,
                           const pb_sweep_job *job, pb_record_sink *sink, void *context,
                           pb_error *error) {
    if (atomic_load(&engine->cancelled))
        return pb_fail(error, PB_ERR_CANCELLED, "%s", pb_status_name(PB_ERR_CANCELLED));
    pb_sweep_record record = {
        .map = job->map, .scenario = job->scenario, .algorithm = "", .chosen = ""};
    pb_sweep_workload workload = {0};
    pb_error trouble;
    if (job->status == PB_OK)
        record.status = pb_sweep_workload_load(job, options, &workload, &trouble);
    else
        record.status = pb_fail(&trouble, job->status, "%s", job->message);
    pb_status status;
    if (record.status == PB_OK) {
        status = run_trials(engine, options, &workload, record, sink, context, error);
    } else {
        record.verdict = PB_VERDICT_FAILED;
        status = pass_on(&record, trouble.message, sink, context, error);
    }
    pb_sweep_workload_free(&workload);
    pb_engine_trim(engine);
    return status;
}

pb_status pb_sweep_start(const pb_engine *engine, const char *const *paths, size_t path_count,
                         const pb_sweep_options *options, pb_sweep_options *chosen,
                         pb_sweep **sweep, pb_error *error) {
    *sweep = NULL;
    pb_sweep_options_default(chosen, sizeof *chosen);
    pb_copy_sized(chosen, options);
    pb_status status = check_options(chosen, error);
    if (status != PB_OK)
        return status;
    *sweep = malloc(sizeof **sweep);
    if (!*sweep)
        return pb_fail_memory(error);
    **sweep = (pb_sweep){.algorithm_count = at_least_one(chosen->algorithm_count),
                         .thread_count = at_least_one(chosen->thread_count),
                         .isa = pb_engine_isa(engine),
                         .seed = chosen->seed,
                         .limit = chosen->limit};
    status = pb_sweep_plan(*sweep, paths, path_count, error);
    if (status == PB_OK && (*sweep)->jobs.count == 0)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "found nothing to sweep; folders are searched for .map, .asc, .gr, .tmx, "
                       ".tmj, .ldtk, .yaml and .scen files");
    return status;
}
