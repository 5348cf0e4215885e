/* Takes a floor's outline through shrinking and triangulation to a mesh. */
#include "mesh/build/job.h"

#include <math.h>

#include "base/error.h"
#include "base/sized.h"
#include "text/number.h"

enum {
    MOST_DOTS = 1 << 25,
    BYTES_PER_DOT = 320, /* at the peak, which is when the mesh is made */
    MARGIN = 8,          /* units: more than all roundings together move a wall */
    FINEST_EXPONENT = 22,
    STAGES = 3,
};

void pb_mesh_build_options_default(pb_mesh_build_options *options, size_t size) {
    pb_mesh_build_options defaults = {.size = sizeof defaults, .corner_steps = 3};
    pb_fill_defaults(options, size, &defaults);
}

/* Rounds only once, so that a short decimal comes back as the double that it was. */
static double shift_decimal(double value, int exponent) {
    return exponent < 0 ? value / pb_power_of_ten(-exponent) : value * pb_power_of_ten(exponent);
}

/* The finest that fits, unless the floor lies so far out that doubles could not tell its dots
 * apart. */
static void choose_lattice(pb_mesh_job *job) {
    pb_point low = job->source.low, high = job->source.high;
    double half = fmax(high.x - low.x, high.y - low.y) / 2;
    double far = fmax(fmax(fabs(low.x), fabs(high.x)), fmax(fabs(low.y), fabs(high.y)));
    job->exponent = FINEST_EXPONENT;
    while (shift_decimal(half, job->exponent) > PB_FLOOR_BOUND - 2 ||
           shift_decimal(far, job->exponent) > 0x1p44)
        job->exponent--;
    job->centre_x = llround(shift_decimal((low.x + high.x) / 2, job->exponent));
    job->centre_y = llround(shift_decimal((low.y + high.y) / 2, job->exponent));
}

pb_dot pb_job_dot(const pb_mesh_job *job, pb_point point) {
    return (pb_dot){(int32_t)(llround(shift_decimal(point.x, job->exponent)) - job->centre_x),
                    (int32_t)(llround(shift_decimal(point.y, job->exponent)) - job->centre_y)};
}

pb_point pb_job_point(const pb_mesh_job *job, pb_dot dot) {
    return (pb_point){shift_decimal((double)(dot.x + job->centre_x), -job->exponent),
                      shift_decimal((double)(dot.y + job->centre_y), -job->exponent), 0};
}

pb_status pb_job_triangulate(pb_mesh_job *job) {
    pb_triangulation_free(&job->triangles);
    pb_status status = pb_triangulate(&job->sketch, &job->triangles);
    pb_sketch_clear(&job->sketch);
    return status;
}

static double mean_side(const pb_outline *outline) {
    double sum = 0;
    for (size_t index = 0; index < outline->ends.count; index++) {
        pb_loop loop = pb_outline_loop(outline, index);
        for (size_t i = 0, before = loop.count - 1; i < loop.count; before = i++)
            sum += (double)pb_dot_steps(loop.dots[before], loop.dots[i]);
    }
    return sum / (double)outline->dots.count;
}

static pb_status shrink_once(pb_mesh_job *job, double distance) {
    pb_outline_offset(&job->outline, distance + MARGIN, job->options.corner_steps, &job->sketch);
    pb_outline_clear(&job->outline);
    pb_status status = pb_sketch_untangle(&job->sketch);
    if (status == PB_OK)
        status = pb_outline_sketch(&job->sketch, &job->outline);
    pb_sketch_clear(&job->sketch);
    return status;
}

/* Moved by many times their length, sides cross all their neighbours. So a large radius is taken in
 * growing strides, each of which wipes out the detail that would trouble the next. */
static pb_status shrink(pb_mesh_job *job) {
    pb_point low = job->source.low, high = job->source.high;
    if (2 * job->options.radius >= fmin(high.x - low.x, high.y - low.y))
        pb_outline_clear(&job->outline);
    double left = shift_decimal(job->options.radius, job->exponent), done = 0;
    pb_status status = PB_OK;
    while (status == PB_OK && left > 0 && job->outline.dots.count) {
        double stride = fmax(mean_side(&job->outline), 2 * done);
        stride = left < 1.5 * stride ? left : stride;
        status = shrink_once(job, stride);
        left -= stride;
        done += stride;
    }
    return status;
}

