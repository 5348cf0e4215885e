/* The integer points on which meshes are built, and their exact predicates. */
#ifndef PB_MESH_BUILD_LATTICE_H
#define PB_MESH_BUILD_LATTICE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* A floor lies within the first bound, and all that is made for it strictly within the second.
 * Differences then have 30 bits, so an area fits in 64 and a circle test in 128. */
enum { PB_FLOOR_BOUND = 1 << 27, PB_LATTICE_BOUND = 1 << 29 };

#define PB_NO_INDEX UINT32_MAX

__extension__ typedef __int128 pb_int128;

typedef struct pb_lattice_point {
    int32_t x, y;
} pb_lattice_point;

static inline bool pb_lattice_equal(pb_lattice_point a, pb_lattice_point b) {
    return a.x == b.x && a.y == b.y;
}

/* Twice the triangle's area: positive if c is to the left of the way from a to b. */
static inline int64_t pb_lattice_side(pb_lattice_point a, pb_lattice_point b, pb_lattice_point c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

/* The scalar product of b - a and c - a. */
static inline int64_t pb_lattice_along(pb_lattice_point a, pb_lattice_point b, pb_lattice_point c) {
    return (int64_t)(b.x - a.x) * (c.x - a.x) + (int64_t)(b.y - a.y) * (c.y - a.y);
}

/* The distance in steps along the axes. */
static inline int64_t pb_lattice_steps(pb_lattice_point a, pb_lattice_point b) {
    return (int64_t)abs(b.x - a.x) + abs(b.y - a.y);
}

/* Whether d is strictly inside the circle through the counter-clockwise a, b and c. */
static inline bool pb_lattice_in_circle(pb_lattice_point a, pb_lattice_point b, pb_lattice_point c,
                                        pb_lattice_point d) {
    return (pb_int128)pb_lattice_along(d, a, a) * pb_lattice_side(d, b, c) +
               (pb_int128)pb_lattice_along(d, b, b) * pb_lattice_side(d, c, a) +
               (pb_int128)pb_lattice_along(d, c, c) * pb_lattice_side(d, a, b) >
           0;
}

#endif
