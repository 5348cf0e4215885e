/* Makes a solver, prepares its method, and moves it on to an edited map. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/sized.h"
#include "influence/trek/trek.h"
#include "live/searcher.h"
#include "search/smooth.h"
#include "solve/state.h"
#include "solve/tracing.h"

void pb_solver_options_default(pb_solver_options *options, size_t size) {
    static const pb_solver_options defaults = {.size = sizeof defaults, .heuristic_weight = 1};
    pb_fill_defaults(options, size, &defaults);
}

/* Gives `auto` with a weight its meaning, too. */
static pb_status check_options(pb_solver_options *options, pb_error *error) {
    if (!pb_algorithm_name(options->algorithm))
        return pb_fail(error, PB_ERR_ARGUMENT, "there is no algorithm number %d",
                       (int)options->algorithm);
    if (!isfinite(options->heuristic_weight) || options->heuristic_weight < 1)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the heuristic weight must be finite, and 1 or more");
    if (options->heuristic_weight == 1)
        return PB_OK;
    if (options->algorithm == PB_ALGORITHM_AUTO)
        options->algorithm = PB_ALGORITHM_ASTAR;
    if (!pb_algorithm_method(options->algorithm)->takes_weights)
        return pb_fail(error, PB_ERR_ARGUMENT, "%s takes no heuristic weight; astar does",
                       pb_algorithm_name(options->algorithm));
    return PB_OK;
}

/* Keeps its own copy, since an update prepares anew. */
static pb_status adopt_guidance(pb_solver *solver, pb_error *error) {
    pb_trek_options *own = &solver->guidance;
    pb_status status = pb_trek_options_take(own, solver->options.trek, error);
    pb_algorithm_guide(solver->options.algorithm, own);
    if (status != PB_OK || !own->source_count)
        return status;
    solver->sources = calloc(own->source_count, sizeof *solver->sources);
    if (!solver->sources)
        return pb_fail_memory(error);
    own->sources = memcpy(solver->sources, own->sources, own->source_count * sizeof *own->sources);
    return PB_OK;
}

static pb_status refuse(const char *what, const char *reason, pb_error *error) {
    return reason ? pb_fail(error, PB_ERR_ARGUMENT, "%s can't be used: %s", what, reason) : PB_OK;
}

static pb_status check_map(const pb_solver_options *options, const pb_map *map, pb_error *error) {
    pb_status status = refuse(pb_algorithm_name(options->algorithm),
                              pb_algorithm_refusal(options->algorithm, map), error);
    if (status == PB_OK && options->nearest)
        status = refuse("nearest", pb_nearest_refusal(map), error);
    if (status == PB_OK && options->smooth)
        status = refuse("smoothing", pb_smooth_refusal(map), error);
    return status;
}

static void release_method(pb_solver *solver) {
    pb_workspaces_clear(solver);
    if (solver->method)
        solver->method->release(solver->shared);
}

typedef struct preparation {
    pb_solver *solver;
    const pb_map *map;
    pb_algorithm algorithm;
    bool done;
} preparation;

static pb_status prepare_task(pb_worker *worker, void *context) {
    preparation *job = context;
    pb_solver *solver = job->solver;
    const pb_method *method = pb_algorithm_method(job->algorithm);
    bool updates = method == solver->method && method->update;
    void *shared = updates ? solver->shared : NULL;
    uint32_t blocks = 0;
    pb_workspaces_clear(solver);
    pb_status status;
    if (updates)
        status = method->update(worker, &shared, job->map, &blocks);
    else if (method->prepare_guided)
        status = method->prepare_guided(worker, job->map, &solver->guidance, &shared);
    else
        status = method->prepare(worker, job->map, &shared);
    if (status != PB_OK)
        return status;
    if (!updates)
        release_method(solver);
    solver->algorithm = job->algorithm;
    solver->method = method;
    solver->shared = shared;
    solver->blocks_rebuilt = blocks;
    if (!method->takes_several_goals || solver->options.nearest)
        pb_heuristic_init(&solver->heuristic, job->map);
    job->done = true;
    return PB_OK;
}

