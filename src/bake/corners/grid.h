/* A uniform grid's corners and jump points, and the bits that tell whether a leg is clear.
 *
 * Of the shortest paths between two cells, take the one whose leading steps come earliest. It is a
 * chain of legs that meet only where an obstacle forces a turn (Harabor and Grastien, 2011) or at
 * the end of a link. Such a cell is a corner. A jump point is a corner with a direction of arrival
 * after which a turn may be forced. All this is read from the map's steps, never its open cells. */
#ifndef PB_BAKE_CORNERS_GRID_H
#define PB_BAKE_CORNERS_GRID_H

#include <pathbake/engine.h>

#include "map/map.h"
#include "runtime/corners/view.h"

enum { PB_ANY_ARRIVAL = UINT8_MAX }; /* the end of a link is one jump point, for all directions */

#define PB_LOW_BITS UINT64_C(0x0101010101010101) /* for working on eight cells' bytes at once */

static inline unsigned pb_jump_points_of(uint8_t arrivals) {
    return arrivals == PB_ANY_ARRIVAL ? 1 : pb_count_bits(arrivals);
}

typedef struct pb_jump_point {
    uint32_t corner;
    uint8_t arrivals; /* one direction's bit, or PB_ANY_ARRIVAL */
    uint8_t exits;    /* in which a path may go on */
    /* The exit whose hubs are left to the label of a second jump point, or 0. */
    uint8_t forwarded;
    uint32_t second;
} pb_jump_point;

/* How shortest paths may pass a corner. */
typedef struct pb_corner_turns {
    /* The lines that touch its obstacle without entering it: 1 for those from north-west to
     * south-east, and 2 for those from north-east to south-west. */
    uint8_t slopes;
    uint8_t detours[PB_DIRECTIONS]; /* by arrival: the exits to which there is a shorter way */
} pb_corner_turns;

/* The bytes of a section. */
typedef struct pb_corner_bytes {
    uint8_t *bytes; /* from malloc */
    size_t size;
} pb_corner_bytes;

typedef struct pb_corner_grid {
    const pb_map *map;
    pb_leg_grid legs;
    pb_weight divisor;

    /* By site, with zeros before and after. `steps` has those that legs use, and `arrivals` the
     * directions of a corner's jump points. */
    uint8_t *steps, *arrivals, *marks, *block;

    uint32_t corner_count, jump_count, run_count;
    pb_leg_cell *corners; /* near ones have near numbers */
    uint32_t *corner_at;  /* by site, where it is a corner */
    uint32_t *first_jump; /* by corner, and one more */
    pb_jump_point *jump_points;
    pb_corner_turns *turns; /* by corner */
    uint8_t *halts[4];   /* by straight direction, in line order: corners, and cells without it */
    uint8_t *run_starts; /* in the leading lines' orders */

    pb_corner_bytes sections[PB_CORNER_SECTIONS];
} pb_corner_grid;

/* Why corner labels can't serve the map, or else NULL, with the grid's first three fields set. */
const char *pb_corner_grid_start(const pb_map *map, pb_corner_grid *grid);

/* Fills the arrays by site. Free the grid afterwards, on failure too. */
pb_status pb_mark_corners(pb_worker *worker, pb_corner_grid *grid);

/* Then lists the corners and their jump points. */
pb_status pb_number_corners(pb_worker *worker, pb_corner_grid *grid);

/* Then makes the bits: CSTP, `run_starts` and `halts`. */
pb_status pb_make_lines(pb_worker *worker, pb_corner_grid *grid);

/* Then makes CRUN, and counts the runs. */
void pb_number_runs(pb_corner_grid *grid);

/* Then sets `forwarded` where that is safe. */
pb_status pb_forward_jump_points(pb_worker *worker, pb_corner_grid *grid);

/* The straight steps to the next corner or wall, or else more than `limit`. */
uint32_t pb_steps_to_halt(const pb_corner_grid *grid, pb_site site, unsigned direction,
                          uint32_t limit);

/* The first frees all but the sections, and the second all that is left. */
void pb_corner_grid_trim(pb_corner_grid *grid);
void pb_corner_grid_free(pb_corner_grid *grid);

/* The bits of `marks` above the four for `halts`: where a run starts, in each order. */
enum { PB_MARK_RUN = 4 };

/* Allocates a section as zeros. NULL if there is no memory. */
uint8_t *pb_new_corner_section(pb_corner_grid *grid, pb_corner_section id, uint64_t size);

/* The same, not cleared, for one that the workers will fill to the last byte. */
uint8_t *pb_raw_corner_section(pb_corner_grid *grid, pb_corner_section id, uint64_t size);

static inline pb_weight pb_corner_link_weight(const pb_corner_grid *grid, uint32_t arc) {
    pb_weight weight = grid->map->arc_weight[arc];
    return weight ? weight * grid->divisor : 1;
}

#endif
