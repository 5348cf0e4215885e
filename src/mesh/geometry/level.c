/* Checks a level and an agent, and puts them into Recast's terms. */
#include <pathbake/mesh_geometry.h>

#include "base/error.h"
#include "base/list.h"
#include "base/sized.h"
#include "mesh/geometry/surface.h"
#include "mesh/mesh.h"

enum { MOST_CELLS = 1 << 24, MOST_ACROSS = 65000, MOST_AGENT_CELLS = 127, BYTES_PER_CELL = 64 };

typedef struct level_job {
    pb_mesh_source source;
    pb_geometry_options agent;
    pb_voxel_frame frame;
    unsigned area_count;
    pb_point high;
    pb_list corners, areas; /* as pb_recast_level has them */
    size_t walkable, upside_down;
    pb_recast_level level;
    pb_recast_mesh polygons;
} level_job;

void pb_geometry_options_default(pb_geometry_options *options, size_t size) {
    const pb_geometry_options defaults = {sizeof defaults, 0.6, 2, 0.9, 45, 0};
    pb_fill_defaults(options, size, &defaults);
}

static pb_status check_agent(const pb_geometry_options *agent, pb_error *error) {
    const struct {
        const char *name;
        double value, least, most;
    } fields[] = {{"radius", agent->radius, 0, 1e9},
                  {"height", agent->height, 1e-9, 1e9},
                  {"climb", agent->climb, 0, 1e9},
                  {"slope", agent->slope, 0, 89},
                  {"cell_size", agent->cell_size, 0, agent->height / 2}};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (!(fields[i].value >= fields[i].least && fields[i].value <= fields[i].most))
            return pb_fail(error, PB_ERR_ARGUMENT, "`%s` is %g; it must be %g to %g",
                           fields[i].name, fields[i].value, fields[i].least, fields[i].most);
    return PB_OK;
}

static uint32_t size_of_face(const pb_mesh_source *source, uint32_t face) {
    return source->face_sizes ? source->face_sizes[face] : 3;
}

/* In Recast's axes. */
static pb_point corner_point(const pb_mesh_source *source, size_t corner) {
    return pb_from_plan(PB_UP_Y, pb_to_plan(source->up, source->vertices[source->corners[corner]]));
}

/* Gives a cost its area. They are sorted, as Recast lets the higher of two that touch win. */
static pb_status note_cost(level_job *job, uint32_t face, pb_error *error) {
    double cost = job->source.face_costs ? job->source.face_costs[face] : 1,
           *costs = job->frame.costs;
    if (!(cost >= 0 && cost <= PB_MAX_COORDINATE))
        return pb_fail(error, PB_ERR_ARGUMENT, "face %llu has the cost %g",
                       pb_source_face_number(&job->source, face), cost);
    unsigned place = 0;
    while (place < job->area_count && costs[place] < cost)
        place++;
    if (place < job->area_count && costs[place] == cost)
        return PB_OK;
    if (job->area_count == PB_RECAST_AREAS)
        return pb_fail(error, PB_ERR_LIMIT, "a level may have %d costs", PB_RECAST_AREAS - 1);
    memmove(costs + place + 1, costs + place, (job->area_count++ - place) * sizeof *costs);
    costs[place] = cost;
    return PB_OK;
}

static pb_status survey_faces(level_job *job, pb_error *error) {
    const pb_mesh_source *source = &job->source;
    pb_point *low = &job->frame.low, *high = &job->high;
    job->area_count = 1;
    size_t corner = 0;
    for (uint32_t face = 0; face < source->face_count; face++) {
        for (size_t end = corner + size_of_face(source, face); corner < end; corner++) {
            pb_point at =
                source->corners[corner] < source->vertex_count && end <= PB_MAX_MESH_CORNERS
                    ? corner_point(source, corner)
                    : (pb_point){NAN, 0, 0};
            if (!(fabs(at.x) + fabs(at.y) + fabs(at.z) <= PB_MAX_COORDINATE))
                return pb_fail(error, PB_ERR_ARGUMENT,
                               "face %llu has a vertex that is out of range",
                               pb_source_face_number(source, face));
            if (corner == 0)
                *low = *high = at;
            *low = (pb_point){fmin(low->x, at.x), fmin(low->y, at.y), fmin(low->z, at.z)};
            *high = (pb_point){fmax(high->x, at.x), fmax(high->y, at.y), fmax(high->z, at.z)};
        }
        pb_status status = note_cost(job, face, error);
        if (status != PB_OK)
            return status;
    }
    return PB_OK;
}