/* On failure the solver keeps the method that it had. Does nothing while `auto` can't choose. */
static pb_status prepare_method(pb_solver *solver, const pb_map *map, const pb_demand *demand,
                                pb_error *error) {
    pb_rates rates = {0};
    preparation job = {solver, map, solver->options.algorithm, false};
    if (job.algorithm == PB_ALGORITHM_AUTO) {
        if (solver->table || !solver->workload.queries)
            return PB_OK;
        job.algorithm = pb_choose_algorithm(map, &solver->workload, demand, &rates);
    }
    pb_error failure;
    pb_status status = pb_engine_run(solver->runner.engine, 0, prepare_task, &job, &failure);
    if (!job.done) /* if it is, the run may still have been cancelled a moment later */
        return pb_fail(error, status, "%s", failure.message);
    solver->sharing.rates = rates;
    return PB_OK;
}

pb_status pb_solver_expect(pb_solver *solver, uint64_t queries, uint64_t goals,
                           const pb_demand *demand, pb_error *error) {
    if (solver->table || solver->live || solver->method)
        return PB_OK;
    double start = pb_now();
    solver->workload.queries = queries;
    solver->workload.goals = goals;
    pb_status status = prepare_method(solver, solver->map, demand, error);
    if (status != PB_OK)
        solver->workload.queries = 0;
    solver->prepare_seconds += pb_now() - start;
    return status;
}

/* On failure the solver still serves the map that it had. */
static pb_status adopt_map(pb_solver *solver, const pb_map *map, pb_error *error) {
    pb_survey survey = {0};
    pb_status status = check_map(&solver->options, map, error);
    if (status == PB_OK && (!solver->table || solver->options.nearest))
        status = pb_survey_make(map, solver->options.nearest, &survey, error);
    if (status == PB_OK)
        status = prepare_method(solver, map, NULL, error);
    if (status != PB_OK) {
        pb_survey_free(&survey);
        return status;
    }
    pb_survey_free(&solver->survey);
    pb_sharing_drain(&solver->sharing);
    solver->survey = survey;
    solver->map = map;
    solver->runner.record_count = 0;
    return PB_OK;
}

static pb_status adopt_table(pb_solver *solver, const pb_table *table, pb_error *error) {
    const pb_solver_options *options = &solver->options;
    if (options->algorithm == PB_ALGORITHM_AUTO)
        solver->table = table;
    if (solver->table && !options->nearest && !options->smooth)
        return PB_OK;
    pb_status status = pb_map_from_table(table, &solver->map_of_table, error);
    return status == PB_OK ? adopt_map(solver, solver->map_of_table, error) : status;
}

static pb_status adopt_live(pb_solver *solver, const pb_live *live, pb_error *error) {
    const pb_solver_options *options = &solver->options;
    solver->live = live;
    if (options->algorithm != PB_ALGORITHM_AUTO)
        return refuse(pb_algorithm_name(options->algorithm), "a live map chooses its own search",
                      error);
    return pb_live_check_flags(
        live, (options->smooth ? PB_LIVE_SMOOTH : 0U) | (options->nearest ? PB_LIVE_NEAREST : 0U),
        error);
}

