/* A mesh being cut into convex pieces. A cut that ends on an edge divides the neighbour's edge too,
 * so pieces always meet edge to edge, whatever the rounding. Points are in the plan's axes. */
#ifndef PB_MESH_SUBDIVISION_H
#define PB_MESH_SUBDIVISION_H

#include "mesh/layout.h"

#define PB_NO_EDGE UINT32_MAX

/* One piece's use of an edge, which runs counter-clockwise from `start` to the next one's. */
typedef struct pb_piece_edge {
    pb_point start;
    uint32_t next, twin, piece;
} pb_piece_edge;

typedef struct pb_piece {
    uint32_t edge;
    uint32_t mark; /* free for the caller's use */
    bool removed;
    double cost;
} pb_piece;

/* There are fewer pieces than edges, and room for as many. */
typedef struct pb_subdivision {
    pb_piece_edge *edges;
    pb_piece *pieces;
    uint32_t edge_count, piece_count, room;
    double tolerance; /* a point this near to a cut is on it */
} pb_subdivision;

/* The points p with p.x * x + p.y * y <= limit, where x,y has length 1. */
typedef struct pb_half_plane {
    double x, y, limit;
} pb_half_plane;

static inline double pb_outside_by(pb_half_plane plane, pb_point point) {
    return point.x * plane.x + point.y * plane.y - plane.limit;
}

static inline pb_point pb_piece_edge_end(const pb_subdivision *pieces, uint32_t edge) {
    return pieces->edges[pieces->edges[edge].next].start;
}

/* Starts with the mesh's triangles. Those that return a bool give false if there is no memory. */
bool pb_subdivision_start(pb_subdivision *pieces, const pb_mesh *mesh, double tolerance);
void pb_subdivision_free(pb_subdivision *pieces);

/* Makes a new piece of what lies outside the half plane, if the piece has parts on both sides. Sets
 * *inside to whether any of it lies within. */
bool pb_subdivision_cut(pb_subdivision *pieces, uint32_t piece, pb_half_plane plane, bool *inside);

/* Makes a mesh of the pieces that have not been removed. */
pb_status pb_subdivision_to_mesh(const pb_subdivision *pieces, pb_up up, pb_mesh **mesh,
                                 pb_error *error);

#endif
