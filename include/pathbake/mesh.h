/* Navigation meshes: convex faces that an agent may walk on, joined where they share an edge.
 *
 * A mesh never changes once made, so any number of threads may share it. route.h searches one. */
#ifndef PATHBAKE_MESH_H
#define PATHBAKE_MESH_H

#include <pathbake/mesh_info.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A one-way connection that leaves the surface: a jump, a ladder, a drop or a teleport. */
typedef struct pb_mesh_link {
    pb_point from, to;
    double cost; /* 0 or more */
} pb_mesh_link;

/* What a mesh is made from. Zero it, then set `size` and the fields that apply. */
typedef struct pb_mesh_source {
    size_t size;
    pb_up up;
    uint32_t vertex_count, face_count;
    const pb_point *vertices;   /* those at exactly the same place are welded */
    const uint32_t *corners;    /* vertex indices from 0, face after face, in either winding */
    const uint32_t *face_sizes; /* the corners of each face; NULL if all are triangles */
    /* For each corner, the index of the face across the edge from it to the next corner, or
     * PB_NO_FACE for a wall. An edge is a wall if either side says so. With NULL, faces are joined
     * wherever they share an edge. */
    const uint32_t *neighbours;
    /* How errors name a face: face_numbers[index], or without those, first_number + index. */
    const uint32_t *face_numbers;
    uint32_t first_number;
    /* For each face, the cost of a unit of length in it, above 0. NULL if all are 1. */
    const double *face_costs;
    /* Each end is moved to the mesh's nearest point, which must be within 1 in 3D. */
    const pb_mesh_link *links;
    uint32_t link_count;
} pb_mesh_source;

typedef struct pb_mesh pb_mesh;

/* Copies what it needs. Faces keep their indices; a mesh without any is legal. Returns
 * PB_ERR_ARGUMENT, naming the face, if one is degenerate (it repeats a vertex, or has no area as
 * seen from above), is not convex, is not manifold (two other faces have one of its edges, or one
 * lies on the same side of it), names a neighbour that lacks the edge, or has a bad cost; and
 * likewise for a link. Also returns PB_ERR_LIMIT or PB_ERR_MEMORY. Sets *mesh to NULL on failure.
 */
PB_API pb_status pb_mesh_create(const pb_mesh_source *source, pb_mesh **mesh, pb_error *error);

PB_API void pb_mesh_destroy(pb_mesh *mesh); /* takes NULL too */

PB_API void pb_mesh_describe(const pb_mesh *mesh, pb_mesh_info *info);

/* Vertices keep the order that the source gave them in. The array lasts as long as the mesh. */
PB_API const pb_point *pb_mesh_vertices(const pb_mesh *mesh);

/* A view into a mesh, which lasts as long as that does. */
typedef struct pb_face {
    uint32_t corner_count;
    uint32_t component;         /* from 0, in the order of each component's first face */
    const uint32_t *vertices;   /* counter-clockwise from above, or in x,y with y up if flat */
    const uint32_t *neighbours; /* across the edge from each corner to the next, or PB_NO_FACE */
} pb_face;

/* Past the last face, it has no corners. */
PB_API pb_face pb_mesh_face(const pb_mesh *mesh, uint32_t face);

/* These last as long as the mesh. The first is NULL unless the mesh has costs. Shrinking keeps the
 * links' numbers, and gives an infinite cost to one that the agent can't get to. */
PB_API const double *pb_mesh_face_costs(const pb_mesh *mesh);
PB_API const pb_mesh_link *pb_mesh_links(const pb_mesh *mesh);

#ifdef __cplusplus
}
#endif
#endif