/* From the map, the table or the live map, whichever is given. */
static pb_status create(pb_engine *engine, const pb_map *map, const pb_table *table,
                        const pb_live *live, const pb_solver_options *options, pb_solver **solver,
                        pb_error *error) {
    if (solver)
        *solver = NULL;
    if (!engine || !solver || (!map && !table && !live))
        return pb_fail(error, PB_ERR_ARGUMENT, "a solver needs an engine, and a map or a table");
    double start = pb_now();
    pb_solver *made = calloc(1, sizeof *made);
    if (!made)
        return pb_fail_memory(error);
    pb_runner_init(&made->runner, engine);
    made->layout = map ? map->layout : live ? *pb_live_layout(live) : *pb_table_layout(table);
    pb_solver_options_default(&made->options, sizeof made->options);
    pb_copy_sized(&made->options, options);
    uint64_t expected = made->options.expected_queries;
    made->workload = (pb_query_volume){expected, expected, pb_engine_max_memory(engine)};
    made->workspaces = calloc(pb_engine_threads(engine), sizeof *made->workspaces);
    pb_status status = check_options(&made->options, error);
    if (status == PB_OK && pb_algorithm_is_guided(made->options.algorithm))
        status = adopt_guidance(made, error);
    if (status == PB_OK && !made->workspaces)
        status = pb_fail_memory(error);
    if (status == PB_OK)
        status = map    ? adopt_map(made, map, error)
                 : live ? adopt_live(made, live, error)
                        : adopt_table(made, table, error);
    if (status != PB_OK) {
        pb_solver_destroy(made);
        return status;
    }
    made->prepare_seconds = pb_now() - start;
    *solver = made;
    return PB_OK;
}

pb_status pb_solver_from_map(pb_engine *engine, const pb_map *map, const pb_solver_options *options,
                             pb_solver **solver, pb_error *error) {
    return create(engine, map, NULL, NULL, options, solver, error);
}

pb_status pb_solver_from_table(pb_engine *engine, const pb_table *table,
                               const pb_solver_options *options, pb_solver **solver,
                               pb_error *error) {
    return create(engine, NULL, table, NULL, options, solver, error);
}

pb_status pb_solver_from_live(pb_engine *engine, const pb_live *live,
                              const pb_solver_options *options, pb_solver **solver,
                              pb_error *error) {
    return create(engine, NULL, NULL, live, options, solver, error);
}

void pb_solver_destroy(pb_solver *solver) {
    if (!solver)
        return;
    release_method(solver);
    pb_survey_free(&solver->survey);
    pb_sharing_free(&solver->sharing);
    pb_map_destroy(solver->map_of_table);
    pb_runner_free(&solver->runner);
    free(solver->sources);
    free(solver->workspaces);
    free(solver);
}

static bool same_layout(const pb_layout *a, const pb_layout *b) {
    return a->kind == b->kind && a->sites == b->sites && a->width == b->width &&
           a->first_node == b->first_node;
}

pb_status pb_solver_update(pb_solver *solver, const pb_map *edited, pb_error *error) {
    if (!solver || !edited)
        return pb_fail(error, PB_ERR_ARGUMENT, "the solver and map must not be NULL");
    if (solver->table || solver->live || solver->map_of_table)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a solver made from a table or a live map can't take another map");
    if (!same_layout(&solver->layout, &edited->layout))
        return pb_fail(error, PB_ERR_ARGUMENT, "the edited map differs in kind, size or numbering");
    double start = pb_now();
    pb_status status = adopt_map(solver, edited, error);
    if (status == PB_OK)
        solver->prepare_seconds = pb_now() - start;
    return status;
}

const pb_trek *pb_solver_trek(const pb_solver *solver) {
    return pb_algorithm_is_guided(solver->algorithm) ? solver->shared : NULL;
}

size_t pb_solver_bytes(const pb_solver *solver) {
    return sizeof *solver + pb_survey_bytes(&solver->survey) + pb_workspaces_bytes(solver) +
           pb_sharing_bytes(&solver->sharing) +
           (solver->method ? solver->method->shared_bytes(solver->shared) : 0) +
           pb_runner_record_bytes(&solver->runner);
}

void pb_solver_describe(const pb_solver *solver, pb_solver_info *info) {
    pb_solver_info whole = {
        .size = sizeof whole,
        .uses_table = solver->table != NULL,
        .algorithm = solver->algorithm,
        .workers = solver->runner.workers,
        .blocks_rebuilt = solver->blocks_rebuilt,
        .prepare_seconds = solver->prepare_seconds,
        .seconds = solver->runner.seconds,
        .memory_bytes = pb_solver_bytes(solver) + pb_path_store_bytes(&solver->runner.store),
        .floods = solver->sharing.floods,
        .flooded_queries = solver->sharing.flooded_queries,
    };
    pb_copy_sized(info, &whole);
}
