/* The constrained Delaunay triangulation of a PSLG, inside a square frame at the lattice's bound.
 */
#ifndef PB_MESH_BUILD_DELAUNAY_H
#define PB_MESH_BUILD_DELAUNAY_H

#include "mesh/build/pslg.h"

/* One side of an edge. Triangle t has sides 3t to 3t + 2, and lies on their left. */
typedef struct pb_half_edge {
    uint32_t from;       /* a vertex */
    uint32_t twin;       /* PB_NO_INDEX on the frame */
    int32_t constrained; /* 0, or under segments 1 + twice the sum of their windings */
} pb_half_edge;

typedef struct pb_triangulation {
    pb_lattice_point *vertices; /* the frame's four corners, then the pslg's in an order that keeps
                     neighbours near */
    pb_half_edge *edges;
    int32_t *windings; /* by triangle; 0 at the frame */
    uint32_t vertex_count, triangle_count;
} pb_triangulation;

static inline uint32_t pb_edge_after(uint32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t pb_edge_before(uint32_t edge) {
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

/* Segments may overlap and may pass through vertices, but must not cross. Free the result also on
 * failure. */
pb_status pb_triangulate(const pb_pslg *pslg, pb_triangulation *result);

void pb_triangulation_free(pb_triangulation *triangulation);

#endif
