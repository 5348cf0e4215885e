/* The inside of a navigation mesh. */
#ifndef PB_MESH_MESH_H
#define PB_MESH_MESH_H

#include <pathbake/mesh.h>

#include "runtime/mesh/plan.h"

struct pb_mesh {
    pb_mesh_info info;
    pb_point *vertices;
    uint32_t *first_corner; /* of each face, and where the last ends */
    uint32_t *corners;      /* vertex indices */
    uint32_t *neighbours;   /* for each corner */
    uint32_t *components;   /* for each face */
    double *costs;          /* for each face; NULL if all are 1 */
    pb_mesh_link *links;    /* whose ends lie on the mesh */
};

static inline pb_point pb_mesh_plan_vertex(const pb_mesh *mesh, uint32_t vertex) {
    return pb_to_plan(mesh->info.up, mesh->vertices[vertex]);
}

/* Twice a triangle's area along each axis. */
static inline pb_point pb_area_vector(pb_point a, pb_point b, pb_point c) {
    pb_point u = {b.x - a.x, b.y - a.y, b.z - a.z}, v = {c.x - a.x, c.y - a.y, c.z - a.z};
    return (pb_point){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

static inline double pb_twice_space_area(pb_point a, pb_point b, pb_point c) {
    return sqrt(pb_space_distance_squared(pb_area_vector(a, b, c), (pb_point){0, 0, 0}));
}

/* The corner that follows one of `face`. */
static inline uint32_t pb_mesh_next_corner(const pb_mesh *mesh, uint32_t face, uint32_t corner) {
    return corner + 1 < mesh->first_corner[face + 1] ? corner + 1 : mesh->first_corner[face];
}

/* The neighbour's corner that starts the same edge from its other end. There must be one. */
static inline uint32_t pb_mesh_twin_corner(const pb_mesh *mesh, uint32_t face, uint32_t corner) {
    uint32_t end = mesh->corners[pb_mesh_next_corner(mesh, face, corner)];
    uint32_t twin = mesh->first_corner[mesh->neighbours[corner]];
    while (mesh->corners[twin] != end)
        twin++;
    return twin;
}

/* Edges that lie within this of each other differ by the rounding of a file: that of three
 * decimals, or on a large mesh that of single precision. The mesh's box must have been measured. */
static inline double pb_mesh_seam_width(const pb_mesh *mesh) {
    pb_point low = mesh->info.low, high = mesh->info.high;
    double size = fmax(high.x - low.x, fmax(high.y - low.y, high.z - low.z));
    return fmax(fmin(9e-4, 2e-4 * size), 0x1p-21 * size);
}

/* The number that errors give a face. */
static inline unsigned long long pb_source_face_number(const pb_mesh_source *source,
                                                       uint32_t face) {
    return source->face_numbers ? source->face_numbers[face]
                                : (unsigned long long)source->first_number + face;
}

/* Fills `neighbours` and `components`, once the faces are wound counter-clockwise. If the source
 * has neighbours, the mesh's start as those. */
pb_status pb_mesh_join(pb_mesh *mesh, const pb_mesh_source *source, pb_error *error);

/* Parts the faces along each edge that `walls` marks, by corner. False if there is no memory. */
bool pb_mesh_add_walls(pb_mesh *mesh, const bool *walls);

/* Appends links, with their ends moved onto the mesh within `snap`. If one is bad, it returns
 * PB_ERR_ARGUMENT and sets *bad to its index, and the message has only the cause. */
pb_status pb_mesh_add_links(pb_mesh *mesh, const pb_mesh_link *links, size_t count, double snap,
                            size_t *bad, pb_error *error);

/* Gives a mesh the links of the one that it was shrunk from. False if there is no memory. */
bool pb_mesh_inherit_links(pb_mesh *shrunk, const pb_mesh *whole, double radius);

#endif
