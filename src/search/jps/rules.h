/* Where jump point search is exact, and which turns its paths may take.
 *
 * Of the shortest paths that differ only in the order of their steps, the search follows the one
 * that takes its leading steps first: the diagonal ones, or with 4 moves the vertical ones. Such a
 * path is a chain of legs, each a run of leading steps and then a straight tail, that meet only at
 * the corners of obstacles (Harabor and Grastien, 2011 and 2014). */
#ifndef PB_SEARCH_JPS_RULES_H
#define PB_SEARCH_JPS_RULES_H

#include <stdlib.h>

#include "base/bits.h"
#include "map/map.h"

typedef enum pb_jps_style {
    PB_JPS_AROUND,  /* 8 moves that never cut a corner */
    PB_JPS_CUTTING, /* 8 moves that may */
    PB_JPS_FOUR,    /* 4 moves, or diagonals that never beat two straight steps */
} pb_jps_style;

typedef struct pb_jps_rules {
    pb_jps_style style;
    pb_weight straight, diagonal; /* a diagonal is two straight steps in PB_JPS_FOUR */
} pb_jps_rules;

typedef struct pb_jps_point {
    int32_t x, y;
} pb_jps_point;

typedef struct pb_jps_leg {
    unsigned lead, tail; /* directions */
    uint32_t lead_steps, tail_steps;
} pb_jps_leg;

/* As pb_method's refusal. */
const char *pb_jps_refusal(const pb_map *map);

/* The same for a map that has no forbidden moves. It does not look at the cells. */
const char *pb_jps_rules_refusal(const pb_map *map);

pb_jps_rules pb_jps_rules_of(const pb_map *map);

/* The weight between two cells if nothing is in the way. */
static inline pb_weight pb_jps_distance(const pb_jps_rules *rules, pb_jps_point a, pb_jps_point b) {
    uint32_t across = (uint32_t)abs(a.x - b.x), down = (uint32_t)abs(a.y - b.y);
    uint32_t less = across < down ? across : down;
    return less * rules->diagonal + (across + down - 2 * less) * rules->straight;
}

static inline pb_jps_leg pb_jps_leg_between(pb_jps_style style, pb_jps_point from,
                                            pb_jps_point to) {
    unsigned west = to.x < from.x, north = to.y < from.y;
    uint32_t across = (uint32_t)abs(to.x - from.x);
    uint32_t down = (uint32_t)abs(to.y - from.y);
    if (style == PB_JPS_FOUR)
        return (pb_jps_leg){PB_SOUTH + 2 * north, PB_EAST + 2 * west, down, across};
    /* Sums rather than choices, since a branch here can't be predicted. */
    unsigned steep = down > across;
    uint32_t less = across < down ? across : down;
    return (pb_jps_leg){.lead = PB_SOUTH_EAST + 2 * north + (west ^ north),
                        .tail = steep + 2 * (west ^ ((west ^ north) & steep)),
                        .lead_steps = less,
                        .tail_steps = across + down - 2 * less};
}

/* A set of the four straight directions, turned clockwise by some quarters. */
static inline unsigned pb_jps_rotate(unsigned straights, unsigned quarters) {
    return (straights * 0x11 << quarters) >> 4 & 0xf;
}

/* The directions of leading steps. */
static inline unsigned pb_jps_leads(pb_jps_style style) {
    return style == PB_JPS_FOUR ? 1u << PB_SOUTH | 1u << PB_NORTH : 0xf0;
}

/* The directions in which a path may start. */
static inline unsigned pb_jps_departures(pb_jps_style style, const pb_map *map, pb_site site) {
    return map->directions[site] & (style == PB_JPS_FOUR ? 0xfu : 0xffu);
}

/* The directions in which a path goes on from `site`, after a step in direction `arrival`.
 * Diagonal 4 + i lies between the straight directions i and i + 1. */
static inline unsigned pb_jps_turns(pb_jps_style style, const pb_map *map, pb_site site,
                                    unsigned arrival) {
    unsigned steps = map->directions[site], ahead = 1u << arrival;
    if (pb_is_diagonal(arrival)) {
        unsigned left = ahead >> 4, right = pb_jps_rotate(left, 1);
        unsigned turns = ahead | left | right;
        if (style == PB_JPS_CUTTING) {
            /* Round a blocked cell that the step brushed past. */
            unsigned forced = (pb_jps_rotate(~steps & pb_jps_rotate(left, 2), 3)) |
                              (~steps & pb_jps_rotate(left, 3));
            turns |= forced << 4;
        }
        return steps & turns;
    }
    unsigned sides = 0xau >> (arrival & 1);
    if (style == PB_JPS_FOUR && pb_direction_y(arrival))
        return steps & (ahead | sides); /* a leading step, after which any turn is due */
    /* Towards a side where a wall starts, if corners may be cut, or else where one has ended. */
    pb_site before = site - pb_direction_offset(arrival, map->layout.width);
    sides &= style == PB_JPS_CUTTING ? ~steps : steps & ~(unsigned)map->directions[before];
    if (style == PB_JPS_FOUR)
        return steps & (ahead | sides);
    unsigned diagonals = (pb_jps_rotate(sides, 3) & ahead) | (sides & pb_jps_rotate(ahead, 3));
    return steps & (ahead | sides | diagonals << 4);
}

#endif
