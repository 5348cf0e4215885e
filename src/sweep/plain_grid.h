/* A grid as the competitions and the textbooks have it: open cells and walls, 8 moves of lengths 1
 * and sqrt 2, and no corner cutting. */
#ifndef PB_SWEEP_PLAIN_GRID_H
#define PB_SWEEP_PLAIN_GRID_H

#include <pathbake/map.h>

typedef struct pb_plain_grid {
    uint32_t width, height;
    uint8_t *open; /* by site; its owner frees it */
    double unit;   /* the cost of a straight step */
} pb_plain_grid;

/* A patch of a dynamic scenario, where it is laid. */
typedef struct pb_grid_change {
    uint32_t x, y, width, height;
    uint32_t patch;      /* its number */
    const double *costs; /* 1 or 0, row by row */
} pb_grid_change;

void pb_change_grid(pb_plain_grid *grid, const pb_grid_change *change);

/* `open` is NULL in the copy if there is no memory. */
pb_plain_grid pb_copy_plain_grid(const pb_plain_grid *grid);

/* 1 for a legal straight step, 2 for a diagonal one, and otherwise 0. Takes any two sites. */
unsigned pb_plain_step(const pb_plain_grid *grid, pb_site from, pb_site to);

/* Takes water for wall. Leaves `open` NULL unless the rest moves by just those rules. Both return
 * PB_ERR_MEMORY. */
pb_status pb_plain_grid_of_map(const pb_map *map, pb_plain_grid *grid, pb_error *error);
pb_status pb_map_of_plain_grid(const pb_plain_grid *grid, pb_map **map, pb_error *error);

#endif
