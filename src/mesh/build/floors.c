/* Finds the floor of a grid, a world or a mesh, to build a mesh of. */
#include <math.h>

#include "base/error.h"
#include "map/layers/layers.h"
#include "map/map.h"
#include "map/origin.h"
#include "map/surface/surface.h"
#include "mesh/build/clearance.h"
#include "mesh/build/job.h"
#include "mesh/flatten.h"
#include "mesh/layout.h"

enum { LONGEST_GRID_SIDE = 1 << 20 }; /* leaves a cell a hundred units of the lattice */

static pb_status check_pointers(const pb_engine *engine, const void *source, pb_mesh **mesh,
                                pb_error *error) {
    if (mesh)
        *mesh = NULL;
    if (!engine || !source || !mesh)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine, source and mesh must not be NULL");
    return PB_OK;
}

static void add_wall(pb_mesh_job *job, pb_point from, pb_point to, int32_t winding) {
    uint32_t start = pb_pslg_add_vertex(&job->pslg, pb_job_to_lattice(job, from));
    pb_pslg_add_segment(&job->pslg, start,
                        pb_pslg_add_vertex(&job->pslg, pb_job_to_lattice(job, to)), winding);
}

static pb_status trace_grid(pb_mesh_job *job) {
    pb_lattice_point origin = pb_job_to_lattice(job, (pb_point){0, 0, 0});
    int32_t cell = pb_job_to_lattice(job, (pb_point){1, 0, 0}).x - origin.x;
    return pb_contours_grid(job->pslg.worker, job->source.owner, origin, cell, job->pslg.most,
                            &job->outline);
}

static double cell_cost(const pb_map *map, uint32_t x, uint32_t y) {
    return pb_cost_at(map, y * map->layout.width + x);
}

/* Adds each straight run of the sides between open cells of different costs. */
static void add_grid_borders(pb_mesh_job *job) {
    const pb_map *map = job->source.owner;
    for (int upright = 0; upright < 2; upright++) {
        uint32_t lines = upright ? map->layout.width : map->layout.height;
        uint32_t length = upright ? map->layout.height : map->layout.width;
        for (uint32_t line = 1; line < lines; line++)
            for (uint32_t start = 0, at = 0; at <= length; at++) {
                if (at < length) {
                    double one =
                        upright ? cell_cost(map, line - 1, at) : cell_cost(map, at, line - 1);
                    double other = upright ? cell_cost(map, line, at) : cell_cost(map, at, line);
                    if (one > 0 && other > 0 && one != other)
                        continue;
                }
                if (start < at && upright)
                    add_wall(job, (pb_point){line, start, 0}, (pb_point){line, at, 0}, 0);
                else if (start < at)
                    add_wall(job, (pb_point){start, line, 0}, (pb_point){at, line, 0}, 0);
                start = at + 1;
            }
    }
}

static double grid_cost_at(const pb_mesh_job *job, pb_point point) {
    return cell_cost(job->source.owner, (uint32_t)point.x, (uint32_t)point.y);
}

static bool grid_has_wall(const pb_mesh_job *job, pb_point from, pb_point to) {
    const pb_map *map = job->source.owner;
    pb_site site = (uint32_t)fmin(from.y, to.y) * map->layout.width + (uint32_t)fmin(from.x, to.x);
    return !pb_cells_join(map, site, from.x == to.x ? PB_WEST : PB_NORTH);
}

static pb_point cell_centre(const pb_map *map, pb_site site) {
    return (pb_point){pb_site_x(&map->layout, site) + 0.5, pb_site_y(&map->layout, site) + 0.5, 0};
}

static pb_status add_grid_links(const pb_map *map, pb_mesh *mesh, pb_error *error) {
    pb_mesh_link *links = calloc((size_t)map->arc_count + 1, sizeof *links);
    if (!links)
        return pb_fail_memory(error);
    for (pb_site site = 0; site < map->layout.sites; site++)
        for (uint32_t arc = map->first_arc[site]; arc < map->first_arc[site + 1]; arc++)
            links[arc] =
                (pb_mesh_link){cell_centre(map, site), cell_centre(map, map->arc_head[arc]),
                               map->origin ? map->origin->arc_costs[arc]
                                           : (double)map->arc_weight[arc] / map->scale};
    size_t bad;
    pb_status status = pb_mesh_add_links(mesh, links, map->arc_count, 0, &bad, error);
    free(links);
    return status;
}

