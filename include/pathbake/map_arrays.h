/* A whole map as plain arrays, for plotting or for another library. Any thread may call these. */
#ifndef PATHBAKE_MAP_ARRAYS_H
#define PATHBAKE_MAP_ARRAYS_H

#include <pathbake/map.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes the cost of each of a grid's sites, with infinity where the agent can't stand and
 * PB_WATER for water. Returns false, and writes nothing, for a graph. */
PB_API bool pb_map_costs(const pb_map *map, double *costs);

/* Writes up to `capacity` of the map's moves, by rising `from`, and returns how many there are. */
PB_API size_t pb_map_arcs(const pb_map *map, pb_arc *arcs, size_t capacity);

#ifdef __cplusplus
}
#endif
#endif
