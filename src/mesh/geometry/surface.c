/* Makes a mesh of Recast's polygons. Its own detail triangles serve only to look heights up: they
 * may have no area, and two polygons may sample their shared edge differently. So each edge takes
 * the samples of one polygon, and each polygon is triangulated anew, with exact predicates. */
#include "mesh/geometry/surface.h"

#include "base/error.h"
#include "base/hash_table.h"
#include "mesh/build/delaunay.h"
#include "mesh/mesh.h"

/* Recast takes fewer samples of a polygon than this. */
enum { UNITS_PER_CELL = 1024, MOST_SAMPLES = 128 };

/* In the plan's axes, where x and y are Recast's z and x. */
typedef struct sample {
    pb_lattice_point at;
    double height; /* in cells */
} sample;

typedef struct surface_job {
    const pb_recast_mesh *polygons;
    const pb_voxel_frame *frame;
    pb_pslg pslg;
    pb_list heights;        /* double, by vertex of the PSLG */
    pb_list corners, costs; /* pb_point and double: of the mesh's triangles */
    pb_hash_table edges;    /* the corners that start each edge */
} surface_job;

static const uint16_t *polygon_of(const surface_job *job, uint32_t polygon) {
    return job->polygons->polygons + (size_t)polygon * 2 * PB_RECAST_CORNERS;
}

static uint32_t corner_count(const surface_job *job, uint32_t polygon) {
    uint32_t count = 3;
    while (count < PB_RECAST_CORNERS && polygon_of(job, polygon)[count] != PB_RECAST_NONE)
        count++;
    return count;
}

static sample corner_of(const surface_job *job, uint32_t polygon, uint32_t k) {
    const uint16_t *vertex = job->polygons->vertices +
                             (size_t)polygon_of(job, polygon)[k % corner_count(job, polygon)] * 3;
    return (sample){{vertex[2] * UNITS_PER_CELL, vertex[0] * UNITS_PER_CELL}, vertex[1]};
}

/* Whether it is at least half a cell across, so that no rounded sample can cross another side. */
static bool takes_samples(const surface_job *job, uint32_t polygon) {
    int64_t twice_area = 0, around = 0;
    for (uint32_t k = 0; k < corner_count(job, polygon); k++) {
        pb_lattice_point a = corner_of(job, polygon, k).at, b = corner_of(job, polygon, k + 1).at;
        twice_area += pb_lattice_side(corner_of(job, polygon, 0).at, a, b);
        around += pb_lattice_steps(a, b);
    }
    return twice_area >= around * UNITS_PER_CELL / 4;
}

/* Those after the polygon's corners. Recast lifts them by a cell. */
static uint32_t list_samples(const surface_job *job, uint32_t polygon, sample *samples) {
    const uint32_t *detail = job->polygons->details + (size_t)polygon * 4;
    double units = UNITS_PER_CELL / job->frame->cell_width;
    uint32_t count = 0;
    for (size_t i = corner_count(job, polygon); i < detail[1] && count < MOST_SAMPLES; i++) {
        const float *at = job->polygons->samples + (detail[0] + i) * 3;
        samples[count++] =
            (sample){{(int32_t)lround(at[2] * units), (int32_t)lround(at[0] * units)},
                     round(at[1] / job->frame->cell_height) - 1};
    }
    return count;
}

/* How far a point is to the left of a line, in eighths of a cell. */
static int64_t eighths_left(pb_lattice_point a, pb_lattice_point b, pb_lattice_point point) {
    return pb_lattice_side(a, b, point) / (pb_lattice_steps(a, b) * UNITS_PER_CELL / 8 + 1);
}

static uint32_t add_sample(surface_job *job, sample point) {
    uint32_t vertex = pb_pslg_add_vertex(&job->pslg, point.at);
    if (job->pslg.status == PB_OK && vertex == job->heights.count) {
        double *height = pb_list_extend(&job->heights, 1, sizeof *height);
        if (height)
            *height = point.height;
        else
            job->pslg.status = PB_ERR_MEMORY;
    }
    return vertex;
}

static void add_side(surface_job *job, uint32_t polygon, uint32_t k) {
    sample from = corner_of(job, polygon, k), to = corner_of(job, polygon, k + 1);
    sample samples[MOST_SAMPLES];
    uint32_t other = polygon_of(job, polygon)[PB_RECAST_CORNERS + k];
    other = other < job->polygons->polygon_count ? other : polygon;
    uint32_t count = takes_samples(job, polygon) && takes_samples(job, other)
                         ? list_samples(job, other < polygon ? other : polygon, samples)
                         : 0;
    uint32_t last = add_sample(job, from);
    for (int64_t reached = 0, end = pb_lattice_along(from.at, to.at, to.at); reached < end;) {
        sample next = to;
        for (uint32_t i = 0; i < count; i++) {
            int64_t along = pb_lattice_along(from.at, to.at, samples[i].at);
            if (llabs(pb_lattice_side(from.at, to.at, samples[i].at)) <=
                    4 * pb_lattice_steps(from.at, to.at) &&
                along > reached && along < pb_lattice_along(from.at, to.at, next.at))
                next = samples[i];
        }
        uint32_t vertex = add_sample(job, next);
        pb_pslg_add_segment(&job->pslg, last, vertex, 1);
        last = vertex;
        reached = pb_lattice_along(from.at, to.at, next.at);
    }
}

