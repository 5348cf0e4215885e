/* A mesh laid out for queries: in triangles, ordered depth first, with cells to locate points. */
#ifndef PB_MESH_LAYOUT_H
#define PB_MESH_LAYOUT_H

#include "mesh/mesh.h"
#include "runtime/mesh/view.h"

/* The goals that a path may cross a side for: `count` triangles from `first` on, wrapping round.
 * That is none for a wall, and for the only way into a part of the mesh, that part. */
typedef struct pb_goal_range {
    uint32_t first, count;
} pb_goal_range;

/* Each component is a range of triangles. Where faces only touch at a vertex, each has its own. */
typedef struct pb_mesh_layout {
    pb_mesh_view view;
    pb_mesh_floor floor;
    struct pb_mesh_layout *whole; /* owns the floor's view, if there is one */
    pb_goal_range *goals;         /* by side */
    bool *inland;                 /* by vertex, and false one past the last: no wall touches it */
    uint8_t *vertices, *heights, *triangles, *cell_first, *cell_triangles; /* owned for the view */
} pb_mesh_layout;

static inline bool pb_side_leads_to(const pb_mesh_layout *layout, pb_side side, uint32_t goal) {
    return goal - layout->goals[side].first < layout->goals[side].count;
}

/* `whole` is what the mesh was shrunk from, or the mesh itself. It sets the bounds and the floor.
 * Returns false if there is no memory. Free the layout either way. */
bool pb_mesh_layout_make(const pb_mesh *mesh, const pb_mesh *whole, pb_mesh_layout *layout);
void pb_mesh_layout_free(pb_mesh_layout *layout);

/* The stages of pb_mesh_layout_make. */

typedef struct pb_face_triangle {
    uint32_t vertices[3];
    pb_side across[3];
    uint32_t face;
} pb_face_triangle;

/* Divides the faces, in their order. The caller frees the result; NULL if there is no memory. */
pb_face_triangle *pb_mesh_triangulate(const pb_mesh *mesh);

bool pb_mesh_layout_add_cells(pb_mesh_layout *layout);

#endif
