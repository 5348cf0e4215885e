/* Views a mesh as a graph with a node for each face, and finds the nodes at points. */
#include "mesh/graph.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"
#include "map/map.h"

#define FARTHEST 9e9 /* that a pb_place can count billionths of */

static void destroy_sites(void *object) {
    pb_mesh_sites *sites = object;
    pb_mesh_layout_free(&sites->triangles);
    free(sites);
}

pb_mesh_sites *pb_mesh_sites_create(uint32_t faces) {
    pb_mesh_sites *sites = calloc(1, sizeof *sites + faces * sizeof(pb_point));
    if (sites)
        pb_shared_init(&sites->shared, destroy_sites);
    return sites;
}

const pb_mesh_view *pb_mesh_sites_view(const pb_mesh_sites *sites) {
    return &sites->triangles.view;
}

pb_outcome pb_mesh_sites_outcome(const pb_mesh_sites *sites, pb_point from, pb_point to) {
    pb_mesh_place ends[2];
    pb_outcome outcome = pb_mesh_view_ends(&sites->triangles.view, &sites->triangles.floor, from,
                                           to, sites->snap, ends);
    return outcome == PB_NO_PATH ? PB_FOUND : outcome; /* links may join components */
}

pb_site pb_point_site(const pb_layout *layout, pb_point point) {
    const pb_mesh_sites *sites = layout->mesh;
    pb_mesh_place place;
    if (!sites || pb_mesh_view_locate(&sites->triangles.view, &sites->triangles.floor, point,
                                      sites->snap, &place) != PB_FOUND)
        return PB_NO_SITE;
    return pb_triangle_item(&sites->triangles.view, place.triangle, PB_TRIANGLE_FACE);
}

pb_point pb_site_point(const pb_layout *layout, pb_site site) {
    return layout->mesh->middles[site];
}

static pb_point middle_of(const pb_mesh *mesh, uint32_t index) {
    pb_face face = pb_mesh_face(mesh, index);
    pb_point sum = {0, 0, 0};
    for (uint32_t i = 0; i < face.corner_count; i++) {
        pb_point at = mesh->vertices[face.vertices[i]];
        sum = (pb_point){sum.x + at.x, sum.y + at.y, sum.z + at.z};
    }
    return (pb_point){sum.x / face.corner_count, sum.y / face.corner_count,
                      sum.z / face.corner_count};
}

/* From a face's middle to a point of it. */
static double cost_within(const pb_mesh *mesh, const pb_graph_parts *parts, uint32_t face,
                          pb_point point) {
    return (mesh->costs ? mesh->costs[face] : 1) *
           sqrt(pb_space_distance_squared(parts->layout.mesh->middles[face], point));
}

static void add_arcs(const pb_mesh *mesh, uint32_t from, pb_graph_parts *parts) {
    pb_face face = pb_mesh_face(mesh, from);
    for (uint32_t i = 0; i < face.corner_count; i++) {
        uint32_t to = face.neighbours[i];
        if (to == PB_NO_FACE)
            continue;
        pb_point a = mesh->vertices[face.vertices[i]];
        pb_point b = mesh->vertices[face.vertices[(i + 1) % face.corner_count]];
        pb_point door = {(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2};
        parts->arcs[parts->arc_count++] = (pb_arc){
            from, to, cost_within(mesh, parts, from, door) + cost_within(mesh, parts, to, door)};
    }
}

static void add_link(const pb_mesh *mesh, const pb_mesh_link *link, pb_graph_parts *parts) {
    pb_site from = pb_point_site(&parts->layout, link->from);
    pb_site to = pb_point_site(&parts->layout, link->to);
    if (link->cost < INFINITY && from != PB_NO_SITE && to != PB_NO_SITE)
        parts->arcs[parts->arc_count++] =
            (pb_arc){from, to,
                     cost_within(mesh, parts, from, link->from) + link->cost +
                         cost_within(mesh, parts, to, link->to)};
}

static double largest_of(pb_point point) {
    return fmax(fabs(point.x), fmax(fabs(point.y), fabs(point.z)));
}

pb_status pb_mesh_graph_parts(const pb_mesh *mesh, const pb_mesh *whole, double snap,
                              pb_graph_parts *parts, pb_error *error) {
    const pb_mesh_info *info = &mesh->info;
    *parts = (pb_graph_parts){.layout = {.kind = PB_MAP_GRAPH, .sites = info->faces}};
    if (!info->faces)
        return pb_fail(error, PB_ERR_ARGUMENT, "the mesh has no faces");
    if (!(snap < INFINITY))
        return pb_fail(error, PB_ERR_ARGUMENT, "the snapping distance is %g; it must be finite",
                       snap);
    if (fmax(largest_of(info->low), largest_of(info->high)) > FARTHEST)
        return pb_fail(error, PB_ERR_LIMIT,
                       "a mesh that is used as a graph must lie within %g of the origin", FARTHEST);
    pb_mesh_sites *sites = pb_mesh_sites_create(info->faces);
    if (!sites)
        return pb_fail_memory(error);
    /* A place is rounded to billionths, which may put one that lay on a wall just off the mesh. */
    sites->snap = pb_snap_distance(info->up, snap) + 1e-9;
    parts->layout.mesh = sites;
    parts->arcs = calloc((size_t)info->corners + info->links, sizeof *parts->arcs);
    parts->coordinates = calloc(info->faces, 2 * sizeof *parts->coordinates);
    if (!parts->arcs || !parts->coordinates || !pb_mesh_layout_make(mesh, whole, &sites->triangles))
        return pb_fail_memory(error);
    for (size_t face = 0; face < info->faces; face++) {
        pb_point middle = sites->middles[face] = middle_of(mesh, (uint32_t)face);
        parts->coordinates[2 * face] = middle.x;
        parts->coordinates[2 * face + 1] = info->up == PB_UP_Y ? middle.z : middle.y;
    }
    for (uint32_t face = 0; face < info->faces; face++)
        add_arcs(mesh, face, parts);
    for (uint32_t link = 0; link < info->links; link++)
        add_link(mesh, &mesh->links[link], parts);
    return PB_OK;
}

pb_status pb_mesh_graph(const pb_mesh *mesh, double snap, const pb_map_options *options,
                        pb_map **map, pb_error *error) {
    if (map)
        *map = NULL;
    if (!mesh || !map)
        return pb_fail(error, PB_ERR_ARGUMENT, "the mesh and map must not be NULL");
    pb_map_options chosen;
    pb_map_options_default(&chosen, sizeof chosen);
    pb_copy_sized(&chosen, options);
    pb_graph_parts parts;
    pb_status status = pb_mesh_graph_parts(mesh, mesh, snap, &parts, error);
    chosen.first_node = 0;
    chosen.coordinates = parts.coordinates;
    if (status == PB_OK)
        status =
            pb_map_from_arcs(parts.layout.sites, parts.arcs, parts.arc_count, &chosen, map, error);
    if (status == PB_OK)
        (*map)->layout.mesh = parts.layout.mesh;
    else
        pb_release(parts.layout.mesh);
    free(parts.arcs);
    free(parts.coordinates);
    return status;
}