/* Links are placed on the whole floor, from which the shrunk mesh has them. */
static pb_status link_grid(pb_engine *engine, const pb_floor_source *source,
                           const pb_mesh_build_options *options, pb_mesh *mesh, pb_error *error) {
    pb_mesh_build_options chosen;
    pb_status status = pb_choose_build_options(options, &chosen, error);
    if (status != PB_OK || chosen.radius == 0)
        return status == PB_OK ? add_grid_links(source->owner, mesh, error) : status;
    pb_mesh *whole = NULL;
    status = pb_build_mesh(engine, source, NULL, &whole, error);
    if (status == PB_OK)
        status = add_grid_links(source->owner, whole, error);
    if (status == PB_OK && !pb_mesh_inherit_links(mesh, whole, chosen.radius))
        status = pb_fail_memory(error);
    pb_mesh_destroy(whole);
    return status;
}

static pb_status keep_if_made(pb_status status, pb_mesh **mesh) {
    if (status != PB_OK) {
        pb_mesh_destroy(*mesh);
        *mesh = NULL;
    }
    return status;
}

pb_status pb_mesh_from_grid(pb_engine *engine, const pb_map *map,
                            const pb_mesh_build_options *options, pb_mesh **mesh, pb_error *error) {
    pb_status status = check_pointers(engine, map, mesh, error);
    if (status != PB_OK)
        return status;
    const pb_layout *layout = &map->layout;
    if (layout->kind != PB_MAP_GRID || map->rules.moves > PB_MOVES_4)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a mesh is built from square cells, but this map is %s",
                       layout->kind == PB_MAP_GRID ? "of hexes" : "a graph");
    if (map->measures)
        return pb_refuse_measures(map, "a mesh", error);
    if (!pb_cells_are_square(&map->rules))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a mesh is built from square cells, but these are %g times as high as "
                       "they are wide; set `aspect` to 1 to take them as square",
                       map->rules.aspect);
    if (layout->width > LONGEST_GRID_SIDE || layout->height > LONGEST_GRID_SIDE)
        return pb_fail(error, PB_ERR_LIMIT,
                       "the grid is %u x %u; one to mesh may be %d cells a side", layout->width,
                       layout->height, LONGEST_GRID_SIDE);
    if (layout->layers)
        return pb_refuse_layers(layout, "a mesh", error);
    pb_floor_source source = {
        .owner = map, .high = {layout->width, layout->height, 0}, .trace = trace_grid};
    if (map->terrain_count > 1 || (map->terrain_count == 1 && map->terrains[1].cost != 1)) {
        source.add_borders = add_grid_borders;
        source.cost_at = grid_cost_at;
        source.has_wall = grid_has_wall;
    }
    status = pb_build_mesh(engine, &source, options, mesh, error);
    if (status == PB_OK && map->arc_count)
        status = link_grid(engine, &source, options, *mesh, error);
    return keep_if_made(status, mesh);
}

/* Narrows `part`, a range of fractions of the way, to where it is between `low` and `high`. */
static void clip_axis(double from, double to, double low, double high, double part[2]) {
    if (from == to) {
        part[1] = from < low || from > high ? -1 : part[1];
        return;
    }
    double at_low = (low - from) / (to - from), at_high = (high - from) / (to - from);
    part[0] = fmax(part[0], fmin(at_low, at_high));
    part[1] = fmin(part[1], fmax(at_low, at_high));
}

/* An obstacle may reach far beyond the bounds, and so beyond the lattice. */
static void add_clipped_wall(pb_mesh_job *job, pb_world_wall wall) {
    pb_point low = job->source.low, high = job->source.high, ends[2] = {wall.from, wall.to};
    double part[2] = {0, 1};
    clip_axis(wall.from.x, wall.to.x, low.x, high.x, part);
    clip_axis(wall.from.y, wall.to.y, low.y, high.y, part);
    if (part[0] > part[1])
        return;
    for (int end = 0; end < 2; end++) {
        if (part[end] == end)
            continue;
        ends[end].x =
            fmin(fmax(wall.from.x + part[end] * (wall.to.x - wall.from.x), low.x), high.x);
        ends[end].y =
            fmin(fmax(wall.from.y + part[end] * (wall.to.y - wall.from.y), low.y), high.y);
    }
    add_wall(job, ends[0], ends[1], 0);
}

