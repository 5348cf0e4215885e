/* A floor, as the closed loops that have it on their left. A wall without thickness is passed once
 * on each side. Loops may touch, but never cross. */
#ifndef PB_MESH_BUILD_CONTOURS_H
#define PB_MESH_BUILD_CONTOURS_H

#include <pathbake/map.h>

#include "mesh/build/delaunay.h"

/* Starts as all zero. */
typedef struct pb_contours {
    pb_list vertices; /* pb_lattice_point */
    pb_list ends;     /* size_t: where each loop's vertices end */
} pb_contours;

typedef struct pb_loop {
    const pb_lattice_point *vertices;
    size_t count;
} pb_loop;

static inline pb_loop pb_contours_loop(const pb_contours *outline, size_t index) {
    const size_t *ends = outline->ends.items;
    size_t start = index ? ends[index - 1] : 0;
    return (pb_loop){(const pb_lattice_point *)outline->vertices.items + start,
                     ends[index] - start};
}

void pb_contours_clear(pb_contours *outline);

/* These add to an outline, and return false when out of memory. A loop gets the vertex `at` only if
 * it turns there. A sliver a unit or two wide, which only rounding makes, is left out. */
bool pb_contours_turn(pb_contours *outline, pb_lattice_point from, pb_lattice_point at,
                      pb_lattice_point to);
bool pb_contours_end_loop(pb_contours *outline);

/* Whether a straight step is allowed both ways. */
bool pb_cells_join(const pb_map *map, pb_site site, unsigned direction);

/* Traces the open cells. The corner x,y lies at `origin` + `cell` * x,y. More than `most` corners
 * are PB_ERR_LIMIT. */
pb_status pb_contours_grid(pb_worker *worker, const pb_map *map, pb_lattice_point origin,
                           int32_t cell, size_t most, pb_contours *outline);

/* Traces the triangles whose winding number is positive. Every segment is a wall. */
pb_status pb_contours_triangles(const pb_triangulation *triangles, pb_contours *outline);

/* Traces what has a positive winding number in an untangled PSLG of closed loops. Segments within
 * that are no walls. */
pb_status pb_contours_pslg(const pb_pslg *pslg, pb_contours *outline);

/* Adds loops whose winding number is positive on just those parts of the floor that are `distance`
 * or more from its outline. They take `steps` straight steps around a right angle. */
void pb_contours_offset(const pb_contours *outline, double distance, uint32_t steps, pb_pslg *pslg);

#endif
