/* A lower bound on the turning that is left to an agent with a heading: what it would need if steps
 * were free and nothing in its way. So it adds to any bound on the steps, and stays consistent. */
#ifndef PB_SEARCH_TURN_BOUND_H
#define PB_SEARCH_TURN_BOUND_H

#include "base/headings.h"
#include "search/heuristic.h"

enum { PB_BEARINGS = 2 * PB_MAX_HEADINGS + 1 }; /* each heading, each gap between two, and none */

typedef struct pb_turn_bound {
    pb_weight weight; /* of a turn; 0 if there is no such bound, as on a map with links */
    bool is_hex;
    uint8_t bearings[27]; /* by the three signs of pb_bearing_index */
    /* By the goal's heading, or the count of headings for any; its bearing; and the agent's. */
    uint8_t turns[PB_MAX_HEADINGS + 1][PB_BEARINGS][PB_MAX_HEADINGS];
} pb_turn_bound;

void pb_turn_bound_init(pb_turn_bound *bound, const pb_map *map);

static inline int32_t pb_sign_of(int32_t value) {
    return (value > 0) - (value < 0);
}

static inline int32_t pb_bearing_index(const pb_turn_bound *bound, int32_t u, int32_t v) {
    return 13 + 9 * pb_sign_of(u) + 3 * pb_sign_of(v) +
           pb_sign_of(bound->is_hex ? u + v : abs(u) - abs(v));
}

static inline pb_weight pb_turn_bound_between(const pb_turn_bound *bound, pb_spot from,
                                              uint32_t heading, pb_spot goal,
                                              uint32_t goal_heading) {
    unsigned bearing = bound->bearings[pb_bearing_index(bound, goal.u - from.u, goal.v - from.v)];
    return bound->weight * bound->turns[goal_heading][bearing][heading];
}

#endif
