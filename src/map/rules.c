/* Checks the rules and the shape that a caller gives a grid. */
#include "map/rules.h"

#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "map/layers/layers.h"

pb_rules pb_default_rules(void) {
    pb_rules rules;
    memset(&rules, 0, sizeof rules);
    rules.agent_size = 1;
    rules.diagonal = M_SQRT2;
    rules.aspect = 1;
    return rules;
}

pb_status pb_settle_rules(pb_rules *rules, pb_error *error) {
    if ((unsigned)rules->moves > PB_MOVES_HEX_EVEN_Q)
        return pb_fail(error, PB_ERR_ARGUMENT, "unknown set of moves %d", (int)rules->moves);
    if ((unsigned)rules->corners > PB_CORNERS_ALWAYS)
        return pb_fail(error, PB_ERR_ARGUMENT, "unknown corner rule %d", (int)rules->corners);
    if ((unsigned)rules->step_cost > PB_STEP_MEAN4)
        return pb_fail(error, PB_ERR_ARGUMENT, "unknown step cost %d", (int)rules->step_cost);
    if (rules->agent_size == 0)
        return pb_fail(error, PB_ERR_ARGUMENT, "the agent size must be 1 or more");
    if (!isfinite(rules->diagonal) || rules->diagonal <= 0)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a diagonal's length must be finite and above 0, not %g", rules->diagonal);
    if (!pb_cells_are_square(rules) && !(rules->aspect >= 1e-6 && rules->aspect <= 1e6))
        return pb_fail(error, PB_ERR_ARGUMENT, "a cell's `aspect` must be from 1e-6 to 1e6, not %g",
                       rules->aspect);
    if (!pb_cells_are_square(rules) && rules->moves != PB_MOVES_8 && rules->moves != PB_MOVES_4)
        return pb_fail(error, PB_ERR_ARGUMENT, "hexes can't be laid on cells that are not square");
    memset(rules->reserved, 0, sizeof rules->reserved);
    double aspect = rules->aspect = pb_step_length(rules, PB_STEP_DOWN);
    if (fabs(rules->diagonal - M_SQRT2) <= 1e-9)
        rules->diagonal = sqrt(1 + aspect * aspect);
    return PB_OK;
}

pb_status pb_grid_layout(uint32_t width, uint32_t height, const pb_rules *rules, pb_layout *layout,
                         pb_error *error) {
    memset(layout, 0, sizeof *layout);
    if (width == 0 || height == 0)
        return pb_fail(error, PB_ERR_ARGUMENT, "a grid of %" PRIu32 "x%" PRIu32 " has no cells",
                       width, height);
    if ((uint64_t)width * height > PB_MAX_SITES)
        return pb_fail(error, PB_ERR_LIMIT,
                       "a grid of %" PRIu32 "x%" PRIu32 " is past the limit of %" PRIu32 " cells",
                       width, height, PB_MAX_SITES);
    layout->kind = PB_MAP_GRID;
    layout->sites = width * height;
    layout->width = width;
    layout->height = height;
    layout->agent_size = rules->agent_size;
    return PB_OK;
}

pb_status pb_check_mixed_water(const pb_rules *rules, pb_error *error) {
    /* A square's mean is taken from prices alone, which can't tell land from water. */
    if (pb_sides_are_priced(rules) && rules->corners != PB_CORNERS_NEVER)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "mean4 can't price a diagonal that cuts a corner of water; leave `corners` "
                       "at never, choose another `step_cost`, or block or price the water");
    return PB_OK;
}

pb_status pb_direction_of_move(const pb_layout *layout, pb_query move, unsigned *result,
                               pb_error *error) {
    if (move.from >= layout->sites || move.to >= layout->sites)
        return pb_fail(error, PB_ERR_ARGUMENT, "it %s outside the map",
                       move.from >= layout->sites ? "starts" : "ends");
    int64_t x = pb_site_x(layout, move.from), y = pb_site_y(layout, move.from);
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
        if (move.to ==
            pb_cell_site(layout, x + pb_direction_x(direction), y + pb_direction_y(direction))) {
            *result = direction;
            return PB_OK;
        }
    }
    return pb_fail(error, PB_ERR_ARGUMENT, "cells %s and %s are not neighbours",
                   pb_name_cell(layout, move.from).text, pb_name_cell(layout, move.to).text);
}
