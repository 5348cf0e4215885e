/* A grid cut into tiles, with the steps along which weight spreads in each. */
#ifndef PB_FLOOD_TILING_H
#define PB_FLOOD_TILING_H

#include "kernels/tile_flood.h"
#include "map/map.h"

enum {
    PB_TILE_OPEN_4 = 1, /* every straight step within the tile is allowed */
    PB_TILE_OPEN_8 = 2, /* and every diagonal one too */
    PB_TILE_LINKED = 4, /* weight spreads from one of its cells by a link */
};

enum { PB_EMPTY_SHAPE, PB_OPEN_4_SHAPE, PB_OPEN_8_SHAPE, PB_SHARED_SHAPES };

/* Sets of directions. */
#define PB_NORTHWARDS (1U << PB_NORTH | 1U << PB_NORTH_EAST | 1U << PB_NORTH_WEST)
#define PB_SOUTHWARDS (1U << PB_SOUTH | 1U << PB_SOUTH_EAST | 1U << PB_SOUTH_WEST)
#define PB_WESTWARDS (1U << PB_WEST | 1U << PB_NORTH_WEST | 1U << PB_SOUTH_WEST)
#define PB_EASTWARDS (1U << PB_EAST | 1U << PB_NORTH_EAST | 1U << PB_SOUTH_EAST)

typedef struct pb_tile_form {
    uint32_t shape;  /* blocked and wholly open tiles share theirs */
    uint8_t corners; /* a bit for each diagonal direction with a step out of that corner */
    uint8_t flags;
} pb_tile_form;

/* Tiles are numbered row by row, in a frame of empty ones, so that each has eight neighbours. */
typedef struct pb_tiling {
    uint32_t across, count; /* with the frame, whose one column serves as both of its sides */
    pb_tile_form *forms;    /* by tile */
    pb_tile_shape *shapes;
    uint32_t shape_count;
} pb_tiling;

/* The way that weight spreads over a map. */
typedef struct pb_spread {
    const pb_map *map;
    bool backwards;
    const uint32_t *first_link; /* by the site that weight spreads from; NULL without links */
} pb_spread;

/* Has the sizes, and no memory yet. */
pb_tiling pb_tiling_measure(const pb_layout *layout);
size_t pb_tiling_bytes(const pb_tiling *tiling);

/* `memory` holds pb_tiling_bytes, aligned to 64. */
void pb_tiling_build(pb_tiling *tiling, const pb_spread *spread, void *memory);

/* Rebuilds only the tiles in which the two maps' steps differ. */
void pb_tiling_refresh(pb_tiling *tiling, const pb_spread *old, const pb_spread *spread);

static inline uint32_t pb_tile_at(const pb_tiling *tiling, uint32_t x, uint32_t y) {
    return (y / PB_TILE_SIDE + 1) * tiling->across + x / PB_TILE_SIDE + 1;
}

/* The coordinates of a tile's first cell. */
static inline uint32_t pb_tile_x(const pb_tiling *tiling, uint32_t tile) {
    return (tile % tiling->across - 1) * PB_TILE_SIDE;
}

static inline uint32_t pb_tile_y(const pb_tiling *tiling, uint32_t tile) {
    return (tile / tiling->across - 1) * PB_TILE_SIDE;
}

#endif