/* A quotient that is whole but for rounding counts as whole. */
static double cells_within(double length, double cell) {
    return floor(length / cell + 1e-6);
}

static double cells_over(double length, double cell) {
    return ceil(length / cell - 1e-6);
}

static pb_status size_voxels(level_job *job, size_t max_memory, pb_error *error) {
    const pb_geometry_options *agent = &job->agent;
    pb_voxel_frame *frame = &job->frame;
    double width = agent->cell_size > 0
                       ? agent->cell_size
                       : fmax(0.05 * agent->height, fmin(agent->radius / 2, 0.15 * agent->height));
    double height = width * 2 / 3;
    if (agent->climb > 0) /* a slope is a flight of steps, so the agent must climb a few cells */
        height = fmin(height, fmax(agent->climb / 2, height / 4));
    height = fmax(height, agent->height / MOST_AGENT_CELLS);
    double columns = fmax(1, round((job->high.x - frame->low.x) / width));
    double rows = fmax(1, round((job->high.z - frame->low.z) / width));
    double layers = cells_within(job->high.y - frame->low.y, height) + 1;
    if (columns * rows > MOST_CELLS || fmax(columns, rows) > MOST_ACROSS ||
        layers > PB_RECAST_MOST_LAYERS || agent->radius / width > MOST_AGENT_CELLS)
        return pb_fail(
            error, PB_ERR_LIMIT,
            "the level is %.0f x %.0f cells of %g and %.0f high, which is too many; give "
            "a larger `cell_size`, or the agent's `height` and `radius` in the level's units",
            columns, rows, width, layers);
    if (max_memory && columns * rows * BYTES_PER_CELL > (double)max_memory)
        return pb_fail(error, PB_ERR_MEMORY, "the level's voxels need about %.0f bytes",
                       columns * rows * BYTES_PER_CELL);
    frame->cell_width = width;
    frame->cell_height = height;
    job->level =
        (pb_recast_level){.cell_width = (float)width,
                          .cell_height = (float)height,
                          .columns = (int)columns,
                          .rows = (int)rows,
                          .layers = (int)layers,
                          .radius = (int)cells_over(agent->radius, width),
                          .height = (int)cells_over(agent->height, height),
                          .climb = (int)cells_within(fmin(agent->climb, agent->height), height)};
    return PB_OK;
}

static bool add_triangle(level_job *job, const pb_point corners[3], uint8_t area) {
    float *values = pb_list_extend(&job->corners, 9, sizeof *values);
    uint8_t *its_area = pb_list_extend(&job->areas, 1, 1);
    if (!values || !its_area)
        return false;
    pb_point plan[3];
    for (unsigned k = 0; k < 3; k++) {
        *values++ = (float)(corners[k].x - job->frame.low.x);
        *values++ = (float)(corners[k].y - job->frame.low.y);
        *values++ = (float)(corners[k].z - job->frame.low.z);
        plan[k] = pb_to_plan(PB_UP_Y, corners[k]);
    }
    double upward = pb_plan_turn(plan[0], plan[1], plan[2]);
    bool gentle = fabs(upward) > (cos(job->agent.slope * M_PI / 180) - 1e-9) *
                                     pb_twice_space_area(plan[0], plan[1], plan[2]);
    job->walkable += gentle && upward > 0;
    job->upside_down += gentle && upward < 0;
    *its_area = gentle && upward > 0 ? area : 0;
    return true;
}

/* Positive if the corners run the same way round as a face with this normal. */
static double turn_about(pb_point normal, pb_point a, pb_point b, pb_point c) {
    pb_point area = pb_area_vector(a, b, c);
    return area.x * normal.x + area.y * normal.y + area.z * normal.z;
}

static bool is_ear(const pb_point *ring, uint32_t count, const pb_point ear[3], pb_point normal) {
    bool empty = turn_about(normal, ear[0], ear[1], ear[2]) >= 0;
    for (uint32_t i = 0; empty && i < count; i++)
        empty = !(turn_about(normal, ear[0], ear[1], ring[i]) > 0 &&
                  turn_about(normal, ear[1], ear[2], ring[i]) > 0 &&
                  turn_about(normal, ear[2], ear[0], ring[i]) >= 0 &&
                  pb_space_distance_squared(ring[i], ear[0]) > 0 &&
                  pb_space_distance_squared(ring[i], ear[2]) > 0);
    return empty;
}

