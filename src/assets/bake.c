/* Bakes many maps on one engine. Each worker takes the next map and runs its bake as a nested run,
 * so a worker with no map left steals from those that have one. */
#include <stdatomic.h>
#include <string.h>

#include "assets/list.h"
#include "bake/current.h"
#include "base/error.h"
#include "base/sized.h"
#include "base/threads.h"
#include "engine/budget.h"
#include "engine/nesting.h"
#include "formats/mesh/file.h"

void pb_bake_folder_options_default(pb_bake_folder_options *options, size_t size) {
    static const pb_bake_folder_options defaults = {.size = sizeof defaults};
    pb_fill_defaults(options, size, &defaults);
}

static pb_status bake_mesh(pb_engine *engine, const pb_asset *asset,
                           const pb_bake_folder_options *options, pb_bake_report *report,
                           pb_error *error) {
    pb_mesh *mesh = NULL;
    pb_status status = pb_mesh_read(asset->map, options->mesh_read, &mesh, error);
    if (status == PB_OK && options->inspect)
        status = options->inspect(asset->map, NULL, NULL, options->context, error);
    if (status == PB_OK)
        status = pb_mesh_bake_file(engine, mesh, options->mesh_bake, asset->table, report, error);
    pb_mesh_destroy(mesh);
    return status;
}

static pb_status bake_map(pb_engine *engine, const pb_asset *asset,
                          const pb_bake_folder_options *options, pb_bake_report *report,
                          bool *skipped, pb_error *error) {
    pb_map *map = NULL;
    pb_reading *reading = NULL;
    pb_status status = pb_map_read_noted(asset->map, options->read, &map, &reading, error);
    if (status == PB_OK && options->inspect)
        status = options->inspect(asset->map, map, reading, options->context, error);
    pb_reading_destroy(reading);
    *skipped =
        status == PB_OK && pb_table_is_current(engine, map, options->bake, asset->table, report);
    if (status == PB_OK && !*skipped)
        status = pb_bake_file(engine, map, options->bake, asset->table, report, error);
    pb_map_destroy(map);
    return status;
}

void pb_bake_asset(pb_engine *engine, const pb_asset *asset, const pb_bake_folder_options *options,
                   pb_baked_map *result) {
    pb_bake_report report = {.size = sizeof report};
    pb_error *error = &result->error;
    memset(result, 0, sizeof *result);
    error->status = pb_is_mesh_path(asset->map)
                        ? bake_mesh(engine, asset, options, &report, error)
                        : bake_map(engine, asset, options, &report, &result->skipped, error);
    if (error->status == PB_OK)
        memset(error, 0, sizeof *error);
    else if (strncmp(error->message, asset->map, strlen(asset->map)) != 0)
        pb_prefix_error(error, "%s", asset->map);
    result->method = report.method;
    result->bytes = report.bytes;
}

typedef struct folder_bake {
    pb_engine *engine;
    const pb_asset *assets;
    size_t count;
    pb_bake_folder_options given, guarded; /* whose `inspect` takes turns */
    pb_mutex inspecting;
    pb_baked_map *results;
    atomic_size_t next;
} folder_bake;

static pb_status inspect_in_turn(const char *path, const pb_map *map, const pb_reading *reading,
                                 void *context, pb_error *error) {
    folder_bake *job = context;
    pb_mutex_lock(&job->inspecting);
    pb_status status = job->given.inspect(path, map, reading, job->given.context, error);
    pb_mutex_unlock(&job->inspecting);
    return status;
}

static pb_status take_maps(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)begin;
    (void)end;
    folder_bake *job = context;
    pb_status status = PB_OK;
    for (size_t at; status == PB_OK && (at = atomic_fetch_add(&job->next, 1)) < job->count;) {
        const pb_asset *asset = &job->assets[at];
        pb_bake_asset(job->engine, asset, &job->guarded, &job->results[asset->index]);
        status = pb_advance(worker, asset->bytes + 1);
    }
    return status;
}

static size_t maps_at_once(const folder_bake *job) {
    unsigned threads = pb_engine_threads(job->engine);
    return job->count < threads ? job->count : threads;
}

static pb_status bake_all(pb_worker *worker, void *context) {
    folder_bake *job = context;
    uint64_t total = job->count;
    for (size_t at = 0; at < job->count; at++)
        total += job->assets[at].bytes;
    pb_begin_stage(worker, "baking", total);
    pb_allow_nested_runs(worker);
    return pb_for(worker, maps_at_once(job), 1, take_maps, job);
}

/* Maps that run at once divide a memory limit. One that does not fit its share runs again alone. */
static pb_status run(folder_bake *job, pb_error *error) {
    size_t limit = pb_engine_max_memory(job->engine), sharers = maps_at_once(job);
    if (limit && sharers > 1)
        pb_engine_set_budget(job->engine, limit / sharers + 1);
    pb_status status = pb_engine_run(job->engine, 0, bake_all, job, error);
    pb_engine_set_budget(job->engine, limit);
    for (size_t at = 0; at < job->count && sharers > 1 && status == PB_OK; at++) {
        pb_baked_map *result = &job->results[job->assets[at].index];
        if (result->error.status != PB_ERR_MEMORY)
            continue;
        pb_engine_trim(job->engine);
        pb_bake_asset(job->engine, &job->assets[at], &job->given, result);
        if (result->error.status == PB_ERR_CANCELLED)
            status = pb_fail(error, PB_ERR_CANCELLED, "%s", pb_status_name(PB_ERR_CANCELLED));
    }
    return status;
}

pb_status pb_bake_folder(pb_engine *engine, const char *const *maps, size_t count,
                         const char *folder, const pb_bake_folder_options *options,
                         pb_baked_map *results, pb_error *error) {
    if (!engine || !folder || !*folder || (count && (!maps || !results)))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a folder's bake needs an engine, maps, a folder and room for the results");
    folder_bake job = {.engine = engine, .count = count, .results = results};
    pb_bake_folder_options_default(&job.given, sizeof job.given);
    pb_copy_sized(&job.given, options);
    job.guarded = job.given;
    job.guarded.inspect = job.given.inspect ? inspect_in_turn : NULL;
    job.guarded.context = &job;
    for (size_t i = 0; i < count; i++)
        results[i] = (pb_baked_map){.error = {PB_ERR_CANCELLED, "its bake was not begun"}};
    pb_asset *assets;
    pb_status status = pb_list_assets(maps, count, folder, &assets, error);
    if (status == PB_OK) {
        job.assets = assets;
        pb_mutex_init(&job.inspecting);
        status = run(&job, error);
        pb_mutex_destroy(&job.inspecting);
    }
    pb_assets_free(assets, count);
    return status;
}
