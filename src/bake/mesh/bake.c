/* The public calls that bake a mesh's table. */
#include "bake/mesh/image.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/output_file.h"
#include "base/sized.h"
#include "mesh/build/clearance.h"

typedef struct mesh_bake {
    pb_mesh_bake_options options;
    pb_mesh *shrunk;
    pb_mesh_layout layout;
    pb_move_changes changes;
    size_t spare_bytes; /* within max_memory, for each of the changes and the table */
    pb_mesh_image image;
    pb_bake_report report;
} mesh_bake;

void pb_mesh_bake_options_default(pb_mesh_bake_options *options, size_t size) {
    pb_fill_defaults(options, size, &(pb_mesh_bake_options){.size = sizeof(pb_mesh_bake_options)});
}

/* Under a memory limit, the workers may take half of it. */
static pb_status plan_memory(pb_engine *engine, mesh_bake *job, pb_error *error) {
    size_t limit = pb_engine_max_memory(engine), each = pb_mesh_moves_worker_bytes(&job->layout);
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

static pb_status choose_moves(pb_worker *worker, void *context) {
    mesh_bake *job = context;
    return pb_mesh_choose_moves(worker, &job->layout, job->spare_bytes, &job->changes);
}

static pb_status run_steps(pb_engine *engine, const pb_mesh *whole, mesh_bake *job,
                           pb_error *error) {
    if ((unsigned)job->options.coding > PB_MESH_CODING_RUNS)
        return pb_fail(error, PB_ERR_ARGUMENT, "%d is not a coding", (int)job->options.coding);
    double began = pb_now();
    pb_status status = pb_mesh_for_radius(engine, whole, job->options.radius, &job->shrunk, error);
    if (status != PB_OK)
        return status;
    const pb_mesh *mesh = job->shrunk ? job->shrunk : whole;
    if (!pb_mesh_layout_make(mesh, whole, &job->layout))
        return pb_fail_memory(error);
    job->report.prepare_seconds = pb_now() - began;
    status = plan_memory(engine, job, error);
    if (status == PB_OK)
        status = pb_engine_run(engine, job->report.workers, choose_moves, job, error);
    if (status == PB_OK)
        status = pb_mesh_image_make(mesh, &job->layout, &job->changes, &job->options,
                                    job->spare_bytes, &job->image, error);
    job->report.seconds = pb_now() - began - job->report.prepare_seconds;
    job->report.nodes = mesh->info.triangles;
    job->report.runs = job->changes.count;
    job->report.bytes = job->image.size;
    return status;
}

pb_status pb_mesh_bake_memory(pb_engine *engine, const pb_mesh *mesh,
                              const pb_mesh_bake_options *options, void **bytes, size_t *size,
                              pb_bake_report *report, pb_error *error) {
    mesh_bake job = {.options = {.size = sizeof job.options}, .report = {.size = sizeof *report}};
    pb_copy_sized(&job.options, options);
    pb_status status = run_steps(engine, mesh, &job, error);
    pb_move_changes_free(&job.changes);
    pb_mesh_layout_free(&job.layout);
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
