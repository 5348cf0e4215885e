/* A uniform grid as strings of bits, and the scans that find jump points in them. */
#ifndef PB_SEARCH_JPS_GRID_H
#define PB_SEARCH_JPS_GRID_H

#include <pathbake/allocator.h>

#include "search/jps/rules.h"

/* What one load at any bit yields for certain, in whole bytes. */
#define PB_JPS_WORD_BITS 56
#define PB_JPS_WORD_MASK ((UINT64_C(1) << PB_JPS_WORD_BITS) - 1)

/* The grid is laid out four times, once for each straight direction, so that a step that way is
 * always a step to the next bit. A blocked bit ends each line. Cell x,y is at bit
 * origin + x * per_x + y * per_y. */
typedef struct pb_jps_plane {
    int64_t origin, per_x, per_y;
} pb_jps_plane;

/* Which of 32 cells of the eastward plane are corners, and how many corners come before them. */
typedef struct pb_jps_rank {
    uint32_t corners, before;
} pb_jps_rank;

/* A ray that has gone this far looks up its end. Otherwise each of the corners beside a long clear
 * lane would scan all of it. */
#define PB_JPS_SECTION 1024

/* The first bits, from the start of a section on, that are a wall, and a wall or a jump point. */
typedef struct pb_jps_ends {
    uint64_t wall, stop;
} pb_jps_ends;

typedef struct pb_jps_grid {
    const pb_map *map;
    pb_jps_rules rules;
    pb_jps_plane planes[4];
    uint8_t *open;     /* all four planes; a cell right after one of another medium is a wall */
    uint8_t *jumps;    /* likewise: where a path that runs the plane's way may turn */
    pb_jps_ends *ends; /* by section of those bits; NULL if no line is longer than one */
    /* By leading direction modulo 4, and laid out as the eastward plane: the cells that a sweep
     * must look at, because it may end there or a ray from there may find a jump point. */
    uint8_t *busy[4];
    /* By site, on a grid that is edited in place: the straight rays that may find a jump point. */
    uint8_t *hits;
    /* A corner is a cell that is a jump point in some direction. They are numbered row by row. */
    pb_jps_rank *ranks; /* NULL on a grid that is edited in place, where each cell counts as one */
    size_t rank_count;
    uint32_t corner_count;
    uint32_t max_hops; /* the room that pb_jps_scan needs */
    size_t bytes;
} pb_jps_grid;

/* The whole words that hold a plane. */
typedef struct pb_jps_span {
    uint64_t first; /* a bit */
    size_t words;
} pb_jps_span;

/* The end of a leg: a corner, and the direction of the step into it. */
typedef struct pb_jps_hop {
    pb_jps_point to;
    uint32_t arrival;
} pb_jps_hop;

/* The map must be one that pb_jps_refusal takes. Returns PB_ERR_MEMORY, and then leaves nothing to
 * free. */
pb_status pb_jps_grid_init(pb_jps_grid *grid, const pb_map *map);
void pb_jps_grid_free(pb_jps_grid *grid);

/* Starts a grid that follows a map as it is edited, with every cell blocked. It has no `ends` or
 * `ranks`, which one cell could change all over. The caller frees `open`. False when out of memory.
 */
bool pb_jps_grid_init_blocked(pb_jps_grid *grid, const pb_map *map, pb_jps_rules rules,
                              const pb_allocator *allocator);

/* Brings the cells from `low` up to `high`, which is left out, into line with their directions;
 * and the cells whose rays reach them. */
void pb_jps_grid_refresh(const pb_jps_grid *grid, pb_jps_point low, pb_jps_point high);

/* Places the planes, with blocked margins that a look at the lines beside stays within. Returns the
 * bytes that they take together. */
size_t pb_jps_place_planes(pb_jps_grid *grid, pb_jps_span spans[4]);

/* Writes the ends of all the legs that leave a cell in a set of directions, in each of which it
 * can step. Returns how many there are. */
uint32_t pb_jps_scan(const pb_jps_grid *grid, pb_jps_point from, unsigned directions,
                     pb_jps_hop *hops);

/* The directions in which a hop may arrive at a corner. */
unsigned pb_jps_arrivals(const pb_jps_grid *grid, pb_jps_point corner);

/* How many steps can be taken from an open cell in a straight direction. */
uint32_t pb_jps_clearance(const pb_jps_grid *grid, pb_jps_point from, unsigned direction);

static inline uint64_t pb_jps_bit_of(const pb_jps_grid *grid, unsigned plane, pb_jps_point cell) {
    const pb_jps_plane *layout = &grid->planes[plane];
    return (uint64_t)(layout->origin + cell.x * layout->per_x + cell.y * layout->per_y);
}

/* At least PB_JPS_WORD_BITS + 1 bits from `first` on, and then zeroes. */
static inline uint64_t pb_jps_load(const uint8_t *bits, uint64_t first) {
    return pb_get64(bits + first / 8) >> first % 8;
}

static inline pb_site pb_jps_site(const pb_jps_grid *grid, pb_jps_point cell) {
    return (uint32_t)cell.y * grid->map->layout.width + (uint32_t)cell.x;
}

static inline uint32_t pb_jps_corner(const pb_jps_grid *grid, pb_jps_point corner) {
    if (!grid->ranks)
        return pb_jps_site(grid, corner);
    uint64_t bit = pb_jps_bit_of(grid, PB_EAST, corner);
    pb_jps_rank rank = grid->ranks[bit / 32];
    return rank.before + pb_count_bits(rank.corners & ((UINT32_C(1) << bit % 32) - 1));
}

static inline bool pb_jps_is_corner(const pb_jps_grid *grid, pb_jps_point cell) {
    uint64_t bit = pb_jps_bit_of(grid, PB_EAST, cell);
    return grid->ranks && grid->ranks[bit / 32].corners >> bit % 32 & 1;
}

#endif
