/* The steps of a sweep: checking its options, running one job, and writing its reports. */
#include "sweep/sweep.h"

#include "base/cpu_name.h"
#include "base/folder.h"
#include "base/sized.h"
#include "base/span.h"
#include "engine/state.h"
#include "influence/trek/trek.h"
#include "sweep/report/report.h"
#include "sweep/trial.h"

typedef void report_printer(pb_printer *printer, const pb_sweep *sweep);

const char *pb_verdict_name(pb_verdict verdict) {
    static const char *const names[] = {"ok", "wrong", "skipped", "failed"};
    return (size_t)verdict < sizeof names / sizeof *names ? names[verdict] : NULL;
}

void pb_sweep_options_default(pb_sweep_options *options, size_t size) {
    pb_sweep_options defaults = {.size = sizeof defaults,
                                 .random_queries = 100,
                                 .seed = 1,
                                 .repeats = 1,
                                 .warm_ups = 1,
                                 .time_limit = 300,
                                 .max_excess = INFINITY};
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
    free(sweep->summaries.items);
    pb_lineup_free(&sweep->lineup);
    free(sweep);
}

static report_printer *printer_for(const char *path) {
    static const struct {
        const char *extension;
        report_printer *print;
    } kinds[] = {{".csv", pb_print_sweep_csv},   {".json", pb_print_sweep_json},
                 {".html", pb_print_sweep_html}, {".md", pb_print_sweep_markdown},
                 {".tex", pb_print_sweep_latex}, {".svg", pb_print_sweep_svg}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (pb_has_extension(path, kinds[i].extension))
            return kinds[i].print;
    return NULL;
}

static pb_status check_options(const pb_sweep_options *options, pb_error *error) {
    enum { MOST_PASSES = 1000 };
    if (options->repeats < 1 || options->repeats > MOST_PASSES || options->warm_ups > MOST_PASSES)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "`repeats` must be from 1 to %d, and `warm_ups` at most that", MOST_PASSES);
    if (!(options->time_limit > 0))
        return pb_fail(error, PB_ERR_ARGUMENT, "`time_limit` must be above 0");
    if (!(options->max_excess >= 0))
        return pb_fail(error, PB_ERR_ARGUMENT, "`max_excess` must be 0 or more");
    for (size_t i = 0; i < options->thread_count; i++)
        if (options->threads[i] < 1 || options->threads[i] > PB_MAX_THREADS)
            return pb_fail(error, PB_ERR_ARGUMENT, "a thread count must be from 1 to %d, not %u",
                           PB_MAX_THREADS, options->threads[i]);
    for (size_t i = 0; i < options->report_count; i++)
        if (!printer_for(options->reports[i]))
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "%s: a report's name must end in .csv, .json, .html, .md, .tex or .svg",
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

static pb_status run_trials(pb_engine *engine, const pb_sweep_options *options,
                            const pb_lineup *lineup, pb_sweep_workload *workload,
                            pb_sweep_record blank, pb_record_sink *sink, void *context,
                            pb_error *error) {
    const pb_cpu_name cpu = pb_name_cpu();
    blank.cpu = cpu.text;
    blank.nodes = workload->map->nodes;
    blank.queries = workload->count;
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && i < lineup->run_count; i++) {
        pb_sweep_record record = blank;
        record.algorithm = lineup->runs[i].contender->name;
        record.threads = lineup->runs[i].threads;
        pb_error note = {0};
        pb_sweep_measure(engine, options, lineup->runs[i].contender, workload, &record, &note);
        status = pass_on(&record, note.message, sink, context, error);
    }
    return status;
}

pb_status pb_sweep_run_job(pb_engine *engine, const pb_sweep_options *options,
                           const pb_lineup *lineup, const pb_sweep_job *job, pb_record_sink *sink,
                           void *context, pb_error *error) {
    if (atomic_load(&engine->cancelled))
        return pb_fail(error, PB_ERR_CANCELLED, "%s", pb_status_name(PB_ERR_CANCELLED));
    pb_sweep_record record = {
        .map = job->map, .scenario = job->scenario, .algorithm = "", .chosen = "", .cpu = ""};
    pb_sweep_workload workload = {0};
    pb_error trouble;
    if (job->status == PB_OK)
        record.status = pb_sweep_workload_load(job, options, &workload, &trouble);
    else
        record.status = pb_fail(&trouble, job->status, "%s", job->message);
    pb_status status;
    if (record.status == PB_OK) {
        status = run_trials(engine, options, lineup, &workload, record, sink, context, error);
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
    **sweep = (pb_sweep){.isa = pb_engine_isa(engine),
                         .seed = chosen->seed,
                         .limit = chosen->limit,
                         .repeats = chosen->repeats,
                         .warm_ups = chosen->warm_ups};
    static const unsigned one = 1; /* which is all that an entry gets */
    if (chosen->entry_count && !chosen->thread_count) {
        chosen->threads = &one;
        chosen->thread_count = 1;
    }
    status = pb_lineup_make(engine, chosen, &(*sweep)->lineup, error);
    if (status == PB_OK)
        status = pb_sweep_plan(*sweep, paths, path_count, error);
    if (status == PB_OK && (*sweep)->jobs.count == 0)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "found nothing to sweep; folders are searched for .map, .asc, .gr, .tmx, "
                       ".tmj, .ldtk, .yaml and .scen files");
    return status;
}
