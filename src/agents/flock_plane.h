/* A grid as a plane. Squares and hexes alike have a face half a step from the centre towards each
 * cell that shares a side, so one geometry serves both. */
#ifndef PB_AGENTS_FLOCK_PLANE_H
#define PB_AGENTS_FLOCK_PLANE_H

#include <math.h>

#include "map/map.h"

typedef struct pb_xy {
    float x, y;
} pb_xy;

static inline pb_xy pb_xy_scale(pb_xy v, float factor) {
    return (pb_xy){v.x * factor, v.y * factor};
}

/* a + b * factor */
static inline pb_xy pb_xy_add(pb_xy a, pb_xy b, float factor) {
    return (pb_xy){a.x + b.x * factor, a.y + b.y * factor};
}

static inline float pb_xy_dot(pb_xy a, pb_xy b) {
    return a.x * b.x + a.y * b.y;
}

static inline float pb_larger(float a, float b) {
    return a > b ? a : b;
}

static inline float pb_xy_length(pb_xy v) {
    return sqrtf(pb_xy_dot(v, v));
}

/* `v`, shortened to `most` if it is longer. */
static inline pb_xy pb_xy_limit(pb_xy v, float most) {
    return pb_xy_scale(v, most / pb_larger(pb_xy_length(v), most));
}

static inline pb_xy pb_xy_unit(pb_xy v) {
    return pb_xy_scale(v, 1 / pb_larger(pb_xy_length(v), 1e-6F));
}

typedef struct pb_cell {
    uint16_t x, y;
} pb_cell;

/* What the cells of even lines have in common, or those of odd lines. */
typedef struct pb_cell_shape {
    pb_xy shift;
    pb_xy steps[PB_DIRECTIONS]; /* to the neighbour's centre; a face's normal too */
    unsigned faces;             /* a bit for each direction that has one */
} pb_cell_shape;

typedef struct pb_plane {
    const pb_map *map;
    pb_xy pitch, box; /* between columns and rows, and the size of a cell's bounding box */
    pb_cell parity;   /* 1 in the coordinate whose parity gives a cell's shape */
    unsigned corners; /* a bit for each direction that leads through one; none on hexes */
    pb_cell_shape shapes[2];
} pb_plane;

/* Returns PB_ERR_ARGUMENT for a graph, or PB_ERR_LIMIT. */
pb_status pb_plane_of(const pb_map *map, pb_plane *plane, pb_error *error);

/* By direction: the faces that an agent may not cross, and the corners that it may not round on
 * both sides. */
uint8_t pb_plane_walls(const pb_plane *plane, pb_cell cell);

static inline const pb_cell_shape *pb_shape_of(const pb_plane *plane, pb_cell cell) {
    return &plane->shapes[(cell.x & plane->parity.x) | (cell.y & plane->parity.y)];
}

static inline pb_site pb_site_of(const pb_plane *plane, pb_cell cell) {
    return cell.y * plane->map->layout.width + cell.x;
}

static inline pb_cell pb_cell_of(const pb_plane *plane, pb_site site) {
    const pb_layout *layout = &plane->map->layout;
    return (pb_cell){(uint16_t)pb_site_x(layout, site), (uint16_t)pb_site_y(layout, site)};
}

static inline pb_cell pb_cell_beside(pb_cell cell, unsigned direction) {
    return (pb_cell){(uint16_t)(cell.x + pb_direction_x(direction)),
                     (uint16_t)(cell.y + pb_direction_y(direction))};
}

/* Both coordinates are positive anywhere in the cell. */
static inline pb_xy pb_centre_of(const pb_plane *plane, pb_cell cell) {
    pb_xy shift = pb_shape_of(plane, cell)->shift;
    return (pb_xy){(float)cell.x * plane->pitch.x + shift.x + 1,
                   (float)cell.y * plane->pitch.y + shift.y + 1};
}

static inline unsigned pb_lowest_direction(unsigned bits) {
    return (unsigned)__builtin_ctz(bits);
}

#endif
