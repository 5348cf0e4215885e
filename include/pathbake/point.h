/* Places that are not bound to cells: in meshes, worlds and curves. */
#ifndef PATHBAKE_POINT_H
#define PATHBAKE_POINT_H

/* In the map's own units. On a flat map z is 0, and cell x,y of a grid covers x to x + 1. */
typedef struct pb_point {
    double x, y, z;
} pb_point;

#endif