static pb_status make_mesh(pb_mesh_job *job) {
    const pb_triangulation *triangles = &job->triangles;
    size_t count = triangles->triangle_count;
    uint32_t *face_of = calloc(count, 7 * sizeof *face_of);
    pb_point *vertices = calloc(triangles->dot_count, sizeof *vertices);
    pb_error error = {PB_ERR_MEMORY, "out of memory"};
    pb_status status = PB_ERR_MEMORY;
    if (face_of && vertices) {
        uint32_t *corners = face_of + count, *neighbours = corners + 3 * count, faces = 0;
        for (uint32_t i = 0; i < triangles->dot_count; i++)
            vertices[i] = pb_job_point(job, triangles->dots[i]);
        for (size_t i = 0; i < count; i++)
            face_of[i] = triangles->windings[i] > 0 ? faces++ : PB_NO_FACE;
        for (size_t i = 0, corner = 0; i < 3 * count; i++) {
            if (face_of[i / 3] == PB_NO_FACE)
                continue;
            pb_half_edge edge = triangles->edges[i];
            corners[corner] = edge.from;
            neighbours[corner++] = edge.stroked ? PB_NO_FACE : face_of[edge.twin / 3];
        }
        pb_mesh_source source = {.size = sizeof source,
                                 .vertex_count = triangles->dot_count,
                                 .face_count = faces,
                                 .vertices = vertices,
                                 .corners = corners,
                                 .neighbours = neighbours};
        status = pb_mesh_create(&source, &job->mesh, &error);
    }
    free(face_of);
    free(vertices);
    return status == PB_OK ? PB_OK : pb_worker_fail(job->sketch.worker, status, error.message);
}

static pb_status triangulate_outline(pb_mesh_job *job) {
    for (size_t i = 0; i < job->outline.ends.count; i++) {
        pb_loop loop = pb_outline_loop(&job->outline, i);
        pb_sketch_loop(&job->sketch, loop.dots, loop.count);
    }
    pb_status status = pb_job_triangulate(job);
    return status == PB_OK ? make_mesh(job) : status;
}

static pb_status run_job(pb_worker *worker, void *context) {
    pb_mesh_job *job = context;
    pb_status (*const stages[STAGES])(pb_mesh_job *) = {job->source.trace, shrink,
                                                        triangulate_outline};
    job->sketch.worker = worker;
    pb_begin_stage(worker, "meshing", STAGES);
    pb_status status = PB_OK;
    for (unsigned i = 0; status == PB_OK && i < STAGES; i++) {
        status = stages[i](job);
        if (status == PB_OK)
            status = pb_advance(worker, 1);
    }
    if (status != PB_ERR_LIMIT)
        return status;
    if (job->sketch.most < MOST_DOTS)
        return pb_worker_fail(worker, PB_ERR_MEMORY,
                              "the walls have too many corners to mesh within the memory limit");
    return pb_worker_fail(
        worker, status,
        "the walls have more than 2^25 corners and crossings, which is the limit for a mesh");
}

pb_status pb_choose_build_options(const pb_mesh_build_options *given,
                                  pb_mesh_build_options *options, pb_error *error) {
    pb_mesh_build_options_default(options, sizeof *options);
    pb_copy_sized(options, given);
    if (!(options->radius >= 0 && options->radius < INFINITY))
        return pb_fail(error, PB_ERR_ARGUMENT, "the radius is %g; it must be finite, and 0 or more",
                       options->radius);
    if (options->corner_steps < 1 || options->corner_steps > PB_MAX_CORNER_STEPS)
        return pb_fail(error, PB_ERR_ARGUMENT, "corner_steps is %u; it must be 1 to %d",
                       options->corner_steps, PB_MAX_CORNER_STEPS);
    return PB_OK;
}

pb_status pb_build_mesh(pb_engine *engine, const pb_floor_source *source,
                        const pb_mesh_build_options *options, pb_mesh **mesh, pb_error *error) {
    pb_mesh_job job = {.source = *source, .sketch.most = MOST_DOTS};
    pb_status status = pb_choose_build_options(options, &job.options, error);
    if (status != PB_OK)
        return status;
    size_t memory = pb_engine_max_memory(engine);
    if (memory && memory / BYTES_PER_DOT < MOST_DOTS)
        job.sketch.most = memory / BYTES_PER_DOT;
    choose_lattice(&job);
    status = pb_engine_run(engine, 1, run_job, &job, error);
    pb_sketch_clear(&job.sketch);
    pb_triangulation_free(&job.triangles);
    pb_outline_clear(&job.outline);
    if (status == PB_OK)
        *mesh = job.mesh;
    else
        pb_mesh_destroy(job.mesh);
    return status;
}
