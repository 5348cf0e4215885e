/* Finds the jump points that can leave most of their hubs to a second one, as beside a door. */
#include "bake/corners/grid.h"

/* With no diagonal exit, a path that takes a straight one follows it to the next corner, and goes
 * on as that corner's jump point allows. The second must have a diagonal exit, so that it does not
 * forward in turn. */
static void forward_jump_point(const pb_corner_grid *grid, pb_jump_point *point) {
    unsigned turns = point->exits & ~(unsigned)point->arrivals;
    if (point->exits >> PB_SOUTH_EAST || !turns)
        return;
    unsigned exit = (unsigned)__builtin_ctz(turns);
    pb_site site = pb_site_of_cell(&grid->legs, grid->corners[point->corner]);
    site +=
        pb_steps_to_halt(grid, site, exit, INT32_MAX) * pb_direction_offset(exit, grid->legs.width);
    if (!(grid->arrivals[site] >> exit & 1))
        return;
    uint32_t second = grid->first_jump[grid->corner_at[site]];
    while (!(grid->jump_points[second].arrivals >> exit & 1))
        second++;
    if (grid->jump_points[second].exits >> PB_SOUTH_EAST) {
        point->forwarded = (uint8_t)(1U << exit);
        point->second = second;
    }
}

static pb_status forward_range(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const pb_corner_grid *grid = context;
    for (size_t i = begin; i < end; i++)
        forward_jump_point(grid, &grid->jump_points[i]);
    return PB_OK;
}

pb_status pb_forward_jump_points(pb_worker *worker, pb_corner_grid *grid) {
    return grid->legs.diagonals ? pb_for(worker, grid->jump_count, 1024, forward_range, grid)
                                : PB_OK;
}
