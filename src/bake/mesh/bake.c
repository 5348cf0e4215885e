/* The public calls that bake a mesh's table. */
#include "bake/mesh/image.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/output_file.h"
#include "base/sized.h"
#include "mesh/build/clearance.h"

typedef struct mesh_bake {
    pb_mesh_contents contents;
    pb_mesh *shrunk;
    size_t spare_bytes; /* within max_memory, for each of the changes and the table */
    pb_mesh_image image;
    pb_bake_report report;
} mesh_bake;

void pb_mesh_bake_options_default(pb_mesh_bake_options *options, size_t size) {
    pb_fill_defaults(options, size, &(pb_mesh_bake_options){.size = sizeof(pb_mesh_bake_options)});
}

/* Under a memory limit, the workers may take half of it. */
static pb_status plan_memory(pb_engine *engine, mesh_bake *job, pb_error *error) {
    size_t limit = pb_engine_max_memory(engine),
           each = pb_mesh_moves_worker_bytes(&job->contents.layout);
    job->report.workers = pb_engine_threads(engine);
    job->spare_bytes = SIZE_MAX;
    if (!limit)
        return PB_OK;
    if (each > limit / 2)
        return pb_fail(error, PB_ERR_MEMORY,
                       "baking needs at least %zu bytes, and the memory limit is %zu", 2 * each,
                       limit);
    if (job->report.workers > limit / 2 / each)
        job->report.workers = (unsigned)(limit / 2 / each);
    job->spare_bytes = limit / 4;
    return PB_OK;
}

static pb_status fill_contents(pb_worker *worker, void *context) {
    mesh_bake *job = context;
    pb_mesh_contents *contents = &job->contents;
    if (contents->options.method == PB_TABLE_CORNERS)
        return pb_label_mesh(worker, contents->mesh, &contents->layout.view, &contents->labels);
    return pb_mesh_choose_moves(worker, &contents->layout, job->spare_bytes, &contents->changes);
}

static pb_status choose_method(const pb_mesh *mesh, pb_mesh_bake_options *options,
                               pb_error *error) {
    if ((unsigned)options->coding > PB_MESH_CODING_LABELS)
        return pb_fail(error, PB_ERR_ARGUMENT, "%d is not a coding", (int)options->coding);
    if ((unsigned)options->method > PB_TABLE_CORNERS)
        return pb_fail(error, PB_ERR_ARGUMENT, "a mesh's `method` is auto, corners or moves");
    bool moves = options->coding == PB_MESH_CODING_PAIRS || options->coding == PB_MESH_CODING_RUNS;
    if (options->method == PB_TABLE_AUTO)
        options->method = moves ? PB_TABLE_MOVES : PB_TABLE_CORNERS;
    if (options->coding && moves != (options->method == PB_TABLE_MOVES))
        return pb_fail(error, PB_ERR_ARGUMENT, "the `coding` is not one of that `method`");
    if (options->method == PB_TABLE_MOVES && (mesh->info.links || mesh->info.has_costs))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the `method` moves can't take a mesh with %s; use corners",
                       mesh->info.links ? "links" : "area costs");
    return PB_OK;
}

static pb_status run_steps(pb_engine *engine, const pb_mesh *whole, mesh_bake *job,
                           pb_error *error) {
    pb_mesh_contents *contents = &job->contents;
    double began = pb_now();
    pb_status status = choose_method(whole, &contents->options, error);
    if (status == PB_OK)
        status = pb_mesh_for_radius(engine, whole, contents->options.radius, &job->shrunk, error);
    if (status != PB_OK)
        return status;
    contents->mesh = job->shrunk ? job->shrunk : whole;
    if (!contents->mesh->info.triangles)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "there is nothing to bake: an agent of radius %g fits nowhere",
                       contents->options.radius);
    if (!pb_mesh_layout_make(contents->mesh, whole, &contents->layout))
        return pb_fail_memory(error);
    job->report.prepare_seconds = pb_now() - began;
    status = plan_memory(engine, job, error);
    if (status == PB_OK)
        status = pb_engine_run(engine, job->report.workers, fill_contents, job, error);
    if (status == PB_OK)
        status = pb_mesh_image_make(contents, job->spare_bytes, &job->image, error);
    job->report.seconds = pb_now() - began - job->report.prepare_seconds;
    job->report.method = contents->options.method;
    job->report.nodes = contents->mesh->info.triangles;
    job->report.runs = contents->changes.count;
    job->report.bytes = job->image.size;
    return status;
}

pb_status pb_mesh_bake_memory(pb_engine *engine, const pb_mesh *mesh,
                              const pb_mesh_bake_options *options, void **bytes, size_t *size,
                              pb_bake_report *report, pb_error *error) {
    mesh_bake job = {.contents.options.size = sizeof *options, .report.size = sizeof *report};
    pb_copy_sized(&job.contents.options, options);
    pb_status status = run_steps(engine, mesh, &job, error);
    pb_mesh_labelling_free(&job.contents.labels);
    pb_move_changes_free(&job.contents.changes);
    pb_mesh_layout_free(&job.contents.layout);
    pb_mesh_destroy(job.shrunk);
    *bytes = job.image.bytes;
    *size = job.image.size;
    pb_copy_sized(report, &job.report);
    return status;
}

pb_status pb_mesh_bake_file(pb_engine *engine, const pb_mesh *mesh,
                            const pb_mesh_bake_options *options, const char *path,
                            pb_bake_report *report, pb_error *error) {
    pb_output *output;
    pb_status status = pb_output_open(path, &output, error);
    if (status != PB_OK)
        return status;
    void *bytes;
    size_t size;
    pb_bake_report made = {.size = sizeof made};
    status = pb_mesh_bake_memory(engine, mesh, options, &bytes, &size, &made, error);
    double began = pb_now();
    if (status == PB_OK)
        status = pb_output_write(output, bytes, size, error);
    if (status == PB_OK)
        status = pb_output_commit(output, error);
    else
        pb_output_discard(output);
    pb_bake_free(bytes);
    made.write_seconds = pb_now() - began;
    pb_copy_sized(report, &made);
    return status;
}
