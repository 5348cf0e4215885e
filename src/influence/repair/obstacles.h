/* A grid's blocked cells as shapes in the plane, in the coordinates of pathbake/curve.h. All that
 * lies outside the map is blocked too. */
#ifndef PB_INFLUENCE_REPAIR_OBSTACLES_H
#define PB_INFLUENCE_REPAIR_OBSTACLES_H

#include <math.h>
#include <pathbake/point.h>

#include "base/list.h"
#include "map/map.h"

static inline pb_point pb_point_towards(pb_point from, pb_point to, double share) {
    return (pb_point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, 0};
}

static inline double pb_point_gap(pb_point a, pb_point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/* The point of the line from `a` to `b` that is nearest to `place`. */
static inline pb_point pb_nearest_on_line(pb_point a, pb_point b, pb_point place) {
    double x = b.x - a.x, y = b.y - a.y, along = (place.x - a.x) * x + (place.y - a.y) * y;
    double whole = x * x + y * y;
    return along <= 0 ? a : along >= whole ? b : pb_point_towards(a, b, along / whole);
}

/* Cells that are dearer, or repel more, than any of a path count as blocked. */
typedef struct pb_obstacles {
    const pb_map *map;
    double dearest;      /* cost of a cell */
    unsigned media;      /* a bit for each pb_medium that the path is in */
    const double *field; /* or NULL */
    double strongest;
} pb_obstacles;

pb_obstacles pb_obstacles_beside(const pb_map *map, const pb_site *path, size_t length,
                                 const double *field);

/* A cell's centre, or a node's coordinates. */
pb_point pb_site_centre(const pb_map *map, pb_site site);

/* Whether the box with these opposite corners surely touches nothing that is blocked. */
bool pb_box_is_clear(const pb_obstacles *obstacles, pb_point a, pb_point b);

/* The same for a line. */
bool pb_line_is_clear(const pb_obstacles *obstacles, pb_point a, pb_point b);

/* Replaces `corners` with the points of the jutting corners within `reach` of a line, and perhaps
 * more. Each lies a hair inside its cell, so a line that touches it has a side to leave by. Returns
 * false without memory. */
bool pb_find_corners(const pb_obstacles *obstacles, pb_point a, pb_point b, double reach,
                     pb_list *corners);

/* Adds the point of each blocked cell within `reach` that is nearest to a clear place. */
bool pb_add_walls(const pb_obstacles *obstacles, pb_point place, double reach, pb_list *points);

/* The distance from a line to the nearest of them, or `most` if that is less. */
double pb_corner_gap(const pb_list *corners, pb_point a, pb_point b, double most);

#endif
