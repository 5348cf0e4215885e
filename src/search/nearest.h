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

typedef struct pb_near_site {
    pb_site site;
    double gap; /* rises with the distance to the goal: hex steps, or else its square */
} pb_near_site;

/* `from` is open and does not reach `goal`, which is in bounds. Of sites equally near to the goal,
 * it takes the nearest to `from`, and then the lowest. */
pb_near_site pb_nearest_find(const pb_nearest *nearest, const pb_map *map,
                             const pb_components *components, const pb_reach *reach, pb_site from,
                             pb_site goal);

#endif
