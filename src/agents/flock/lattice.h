/* A grid as a plane. Squares and hexes alike have a face half a step from the centre towards each
 * cell that shares a side, so one geometry serves both. */
#ifndef PB_AGENTS_FLOCK_LATTICE_H
#define PB_AGENTS_FLOCK_LATTICE_H

#include <math.h>

#include "map/map.h"

typedef struct pb_vector {
    float x, y;
} pb_vector;

static inline pb_vector pb_vector_scale(pb_vector v, float factor) {
    return (pb_vector){v.x * factor, v.y * factor};
}

/* a + b * factor */
static inline pb_vector pb_vector_add(pb_vector a, pb_vector b, float factor) {
    return (pb_vector){a.x + b.x * factor, a.y + b.y * factor};
}

static inline float pb_vector_dot(pb_vector a, pb_vector b) {
    return a.x * b.x + a.y * b.y;
}

static inline float pb_larger(float a, float b) {
    return a > b ? a : b;
}

/* The larger of `a` and 0, without a branch to mispredict. */
static inline float pb_positive(float a) {
    return 0.5F * (a + fabsf(a));
}

static inline float pb_vector_length(pb_vector v) {
    return sqrtf(pb_vector_dot(v, v));
}

/* `v`, shortened to `most` if it is longer. */
static inline pb_vector pb_vector_limit(pb_vector v, float most) {
    return pb_vector_scale(v, most / pb_larger(pb_vector_length(v), most));
}

static inline pb_vector pb_vector_unit(pb_vector v) {
    return pb_vector_scale(v, 1 / pb_larger(pb_vector_length(v), 1e-6F));
}

typedef struct pb_grid_cell {
    uint16_t x, y;
} pb_grid_cell;

/* What the cells of even lines have in common, or those of odd lines. */
typedef struct pb_cell_shape {
    pb_vector shift;
    pb_vector steps[PB_DIRECTIONS]; /* to the neighbour's centre; a face's normal too */
    unsigned faces;                 /* a bit for each direction that has one */
} pb_cell_shape;

typedef struct pb_lattice {
    const pb_map *map;
    pb_vector pitch, box; /* between columns and rows, and the size of a cell's bounding box */
    pb_grid_cell parity;  /* 1 in the coordinate whose parity gives a cell's shape */
    unsigned corners;     /* a bit for each direction that leads through one; none on hexes */
    pb_cell_shape shapes[2];
} pb_lattice;

/* Returns PB_ERR_ARGUMENT for a graph, or PB_ERR_LIMIT. */
pb_status pb_lattice_of(const pb_map *map, pb_lattice *lattice, pb_error *error);

/* By direction: the faces that an agent may not cross, and the corners that it may not round on
 * both sides. */
uint8_t pb_lattice_walls(const pb_lattice *lattice, pb_grid_cell cell);

static inline const pb_cell_shape *pb_shape_of(const pb_lattice *lattice, pb_grid_cell cell) {
    return &lattice->shapes[(cell.x & lattice->parity.x) | (cell.y & lattice->parity.y)];
}

static inline pb_site pb_site_of(const pb_lattice *lattice, pb_grid_cell cell) {
    return cell.y * lattice->map->layout.width + cell.x;
}

static inline pb_grid_cell pb_cell_of(const pb_lattice *lattice, pb_site site) {
    const pb_layout *layout = &lattice->map->layout;
    return (pb_grid_cell){(uint16_t)pb_site_x(layout, site), (uint16_t)pb_site_y(layout, site)};
}

static inline pb_grid_cell pb_cell_beside(pb_grid_cell cell, unsigned direction) {
    return (pb_grid_cell){(uint16_t)(cell.x + pb_direction_x(direction)),
                          (uint16_t)(cell.y + pb_direction_y(direction))};
}

/* Both coordinates are positive anywhere in the cell. */
static inline pb_vector pb_centre_of(const pb_lattice *lattice, pb_grid_cell cell) {
    pb_vector shift = pb_shape_of(lattice, cell)->shift;
    return (pb_vector){(float)cell.x * lattice->pitch.x + shift.x + 1,
                       (float)cell.y * lattice->pitch.y + shift.y + 1};
}

static inline unsigned pb_lowest_direction(unsigned bits) {
    return (unsigned)__builtin_ctz(bits);
}

#endif
