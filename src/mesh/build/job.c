/* Takes a floor's outline through shrinking and triangulation to a mesh. */
#include "mesh/build/job.h"

#include <math.h>

#include "base/error.h"
#include "base/number.h"
#include "base/sized.h"

enum {
    MOST_VERTICES = 1 << 25,
    BYTES_PER_VERTEX = 320, /* at the peak, which is when the mesh is made */
    MARGIN = 8,             /* units: more than all roundings together move a wall */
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

/* The finest that fits, unless the floor lies so far out that doubles could not tell its vertices
 * apart. */
static void choose_lattice(pb_mesh_job *job) {
    pb_point low = job->source.low, high = job->source.high;
    double half = fmax(high.x - low.x, high.y - low.y) / 2;
    double far = fmax(fmax(fabs(low.x), fabs(high.x)), fmax(fabs(low.y), fabs(high.y)));
    job->exponent = FINEST_EXPONENT;
    while (shift_decimal(half, job->exponent) > PB_FLOOR_BOUND - 2 ||
           shift_decimal(far, job->exponent) > 0x1p48)
        job->exponent--;
    job->centre_x = llround(shift_decimal((low.x + high.x) / 2, job->exponent));
    job->centre_y = llround(shift_decimal((low.y + high.y) / 2, job->exponent));
}

pb_lattice_point pb_job_to_lattice(const pb_mesh_job *job, pb_point point) {
    return (pb_lattice_point){
        (int32_t)(llround(shift_decimal(point.x, job->exponent)) - job->centre_x),
        (int32_t)(llround(shift_decimal(point.y, job->exponent)) - job->centre_y)};
}

pb_point pb_job_from_lattice(const pb_mesh_job *job, pb_lattice_point vertex) {
    return (pb_point){shift_decimal((double)(vertex.x + job->centre_x), -job->exponent),
                      shift_decimal((double)(vertex.y + job->centre_y), -job->exponent), 0};
}

pb_status pb_job_triangulate(pb_mesh_job *job) {
    pb_triangulation_free(&job->triangles);
    pb_status status = pb_triangulate(&job->pslg, &job->triangles);
    pb_pslg_clear(&job->pslg);
    return status;
}

static double mean_side(const pb_contours *outline) {
    double sum = 0;
    for (size_t index = 0; index < outline->ends.count; index++) {
        pb_loop loop = pb_contours_loop(outline, index);
        for (size_t i = 0, before = loop.count - 1; i < loop.count; before = i++)
            sum += (double)pb_lattice_steps(loop.vertices[before], loop.vertices[i]);
    }
    return sum / (double)outline->vertices.count;
}

static pb_status shrink_once(pb_mesh_job *job, double distance) {
    pb_contours_offset(&job->outline, distance + MARGIN, job->options.corner_steps, &job->pslg);
    pb_contours_clear(&job->outline);
    pb_status status = pb_pslg_untangle(&job->pslg);
    if (status == PB_OK)
        status = pb_contours_pslg(&job->pslg, &job->outline);
    pb_pslg_clear(&job->pslg);
    return status;
}

/* Moved by many times their length, sides cross all their neighbours. So a large radius is taken in
 * growing strides, each of which wipes out the detail that would trouble the next. */
static pb_status shrink(pb_mesh_job *job) {
    pb_point low = job->source.low, high = job->source.high;
    if (2 * job->options.radius >= fmin(high.x - low.x, high.y - low.y))
        pb_contours_clear(&job->outline);
    double left = shift_decimal(job->options.radius, job->exponent), done = 0;
    pb_status status = PB_OK;
    while (status == PB_OK && left > 0 && job->outline.vertices.count) {
        double stride = fmax(mean_side(&job->outline), 2 * done);
        stride = left < 1.5 * stride ? left : stride;
        status = shrink_once(job, stride);
        left -= stride;
        done += stride;
    }
    return status;
}

/* Whether a half edge of the floor is a wall, rather than open or a border between costs. */
static bool is_wall(const pb_mesh_job *job, const pb_point *vertices, pb_half_edge edge) {
    const pb_floor_source *source = &job->source;
    if (!edge.constrained || !source->cost_at || job->triangles.windings[edge.twin / 3] <= 0)
        return edge.constrained;
    return job->options.radius == 0 && source->has_wall &&
           source->has_wall(job, vertices[edge.from],
                            vertices[job->triangles.edges[edge.twin].from]);
}

static void price_faces(const pb_mesh_job *job, const pb_mesh_source *source, double *costs) {
    for (size_t face = 0; face < source->face_count; face++) {
        const uint32_t *corners = source->corners + 3 * face;
        pb_point a = source->vertices[corners[0]], b = source->vertices[corners[1]],
                 c = source->vertices[corners[2]];
        costs[face] =
            job->source.cost_at(job, (pb_point){(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3, 0});
    }
}

static pb_status make_mesh(pb_mesh_job *job) {
    const pb_triangulation *triangles = &job->triangles;
    size_t count = triangles->triangle_count;
    uint32_t *face_of = calloc(count, 7 * sizeof *face_of);
    pb_point *vertices = calloc(triangles->vertex_count, sizeof *vertices);
    double *costs = job->source.cost_at ? calloc(count, sizeof *costs) : NULL;
    pb_status status = PB_ERR_MEMORY;
    if (face_of && vertices && (costs || !job->source.cost_at)) {
        uint32_t *corners = face_of + count, *neighbours = corners + 3 * count, faces = 0;
        for (uint32_t i = 0; i < triangles->vertex_count; i++)
            vertices[i] = pb_job_from_lattice(job, triangles->vertices[i]);
        for (size_t i = 0; i < count; i++)
            face_of[i] = triangles->windings[i] > 0 ? faces++ : PB_NO_FACE;
        for (size_t i = 0, corner = 0; i < 3 * count; i++) {
            if (face_of[i / 3] == PB_NO_FACE)
                continue;
            pb_half_edge edge = triangles->edges[i];
            corners[corner] = edge.from;
            neighbours[corner++] =
                is_wall(job, vertices, edge) ? PB_NO_FACE : face_of[edge.twin / 3];
        }
        pb_mesh_source source = {.size = sizeof source,
                                 .vertex_count = triangles->vertex_count,
                                 .face_count = faces,
                                 .vertices = vertices,
                                 .corners = corners,
                                 .neighbours = neighbours,
                                 .face_costs = costs};
        if (costs)
            price_faces(job, &source, costs);
        status = pb_mesh_create(&source, &job->mesh, &job->fault);
    }
    free(costs);
    free(face_of);
    free(vertices);
    return status;
}

static pb_status triangulate_outline(pb_mesh_job *job) {
    for (size_t i = 0; i < job->outline.ends.count; i++) {
        pb_loop loop = pb_contours_loop(&job->outline, i);
        pb_pslg_add_loop(&job->pslg, loop.vertices, loop.count);
    }
    pb_status status = PB_OK;
    if (job->source.add_borders) {
        job->source.add_borders(job);
        status = pb_pslg_untangle(&job->pslg);
    }
    if (status == PB_OK)
        status = pb_job_triangulate(job);
    return status == PB_OK ? make_mesh(job) : status;
}

static pb_status run_job(pb_worker *worker, void *context) {
    pb_mesh_job *job = context;
    pb_status (*const stages[STAGES])(pb_mesh_job *) = {job->source.trace, shrink,
                                                        triangulate_outline};
    job->pslg.worker = worker;
    pb_serial_stage(worker, "meshing", STAGES);
    pb_status status = PB_OK;
    for (unsigned i = 0; status == PB_OK && i < STAGES; i++) {
        status = stages[i](job);
        if (status == PB_OK)
            status = pb_serial_advance(worker, 1);
    }
    if (status != PB_ERR_LIMIT || job->fault.status)
        return status;
    if (job->pslg.most < MOST_VERTICES)
        return pb_fail(&job->fault, PB_ERR_MEMORY,
                       "the walls have too many corners to mesh within the memory limit");
    return pb_fail(
        &job->fault, PB_ERR_LIMIT,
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
    pb_mesh_job job = {.source = *source, .pslg.most = MOST_VERTICES};
    pb_status status = pb_choose_build_options(options, &job.options, error);
    if (status != PB_OK)
        return status;
    size_t memory = engine ? pb_engine_max_memory(engine) : 0;
    if (memory && memory / BYTES_PER_VERTEX < MOST_VERTICES)
        job.pslg.most = memory / BYTES_PER_VERTEX;
    choose_lattice(&job);
    status = pb_run_serial(engine, run_job, &job, error);
    if (job.fault.status && error)
        *error = job.fault;
    pb_pslg_clear(&job.pslg);
    pb_triangulation_free(&job.triangles);
    pb_contours_clear(&job.outline);
    if (status == PB_OK)
        *mesh = job.mesh;
    else
        pb_mesh_destroy(job.mesh);
    return status;
}
