/* What maps and live maps both accept as costs, rules and shapes. */
#ifndef PB_MAP_RULES_H
#define PB_MAP_RULES_H

#include <math.h>

#include "kernels/steps.h"

static inline bool pb_cost_is_open(double cost) {
    return ((cost > 0) & (cost < INFINITY)) | (cost == PB_WATER);
}

static inline uint8_t pb_medium_of_cost(double cost) {
    return (uint8_t)(pb_cost_is_open(cost) + (cost == PB_WATER));
}

/* What a unit of length costs on a cell that may be water. */
static inline double pb_unit_cost(double cost) {
    return cost == PB_WATER ? 1 : cost;
}

pb_rules pb_default_rules(void);

/* Each of these returns PB_ERR_ARGUMENT. */

/* Checks a caller's rules, and fills in what they leave to a default. */
pb_status pb_settle_rules(pb_rules *rules, pb_error *error);

/* Also returns PB_ERR_LIMIT. */
pb_status pb_grid_layout(uint32_t width, uint32_t height, const pb_rules *rules, pb_layout *layout,
                         pb_error *error);

/* For a grid that has both water and cells of several costs. */
pb_status pb_check_mixed_water(const pb_rules *rules, pb_error *error);

/* For a move between cells that should touch. */
pb_status pb_direction_of_move(const pb_layout *layout, pb_query move, unsigned *result,
                               pb_error *error);

#endif
