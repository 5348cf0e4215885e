/* Meshes for tests, and an oracle for paths on them that shares nothing with the library's search.
 * 3D meshes here have z up. Every call asserts that it succeeds. */
#ifndef TESTS_SUPPORT_SAMPLE_MESH_H
#define TESTS_SUPPORT_SAMPLE_MESH_H

#include <pathbake/mesh.h>

/* A lattice of squares and triangles, with holes, thin walls, and faces that only touch. By the
 * seed, its vertices lie in exact lines or are jittered. Without PB_UP_FLAT it is hilly. */
pb_mesh *sample_mesh(uint64_t seed, uint32_t side, pb_up up);

/* A square for each . in the rows, which each end in a newline. */
pb_mesh *drawn_mesh(const char *rows);

pb_mesh_info mesh_info_of(const pb_mesh *mesh);

/* A point of a face: mostly inside it, but also on an edge, or a corner that no other face has
 * without being joined to it there. */
typedef struct mesh_spot {
    pb_point point;
    uint32_t face;
} mesh_spot;

mesh_spot sample_spot(uint64_t *seed, const pb_mesh *mesh);

/* As seen from above, by Dijkstra on the visibility graph; infinite without a path. */
double true_mesh_distance(const pb_mesh *mesh, mesh_spot from, mesh_spot to);

/* Whether the path goes from face to neighbouring face, on their surface, between the two spots. */
bool path_is_on_mesh(const pb_mesh *mesh, mesh_spot from, mesh_spot to, const pb_point *path,
                     size_t count);

/* From the segment to the nearest wall that it does not cross, as seen from above. */
double mesh_clearance(const pb_mesh *mesh, pb_point from, pb_point to);

#endif
