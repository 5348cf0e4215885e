/* A floor, as the closed loops that have it on their left. A wall without thickness is passed once
 * on each side. Loops may touch, but never cross. */
#ifndef PB_MESH_BUILD_OUTLINE_H
#define PB_MESH_BUILD_OUTLINE_H

#include <pathbake/map.h>

#include "mesh/build/delaunay.h"

/* Starts as all zero. */
typedef struct pb_outline {
    pb_list dots; /* pb_dot */
    pb_list ends; /* size_t: where each loop's dots end */
} pb_outline;

typedef struct pb_loop {
    const pb_dot *dots;
    size_t count;
} pb_loop;

static inline pb_loop pb_outline_loop(const pb_outline *outline, size_t index) {
    const size_t *ends = outline->ends.items;
    size_t start = index ? ends[index - 1] : 0;
    return (pb_loop){(const pb_dot *)outline->dots.items + start, ends[index] - start};
}

void pb_outline_clear(pb_outline *outline);

/* These add to an outline, and return false when out of memory. A loop gets the dot `at` only if it
 * turns there. A sliver a unit or two wide, which only rounding makes, is left out. */
bool pb_outline_turn(pb_outline *outline, pb_dot from, pb_dot at, pb_dot to);
bool pb_outline_end_loop(pb_outline *outline);

/* Traces the open cells. The corner x,y lies at `origin` + `cell` * x,y. More than `most` corners
 * are PB_ERR_LIMIT. */
pb_status pb_outline_grid(pb_worker *worker, const pb_map *map, pb_dot origin, int32_t cell,
                          size_t most, pb_outline *outline);

/* Traces the triangles whose winding number is positive. Every stroke is a wall. */
pb_status pb_outline_triangles(const pb_triangulation *triangles, pb_outline *outline);

/* Traces what has a positive winding number in an untangled sketch of closed loops. Strokes within
 * that are no walls. */
pb_status pb_outline_sketch(const pb_sketch *sketch, pb_outline *outline);

/* Draws loops whose winding number is positive on just those parts of the floor that are `distance`
 * or more from its outline. They take `steps` straight steps around a right angle. */
void pb_outline_offset(const pb_outline *outline, double distance, uint32_t steps,
                       pb_sketch *sketch);

#endif
