/* The kernels that settle one tile of a flood on a grid.
 *
 * A cell holds its nearness: a constant less its weight, so that 0 is unreached and a barred step
 * can be a price that takes any nearness to 0 or below. Cells are 32 bits, or 64 if wide. */
#ifndef PB_KERNELS_TILE_FLOOD_H
#define PB_KERNELS_TILE_FLOOD_H

#include <pathbake/engine.h>

#include "kernels/surface.h"

enum { PB_TILE_SIDE = 8, PB_TILE_CELLS = 64, PB_TILE_SIDES = 4 };
enum { PB_BY_ROWS, PB_BY_COLUMNS };

#define PB_TILE_FAR(wide) ((wide) ? PB_WEIGHT_FAR : (pb_weight)INT32_MAX)
#define PB_NARROW_STEP_LIMIT ((pb_weight)1 << 29) /* so that four prices can be summed */

/* The steps along which weight spreads from each row and each column of a tile, by direction. A
 * step's bit is that of the lane where it ends, and it has none if that is outside the lanes. */
typedef struct pb_tile_shape {
    uint8_t steps[2][PB_TILE_SIDE][PB_DIRECTIONS];
} pb_tile_shape;

/* What the kernels read of a grid. */
typedef struct pb_tile_grid {
    uint32_t width, height;
    pb_rules rules;
    const pb_terrain *terrains; /* index 0 is blocked */
    uint32_t terrain_count;
    const uint8_t *terrain8;        /* by site, or NULL if it is... */
    const uint32_t *terrain32;      /* ...here */
    const pb_cost_surface *surface; /* or NULL; if set, it has the costs */
} pb_tile_grid;

/* What all the tiles of a flood have in common. */
typedef struct pb_tile_rules {
    pb_tile_grid grid;
    bool backwards; /* weight spreads against the moves */
    pb_weight multiplier;
    /* For a straight step and a diagonal one, and each of 256 masks, a line of prices with
     * PB_TILE_FAR in the lanes that are not in the mask. With terrain, the prices are 0. */
    const void *masked_prices;
    pb_weight cap; /* below PB_TILE_FAR */
    /* At most the cap. If it is lower, a cell above it saturates its tile. */
    pb_weight limit;
} pb_tile_rules;

typedef struct pb_tile_visit {
    void *cells; /* row by row */
    const pb_tile_shape *shape;
    const void *neighbours[PB_TILE_SIDES]; /* their cells, by direction */
    uint32_t x, y;                         /* of the first cell; needed only with terrain */
    /* The tile has no inner wall and one price, so one sweep each way is known to settle it. */
    bool is_plain;
    bool is_open; /* it bars no step that the kernel has, not even one out of it */

    /* Results, for each side that fell: what the neighbour's nearest line should become. */
    _Alignas(64) union {
        uint32_t narrow[PB_TILE_SIDE];
        uint64_t wide[PB_TILE_SIDE];
    } borders[PB_TILE_SIDES], gains[PB_TILE_SIDES]; /* gains: 0 in the lanes that did not fall */
} pb_tile_visit;

#define PB_TILE_SATURATED 0x100U

/* Spreads weight within the tile until nothing falls. Returns a bit for each direction in which
 * the neighbour's border would fall, or PB_TILE_SATURATED with nothing changed. */
typedef unsigned (*pb_tile_kernel)(const pb_tile_rules *rules, pb_tile_visit *visit);

/* By whether the map has terrain or cells that are not square, and whether it has steps that are
 * not straight. */
typedef pb_tile_kernel pb_tile_kernels[2][2];

extern const pb_tile_kernels pb_tile_kernels_scalar, pb_wide_tile_kernels_scalar;
extern const pb_tile_kernels pb_tile_kernels_avx2, pb_wide_tile_kernels_avx2;
extern const pb_tile_kernels pb_tile_kernels_avx512, pb_wide_tile_kernels_avx512;
extern const pb_tile_kernels pb_tile_kernels_neon, pb_wide_tile_kernels_neon;

pb_tile_kernel pb_tile_kernel_for(pb_isa isa, const pb_tile_grid *grid, bool wide);

#endif
