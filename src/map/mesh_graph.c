/* Makes a graph of a mesh's faces. */
#include <pathbake/mesh_graph.h>

#include "map/draft.h"
#include "map/mesh.h"

static pb_point mean_of(const pb_mesh *mesh, const uint32_t *vertices, uint32_t count) {
    pb_point sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        pb_point vertex = pb_mesh_plan_vertex(mesh, vertices[i]);
        sum = (pb_point){sum.x + vertex.x, sum.y + vertex.y, sum.z + vertex.z};
    }
    return (pb_point){sum.x / count, sum.y / count, sum.z / count};
}

static pb_point centre_of(const pb_mesh *mesh, uint32_t index) {
    pb_face face = pb_mesh_face(mesh, index);
    return mean_of(mesh, face.vertices, face.corner_count);
}

static double distance(pb_point a, pb_point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

/* Returns the number of arcs. */
static size_t list_faces(const pb_mesh *mesh, double *coordinates, pb_arc *arcs) {
    size_t count = 0;
    for (uint32_t from = 0; from < mesh->info.faces; from++) {
        pb_face face = pb_mesh_face(mesh, from);
        pb_point centre = centre_of(mesh, from);
        *coordinates++ = centre.x;
        *coordinates++ = centre.y;
        for (uint32_t i = 0; i < face.corner_count; i++) {
            uint32_t to = face.neighbours[i];
            if (to == PB_NO_FACE)
                continue;
            const uint32_t edge[] = {face.vertices[i], face.vertices[(i + 1) % face.corner_count]};
            pb_point middle = mean_of(mesh, edge, 2);
            arcs[count++] = (pb_arc){
                from, to, distance(centre, middle) + distance(middle, centre_of(mesh, to))};
        }
    }
    return count;
}

pb_status pb_map_from_mesh_faces(const pb_mesh *mesh, pb_map **map, pb_error *error) {
    if (!mesh || !map)
        return pb_fail(error, PB_ERR_ARGUMENT, "the mesh and map must not be NULL");
    *map = NULL;
    double *coordinates = pb_map_array(mesh->info.faces, 2 * sizeof *coordinates);
    pb_arc *arcs = pb_map_array(mesh->info.corners, sizeof *arcs);
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.first_node = 1;
    options.coordinates = coordinates;
    pb_status status;
    if (coordinates && arcs)
        status = pb_map_from_arcs(mesh->info.faces, arcs, list_faces(mesh, coordinates, arcs),
                                  &options, map, error);
    else
        status = pb_fail_memory(error);
    free(coordinates);
    free(arcs);
    return status;
}