static void add_inner_samples(surface_job *job, uint32_t polygon) {
    sample samples[MOST_SAMPLES];
    for (uint32_t i = 0, count = list_samples(job, polygon, samples); i < count; i++) {
        bool inside = true;
        for (uint32_t k = 0; k < corner_count(job, polygon); k++)
            inside &= eighths_left(corner_of(job, polygon, k).at, corner_of(job, polygon, k + 1).at,
                                   samples[i].at) > 0;
        if (inside)
            add_sample(job, samples[i]);
    }
}

/* To a decimal that is far finer than the lattice, which keeps files short. */
static double shortened(const surface_job *job, double value) {
    double scale = 1;
    while (scale * job->frame->cell_width < 1e7)
        scale *= 10;
    return round(value * scale) / scale;
}

/* A floor's voxel reaches up to a cell above it, so the surface is lowered by that. */
static pb_point level_point(surface_job *job, pb_lattice_point at) {
    const pb_voxel_frame *frame = job->frame;
    double height = ((const double *)job->heights.items)[pb_pslg_add_vertex(&job->pslg, at)];
    pb_point point = {shortened(job, frame->low.x + at.y * frame->cell_width / UNITS_PER_CELL),
                      shortened(job, frame->low.y + (height - 1) * frame->cell_height),
                      shortened(job, frame->low.z + at.x * frame->cell_width / UNITS_PER_CELL)};
    return pb_from_plan(frame->up, pb_to_plan(PB_UP_Y, point));
}

static uint64_t hash_edge(pb_point from, pb_point to) {
    const double values[] = {from.x, from.y, from.z, to.x, to.y, to.z};
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        hash = pb_hash_double(hash, values[i]);
    return hash;
}

static bool has_edge(const surface_job *job, pb_point from, pb_point to) {
    const pb_point *corners = job->corners.items;
    for (pb_lookup at = pb_hash_table_find(&job->edges, hash_edge(from, to)); pb_lookup_next(&at);)
        if (pb_space_distance_squared(corners[at.item], from) == 0 &&
            pb_space_distance_squared(corners[pb_edge_after(at.item)], to) == 0)
            return true;
    return false;
}

/* Where Recast's simplified outlines overlap, two triangles may lie on one side of an edge. The
 * later is left out. False if there is no memory. */
static bool add_triangle(surface_job *job, const pb_point corners[3], double cost) {
    uint32_t first = (uint32_t)job->corners.count;
    if (!pb_hash_table_reserve(&job->edges, (size_t)first + 3))
        return false;
    for (unsigned k = 0; k < 3; k++)
        if (has_edge(job, corners[k], corners[(k + 1) % 3]))
            return true;
    pb_point *added = pb_list_extend(&job->corners, 3, sizeof *added);
    double *its_cost = pb_list_extend(&job->costs, 1, sizeof *its_cost);
    if (!added || !its_cost)
        return false;
    *its_cost = cost;
    for (unsigned k = 0; k < 3; k++) {
        added[k] = corners[k];
        pb_hash_table_add(&job->edges, hash_edge(corners[k], corners[(k + 1) % 3]), first + k);
    }
    return true;
}

static bool is_convex(const surface_job *job, uint32_t polygon) {
    for (uint32_t k = 0; k < corner_count(job, polygon); k++)
        if (pb_lattice_side(corner_of(job, polygon, k).at, corner_of(job, polygon, k + 1).at,
                            corner_of(job, polygon, k + 2).at) < 0)
            return false;
    return true;
}

static pb_status add_polygon(surface_job *job, uint32_t polygon) {
    if (!is_convex(job, polygon))
        return PB_OK;
    pb_pslg_clear(&job->pslg);
    job->heights.count = 0;
    for (uint32_t k = 0; k < corner_count(job, polygon); k++)
        add_side(job, polygon, k);
    add_inner_samples(job, polygon);
    pb_triangulation made = {0};
    pb_status status = pb_triangulate(&job->pslg, &made);
    for (size_t i = 0; status == PB_OK && i < made.triangle_count; i++) {
        if (made.windings[i] <= 0)
            continue;
        pb_point corners[3];
        for (unsigned k = 0; k < 3; k++)
            corners[k] = level_point(job, made.vertices[made.edges[3 * i + k].from]);
        if (!add_triangle(job, corners, job->frame->costs[job->polygons->areas[polygon]]))
            status = PB_ERR_MEMORY;
    }
    pb_triangulation_free(&made);
    return status;
}

pb_status pb_mesh_of_polygons(const pb_recast_mesh *polygons, const pb_voxel_frame *frame,
                              pb_mesh **mesh, pb_error *error) {
    surface_job job = {.polygons = polygons, .frame = frame, .pslg.most = SIZE_MAX};
    pb_status status = PB_OK;
    for (uint32_t polygon = 0; status == PB_OK && polygon < polygons->polygon_count; polygon++)
        status = add_polygon(&job, polygon);
    uint32_t *indices = calloc(job.corners.count + 1, sizeof *indices);
    for (uint32_t i = 0; indices && i < job.corners.count; i++)
        indices[i] = i;
    pb_mesh_source source = {.size = sizeof source,
                             .up = frame->up,
                             .vertex_count = (uint32_t)job.corners.count,
                             .face_count = (uint32_t)job.costs.count,
                             .vertices = job.corners.items,
                             .corners = indices,
                             .face_costs = job.costs.items};
    if (status == PB_OK && indices)
        status = pb_mesh_create(&source, mesh, error);
    else
        status = pb_fail_memory(error);
    free(indices);
    pb_pslg_clear(&job.pslg);
    free(job.heights.items);
    free(job.corners.items);
    free(job.costs.items);
    free(job.edges.slots);
    return status;
}
