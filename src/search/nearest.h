/* The reachable site that lies closest to a goal that can't be reached. */
#ifndef PB_SEARCH_NEAREST_H
#define PB_SEARCH_NEAREST_H

#include "map/components.h"

/* Never changes once made, so threads may share it. It keeps no pointer to its map. */
typedef struct pb_nearest pb_nearest;

/* Why the map has no notion of nearness, or NULL. */
const char *pb_nearest_refusal(const pb_map *map);

/* NULL if there is no memory. */
pb_nearest *pb_nearest_create(const pb_map *map, const pb_components *components);
void pb_nearest_destroy(pb_nearest *nearest); /* takes NULL too */
size_t pb_nearest_bytes(const pb_nearest *nearest);

/* `from` is open and does not reach `goal`, which is in bounds. */
typedef struct pb_nearest_query {
    const pb_map *map;
    const pb_components *components;
    const pb_reach *reach;
    pb_site from, goal;
} pb_nearest_query;

/* How near the agent's footprint can come to the goal: in hex steps, or else as the square of the
 * distance. */
double pb_nearest_gap(const pb_nearest *nearest, const pb_nearest_query *query);

/* Visits every reachable site at that gap, once and in no set order. */
typedef void pb_tie_visitor(void *context, pb_site site);
void pb_nearest_visit(const pb_nearest *nearest, const pb_nearest_query *query, double gap,
                      pb_tie_visitor *visitor, void *context);

#endif
