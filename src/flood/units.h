/* Chooses the integer units of a flood. */
#ifndef PB_FLOOD_UNITS_H
#define PB_FLOOD_UNITS_H

#include "flood/flood.h"

/* What a flood needs to know of a map's weights, in the map's units. */
typedef struct pb_weight_range {
    pb_weight lightest;      /* above 0, unless all are 0 */
    pb_weight heaviest;      /* of all moves */
    pb_weight heaviest_step; /* without the arcs */
    pb_weight usual_step;    /* a straight one */
    double excess;           /* the fraction by which a path's weight may overstate its cost */
} pb_weight_range;

pb_weight_range pb_weight_range_of(const pb_map *map);

/* The seeds must be finite. Returns PB_ERR_LIMIT. */
pb_status pb_flood_units_choose(const pb_map *map, const pb_weight_range *range,
                                const pb_seed *seeds, size_t seed_count, double max_cost,
                                pb_flood_units *units, pb_error *error);

#endif