/* Clips ears, as a floor may be one face with an L shape. A face without any is cut as a fan. */
static bool add_face(level_job *job, pb_point *ring, uint32_t count, uint8_t area) {
    pb_point normal = {0, 0, 0};
    for (uint32_t k = 2; k < count; k++) {
        pb_point part = pb_area_vector(ring[0], ring[k - 1], ring[k]);
        normal = (pb_point){normal.x + part.x, normal.y + part.y, normal.z + part.z};
    }
    for (uint32_t at = 1, misses = 0; count >= 3; at %= count) {
        const pb_point ear[3] = {ring[(at + count - 1) % count], ring[at], ring[(at + 1) % count]};
        if (misses < count && !is_ear(ring, count, ear, normal)) {
            at++;
            misses++;
            continue;
        }
        if (!add_triangle(job, ear, area))
            return false;
        misses = misses < count ? 0 : misses;
        memmove(ring + at, ring + at + 1, (--count - at) * sizeof *ring);
    }
    return true;
}

static pb_status list_triangles(level_job *job, pb_error *error) {
    const pb_mesh_source *source = &job->source;
    pb_point ring[PB_MAX_FACE_CORNERS];
    for (uint32_t face = 0, corner = 0; face < source->face_count; face++) {
        uint32_t size = size_of_face(source, face);
        if (size > PB_MAX_FACE_CORNERS)
            return pb_fail(error, PB_ERR_LIMIT, "face %llu has %u corners; the limit is %d",
                           pb_source_face_number(source, face), size, PB_MAX_FACE_CORNERS);
        uint8_t area = 0;
        while (job->frame.costs[area] != (source->face_costs ? source->face_costs[face] : 1))
            area++;
        for (uint32_t k = 0; k < size; k++)
            ring[k] = corner_point(source, corner++);
        if (!add_face(job, ring, size, area ? area : PB_RECAST_BLOCKED))
            return pb_fail_memory(error);
    }
    if (job->upside_down && !job->walkable)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "every floor faces down; a floor's corners must run counter-clockwise from "
                       "above, with the axis `up` pointing up");
    job->level.corners = job->corners.items;
    job->level.areas = job->areas.items;
    job->level.triangle_count = (int)job->areas.count;
    return PB_OK;
}

static pb_status check_worker(void *worker) {
    return pb_advance(worker, 1);
}

static pb_status run_recast(pb_worker *worker, void *context) {
    level_job *job = context;
    job->level.check = check_worker;
    job->level.context = worker;
    pb_begin_stage(worker, "meshing", PB_RECAST_STAGES);
    pb_status status = pb_recast_run(&job->level, &job->polygons);
    if (status != PB_ERR_LIMIT)
        return status;
    return pb_worker_fail(worker, status,
                          "the level has too much detail for Recast; give a larger `cell_size`");
}

pb_status pb_mesh_from_geometry(pb_engine *engine, const pb_mesh_source *level,
                                const pb_geometry_options *options, pb_mesh **mesh,
                                pb_error *error) {
    if (mesh)
        *mesh = NULL;
    if (!engine || !level || !mesh)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine, level and mesh must not be NULL");
    level_job job = {.source.size = sizeof job.source};
    pb_copy_sized(&job.source, level);
    pb_geometry_options_default(&job.agent, sizeof job.agent);
    pb_copy_sized(&job.agent, options);
    job.frame.up = job.source.up;
    if (job.frame.up != PB_UP_Y && job.frame.up != PB_UP_Z)
        return pb_fail(error, PB_ERR_ARGUMENT, "a level's `up` is y or z");
    if (job.source.face_count && (!job.source.corners || !job.source.vertices))
        return pb_fail(error, PB_ERR_ARGUMENT, "a level lacks its vertices or corners");
    pb_status status = check_agent(&job.agent, error);
    if (status == PB_OK)
        status = survey_faces(&job, error);
    if (status == PB_OK)
        status = size_voxels(&job, pb_engine_max_memory(engine), error);
    if (status == PB_OK)
        status = list_triangles(&job, error);
    if (status == PB_OK)
        status = pb_engine_run(engine, 1, run_recast, &job, error);
    if (status == PB_OK)
        status = pb_mesh_of_polygons(&job.polygons, &job.frame, mesh, error);
    pb_recast_free(&job.polygons);
    free(job.corners.items);
    free(job.areas.items);
    return status;
}
