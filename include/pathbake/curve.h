/* A smooth curve along a path: a monotone piecewise cubic Hermite interpolant (PCHIP) through
 * waypoints that repulsors on the obstacles' corners have pushed clear. Between two waypoints each
 * coordinate only rises or only falls, so it never overshoots. It never enters a blocked cell.
 *
 * On a square grid, cell x,y covers x to x + 1. Hexes' centres are 1 apart, and the map's box
 * starts at 0,0. A graph has no obstacles, so there the curve passes through the coordinates of
 * every node of the path. Forbidden moves play no part.
 *
 * A cell that is dearer than any of the path, or repels more, is an obstacle too. */
#ifndef PATHBAKE_CURVE_H
#define PATHBAKE_CURVE_H

#include <pathbake/map.h>
#include <pathbake/point.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_MAX_CLEARANCE 8

typedef struct pb_curve_options {
    size_t size;
    /* The distance to keep from corners where there is room, in cells, from 0 to PB_MAX_CLEARANCE;
     * 1. A gap that is too narrow for it is passed near its middle. */
    double clearance;
    const double *field; /* NULL, or a value for each site, such as a repair was given */
} pb_curve_options;

PB_API void pb_curve_options_default(pb_curve_options *options, size_t size);

/* From one waypoint to the next. */
typedef struct pb_curve_piece {
    pb_point controls[4]; /* of a cubic Bezier curve */
    uint32_t last_point;  /* the index of its end among the curve's points */
    uint32_t is_link;     /* 1 for a jump through a grid's link, which may pass over anything */
} pb_curve_piece;

/* It is the library's, is only to be read, and may grow at its end. */
typedef struct pb_curve {
    pb_curve_piece *pieces; /* none if the path has one site */
    pb_point *points;       /* along it, so close that the lines between them are clear too */
    uint32_t piece_count, point_count;
    double length; /* without links */
    /* The least distance to a corner from the curve, and from the path. Infinite if there is none
     * within a cell more than the clearance. */
    double clearance, path_clearance;
} pb_curve;

/* `path` holds every step, with both ends. Takes NULL for the default options; *curve is NULL on
 * failure. Any number of threads may call it. Returns PB_ERR_ARGUMENT naming a bad option or an
 * illegal step, or for a graph without coordinates; PB_ERR_LIMIT for a path of more than 2^26
 * sites; or PB_ERR_MEMORY. */
PB_API pb_status pb_curve_create(const pb_map *map, const pb_site *path, uint32_t length,
                                 const pb_curve_options *options, pb_curve **curve,
                                 pb_error *error);

PB_API void pb_curve_destroy(pb_curve *curve); /* takes NULL too */

/* The point of a piece at `share`, from 0 to 1. */
PB_API pb_point pb_curve_piece_at(const pb_curve_piece *piece, double share);

#ifdef __cplusplus
}
#endif
#endif
