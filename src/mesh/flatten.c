/* Drops the height of a level mesh, and gives it back. */
#include "mesh/flatten.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/error.h"
#include "mesh/mesh.h"

pb_status pb_mesh_remake(const pb_mesh *mesh, pb_up up, const pb_point *vertices,
                         const uint32_t *neighbours, pb_mesh **remade, pb_error *error) {
    uint32_t *sizes = calloc((size_t)mesh->info.faces + 1, sizeof *sizes);
    if (!sizes)
        return pb_fail_memory(error);
    for (uint32_t face = 0; face < mesh->info.faces; face++)
        sizes[face] = mesh->first_corner[face + 1] - mesh->first_corner[face];
    pb_mesh_source source = {.size = sizeof source,
                             .up = up,
                             .vertex_count = mesh->info.vertices,
                             .face_count = mesh->info.faces,
                             .vertices = vertices,
                             .corners = mesh->corners,
                             .face_sizes = sizes,
                             .neighbours = neighbours,
                             .face_costs = mesh->costs};
    pb_status status = pb_mesh_create(&source, remade, error);
    free(sizes);
    return status;
}

static double height_of(const pb_mesh *mesh, pb_point point) {
    return mesh->info.up == PB_UP_Y ? point.y : point.z;
}

static pb_point without_height(const pb_mesh *mesh, pb_point point) {
    return (pb_point){point.x, mesh->info.up == PB_UP_Y ? point.z : point.y, 0};
}

static pb_status flatten_links(const pb_mesh *mesh, pb_mesh *flat, pb_error *error) {
    if (mesh->info.links && !PB_RESIZE(flat->links, mesh->info.links))
        return pb_fail_memory(error);
    for (; flat->info.links < mesh->info.links; flat->info.links++) {
        pb_mesh_link link = mesh->links[flat->info.links];
        flat->links[flat->info.links] = (pb_mesh_link){without_height(mesh, link.from),
                                                       without_height(mesh, link.to), link.cost};
    }
    return PB_OK;
}

bool pb_mesh_is_level(const pb_mesh *mesh) {
    return !(height_of(mesh, mesh->info.low) < height_of(mesh, mesh->info.high));
}

pb_status pb_mesh_flatten(const pb_mesh *mesh, const char *use, pb_mesh **flat, pb_error *error) {
    *flat = NULL;
    const pb_mesh_info *info = &mesh->info;
    if (info->up == PB_UP_FLAT)
        return PB_OK;
    if (!pb_mesh_is_level(mesh))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "%s needs a flat mesh, but this one's heights run from %g to %g", use,
                       height_of(mesh, info->low), height_of(mesh, info->high));
    pb_point *vertices = calloc((size_t)info->vertices + 1, sizeof *vertices);
    if (!vertices)
        return pb_fail_memory(error);
    for (uint32_t i = 0; i < info->vertices; i++)
        vertices[i] = without_height(mesh, mesh->vertices[i]);
    pb_status status = pb_mesh_remake(mesh, PB_UP_FLAT, vertices, mesh->neighbours, flat, error);
    free(vertices);
    return status == PB_OK ? flatten_links(mesh, *flat, error) : status;
}

pb_status pb_mesh_raise(const pb_mesh *flat, const pb_mesh *level, pb_mesh **raised,
                        pb_error *error) {
    pb_point *vertices = calloc((size_t)flat->info.vertices + 1, sizeof *vertices);
    if (!vertices)
        return pb_fail_memory(error);
    pb_up up = level->info.up;
    double height = height_of(level, level->info.low);
    for (uint32_t i = 0; i < flat->info.vertices; i++) {
        pb_point at = flat->vertices[i];
        vertices[i] =
            up == PB_UP_Y ? (pb_point){at.x, height, at.y} : (pb_point){at.x, at.y, height};
    }
    pb_status status = pb_mesh_remake(flat, up, vertices, flat->neighbours, raised, error);
    free(vertices);
    return status;
}