/* How far the middle of a triangle is from its sides, up to a factor, and where that middle is. */
static double measure_triangle(const pb_triangulation *triangles, uint32_t index,
                               pb_lattice_point *middle) {
    const pb_half_edge *edges = &triangles->edges[3 * (size_t)index];
    pb_lattice_point a = triangles->vertices[edges[0].from], b = triangles->vertices[edges[1].from],
                     c = triangles->vertices[edges[2].from];
    *middle = (pb_lattice_point){(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3};
    return (double)pb_lattice_side(a, b, c) /
           (double)(pb_lattice_steps(a, b) + pb_lattice_steps(b, c) + pb_lattice_steps(c, a));
}

/* Gives the triangles that walls enclose with `seed` a winding number of 1 if they are walkable,
 * and of -1 if not. The world is asked where rounding matters least: in the widest of them. */
static void judge_region(pb_mesh_job *job, uint32_t seed, uint32_t *region) {
    const pb_triangulation *triangles = &job->triangles;
    pb_lattice_point witness = {0, 0}, middle;
    double widest = 0;
    bool enclosed = true;
    size_t count = 0;
    triangles->windings[region[count++] = seed] = -1;
    for (size_t i = 0; i < count; i++) {
        double width = measure_triangle(triangles, region[i], &middle);
        witness = width > widest ? middle : witness;
        widest = fmax(width, widest);
        for (uint32_t side = 0; side < 3; side++) {
            pb_half_edge edge = triangles->edges[3 * region[i] + side];
            enclosed &= edge.twin != PB_NO_INDEX;
            if (edge.twin != PB_NO_INDEX && !edge.constrained &&
                !triangles->windings[edge.twin / 3])
                triangles->windings[region[count++] = edge.twin / 3] = -1;
        }
    }
    if (enclosed && pb_world_is_walkable(job->source.owner, pb_job_from_lattice(job, witness), 0))
        for (size_t i = 0; i < count; i++)
            triangles->windings[region[i]] = 1;
}

static pb_status triangulate_walls(pb_mesh_job *job) {
    pb_status status = pb_pslg_close_gaps(&job->pslg);
    if (status == PB_OK)
        status = pb_pslg_untangle(&job->pslg);
    return status == PB_OK ? pb_job_triangulate(job) : status;
}

static pb_status trace_world(pb_mesh_job *job) {
    const pb_world *world = job->source.owner;
    for (size_t i = 0; i < pb_world_wall_count(world); i++)
        add_clipped_wall(job, pb_world_wall_at(world, i));
    pb_status status = triangulate_walls(job);
    if (status != PB_OK)
        return status;
    uint32_t *region = calloc(job->triangles.triangle_count, sizeof *region);
    if (!region)
        return PB_ERR_MEMORY;
    for (uint32_t i = 0; i < job->triangles.triangle_count; i++)
        if (!job->triangles.windings[i])
            judge_region(job, i, region);
    free(region);
    return pb_contours_triangles(&job->triangles, &job->outline);
}

pb_status pb_mesh_from_world(pb_engine *engine, const pb_world *world,
                             const pb_mesh_build_options *options, pb_mesh **mesh,
                             pb_error *error) {
    pb_status status = check_pointers(engine, world, mesh, error);
    if (status != PB_OK)
        return status;
    const pb_world_plan *plan = pb_world_get_plan(world);
    pb_floor_source source = {
        .owner = world, .low = plan->low, .high = plan->high, .trace = trace_world};
    return pb_build_mesh(engine, &source, options, mesh, error);
}

typedef struct flat_floor {
    const pb_mesh *mesh;
    pb_mesh_layout layout; /* only if it has costs */
} flat_floor;

static void add_mesh_borders(pb_mesh_job *job) {
    const pb_mesh *mesh = ((const flat_floor *)job->source.owner)->mesh;
    for (uint32_t face = 0, corner = 0; face < mesh->info.faces; face++)
        for (; corner < mesh->first_corner[face + 1]; corner++) {
            uint32_t other = mesh->neighbours[corner];
            if (other < face && mesh->costs[other] != mesh->costs[face])
                add_wall(job, mesh->vertices[mesh->corners[corner]],
                         mesh->vertices[mesh->corners[pb_mesh_next_corner(mesh, face, corner)]], 0);
        }
}

static double mesh_cost_at(const pb_mesh_job *job, pb_point point) {
    const flat_floor *floor = job->source.owner;
    const pb_mesh_layout *layout = &floor->layout;
    pb_mesh_place place;
    if (pb_mesh_view_locate(&layout->view, &layout->floor, point, INFINITY, &place) != PB_FOUND)
        return 1;
    return floor->mesh->costs[pb_triangle_item(&layout->view, place.triangle, PB_TRIANGLE_FACE)];
}

static pb_status trace_mesh(pb_mesh_job *job) {
    const pb_mesh *mesh = ((const flat_floor *)job->source.owner)->mesh;
    for (uint32_t face = 0; face < mesh->info.faces; face++)
        for (uint32_t corner = mesh->first_corner[face]; corner < mesh->first_corner[face + 1];
             corner++)
            if (mesh->neighbours[corner] == PB_NO_FACE)
                add_wall(job, mesh->vertices[mesh->corners[corner]],
                         mesh->vertices[mesh->corners[pb_mesh_next_corner(mesh, face, corner)]], 1);
    pb_status status = triangulate_walls(job);
    for (uint32_t i = 0; status == PB_OK && i < job->triangles.triangle_count; i++) {
        pb_lattice_point middle;
        if (job->triangles.windings[i] < 2 || measure_triangle(&job->triangles, i, &middle) < 2)
            continue;
        pb_point at = pb_job_from_lattice(job, middle);
        status = pb_fail(&job->fault, PB_ERR_ARGUMENT, "the mesh's faces overlap at %.10g,%.10g",
                         at.x, at.y);
    }
    return status == PB_OK ? pb_contours_triangles(&job->triangles, &job->outline) : status;
}

static pb_status rebuild_flat(pb_engine *engine, const pb_mesh *floor,
                              const pb_mesh_build_options *options, pb_mesh **mesh,
                              pb_error *error) {
    flat_floor owner = {.mesh = floor};
    pb_floor_source source = {
        .owner = &owner, .low = floor->info.low, .high = floor->info.high, .trace = trace_mesh};
    if (floor->costs) {
        source.add_borders = add_mesh_borders;
        source.cost_at = mesh_cost_at;
    }
    pb_status status = PB_OK;
    if (floor->costs && !pb_mesh_layout_make(floor, floor, &owner.layout))
        status = pb_fail_memory(error);
    if (status == PB_OK)
        status = pb_build_mesh(engine, &source, options, mesh, error);
    pb_mesh_layout_free(&owner.layout);
    return status;
}

static pb_status rebuild_level(pb_engine *engine, const pb_mesh *floor,
                               const pb_mesh_build_options *options, pb_mesh **mesh,
                               pb_error *error) {
    pb_mesh *flat = NULL, *shrunk = NULL;
    pb_status status = pb_mesh_flatten(floor, "shrinking", &flat, error);
    if (status == PB_OK)
        status = rebuild_flat(engine, flat, options, &shrunk, error);
    if (status == PB_OK)
        status = pb_mesh_raise(shrunk, floor, mesh, error);
    pb_mesh_destroy(flat);
    pb_mesh_destroy(shrunk);
    return status;
}

static pb_status shrink_faces(pb_engine *engine, const pb_mesh *floor, pb_mesh_build_options chosen,
                              pb_mesh **mesh, pb_error *error) {
    pb_status status;
    /* Without a radius, a border between costs could not be told from a wall without thickness. */
    bool anew = chosen.radius > 0 || !floor->costs;
    if (anew && floor->info.up == PB_UP_FLAT)
        return rebuild_flat(engine, floor, &chosen, mesh, error);
    /* Triangulating anew makes far fewer faces than cutting, but can't take any that overlap. */
    if (anew && pb_mesh_is_level(floor) &&
        (status = rebuild_level(engine, floor, &chosen, mesh, error)) != PB_ERR_ARGUMENT)
        return status;
    if (chosen.radius == 0)
        return pb_mesh_remake(floor, floor->info.up, floor->vertices, floor->neighbours, mesh,
                              error);
    return pb_mesh_erode(engine, floor, fmin(chosen.radius, PB_MAX_COORDINATE), mesh, error);
}

static pb_status shrink_mesh(pb_engine *engine, const pb_mesh *floor, pb_mesh_build_options chosen,
                             pb_mesh **mesh, pb_error *error) {
    pb_status status = shrink_faces(engine, floor, chosen, mesh, error);
    if (status == PB_OK && !pb_mesh_inherit_links(*mesh, floor, chosen.radius))
        status = pb_fail_memory(error);
    return keep_if_made(status, mesh);
}

pb_status pb_mesh_shrink(pb_engine *engine, const pb_mesh *floor,
                         const pb_mesh_build_options *options, pb_mesh **mesh, pb_error *error) {
    pb_mesh_build_options chosen;
    pb_status status = check_pointers(engine, floor, mesh, error);
    if (status == PB_OK)
        status = pb_choose_build_options(options, &chosen, error);
    return status == PB_OK ? shrink_mesh(engine, floor, chosen, mesh, error) : status;
}

pb_status pb_mesh_for_radius(pb_engine *engine, const pb_mesh *mesh, double radius,
                             pb_mesh **shrunk, pb_error *error) {
    *shrunk = NULL;
    pb_status status = pb_check_agent_radius(radius, error);
    if (status != PB_OK || radius == 0)
        return status;
    pb_mesh_build_options options;
    pb_mesh_build_options_default(&options, sizeof options);
    options.radius = radius;
    return shrink_mesh(engine, mesh, options, shrunk, error);
}
