/* The start and the end of a bake, by any method. */
#include "bake/job.h"

#include <math.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/sized.h"
#include "map/surface/listing.h"

static const pb_bake_options default_options = {.size = sizeof default_options,
                                                .checkpoint_seconds = 30};

void pb_bake_options_default(pb_bake_options *options, size_t size) {
    pb_fill_defaults(options, size, &default_options);
}

/* The first option that is set and that only first moves can honour, or NULL. */
static const char *option_for_moves(const pb_bake_options *options) {
    bool saves = options->checkpoint_seconds != default_options.checkpoint_seconds &&
                 isfinite(options->checkpoint_seconds);
    return options->optimize != default_options.optimize ? "`optimize`"
           : saves                                       ? "`checkpoint_seconds`"
           : options->wide_lanes                         ? "`wide_lanes`"
                                                         : NULL;
}

static pb_status settle_options(pb_bake_options *options, pb_error *error) {
    if (options->optimize != PB_OPTIMIZE_SIZE && options->optimize != PB_OPTIMIZE_SPEED)
        return pb_fail(error, PB_ERR_ARGUMENT, "`optimize` is %d, which is neither size nor speed",
                       (int)options->optimize);
    if (!pb_table_method_name(options->method))
        return pb_fail(error, PB_ERR_ARGUMENT, "`method` is %d, which is no method of baking",
                       (int)options->method);
    if (options->purpose != PB_FOR_PATHS && options->purpose != PB_FOR_COSTS)
        return pb_fail(error, PB_ERR_ARGUMENT, "`purpose` is %d, which is neither paths nor costs",
                       (int)options->purpose);
    if (!(options->checkpoint_seconds >= 0))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the time between checkpoints is %g seconds; it must be 0 or more",
                       options->checkpoint_seconds);
    const char *option = option_for_moves(options);
    if (option && options->method > PB_TABLE_MOVES)
        return pb_fail(error, PB_ERR_ARGUMENT, "%s is for the method moves, not %s", option,
                       pb_table_method_name(options->method));
    if (option)
        options->method = PB_TABLE_MOVES;
    return PB_OK;
}

static pb_status check_map(const pb_map *map, pb_error *error) {
    if (map->nodes)
        return PB_OK;
    return pb_fail(error, PB_ERR_ARGUMENT, "there is nothing to bake: the map has no open %s",
                   map->layout.kind != PB_MAP_GRID ? "node"
                   : map->rules.agent_size > 1     ? "cell where the agent fits"
                                                   : "cell");
}

static pb_status find_components(pb_worker *worker, void *context) {
    pb_bake_job *job = context;
    return pb_components_find_on(worker, job->map, &job->components);
}

pb_status pb_bake_job_open(pb_bake_job *job, pb_engine *engine, const pb_map *map,
                           const pb_bake_options *options, pb_error *error) {
    *job = (pb_bake_job){engine, map, default_options,
                         .report = {.size = sizeof job->report,
                                    .nodes = map->nodes,
                                    .workers = pb_engine_threads(engine)}};
    pb_copy_sized(&job->options, options);
    double start = pb_now();
    pb_status status = settle_options(&job->options, error);
    if (status == PB_OK)
        status = check_map(map, error);
    if (status == PB_OK && map->surface)
        status = pb_list_surface(map, &job->listing, error);
    job->map = map = job->listing ? job->listing : map;
    if (status == PB_OK)
        status = pb_engine_run(engine, 0, find_components, job, error);
    if (status == PB_OK)
        status = pb_reach_find(map, &job->components, &job->reach, error);
    job->report.prepare_seconds = pb_now() - start;
    return status;
}

void pb_bake_job_close(pb_bake_job *job) {
    pb_free_listing(job->listing);
    pb_reach_free(&job->reach);
    pb_components_free(&job->components);
}

pb_status pb_bake_job_commit(pb_bake_job *job, pb_output *file, pb_status status,
                             pb_bake_report *report, pb_error *error) {
    double start = pb_now();
    if (status != PB_OK)
        pb_output_discard(file);
    else if (file)
        status = pb_output_commit(file, error);
    job->report.write_seconds += pb_now() - start;
    if (status == PB_OK)
        pb_copy_sized(report, &job->report);
    return status;
}
