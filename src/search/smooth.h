/* Pulls a path on a square grid straight, wherever a line is legal and costs no more. */
#ifndef PB_SEARCH_SMOOTH_H
#define PB_SEARCH_SMOOTH_H

#include "map/map.h"

/* Why paths on this map can't be smoothed, or NULL. */
const char *pb_smooth_refusal(const pb_map *map);

/* The cost in map units of the line between the centres of two open cells, or infinity if the agent
 * may not follow it. A line along a row, a column or a diagonal costs what its steps do. */
double pb_line_cost(const pb_map *map, pb_site from, pb_site to);

/* Leaves in `path`, which has at least one site, those where it turns or takes a link. Returns the
 * cost of what is left. */
double pb_smooth(const pb_map *map, pb_site *path, uint32_t *length);

#endif
