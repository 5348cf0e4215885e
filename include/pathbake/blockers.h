/* The walls that stand between a place and a flood's seeds, and which are worth opening. */
#ifndef PATHBAKE_BLOCKERS_H
#define PATHBAKE_BLOCKERS_H

#include <pathbake/flood.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_MAX_BRIDGE_CELLS 16

typedef struct pb_blockers pb_blockers;

typedef struct pb_blockers_options {
    size_t size;
    double bridge_cost;     /* that an opened cell gets: finite and above 0; 1 by default */
    uint32_t bridge_length; /* the most cells in a bridge, up to the limit above; 1 by default */
    uint32_t max_bridges;   /* how many of the best to keep; 100 by default */
} pb_blockers_options;

PB_API void pb_blockers_options_default(pb_blockers_options *options, size_t size);

/* Blocked cells to open together. Its cost is what the place would then have, within 1e-6. */
typedef struct pb_bridge {
    double cost;
    double saving; /* infinite if there was no path before */
    uint32_t cell_count;
    pb_site cells[PB_MAX_BRIDGE_CELLS]; /* rising */
} pb_bridge;

/* Looks at the way between `place` and the seeds of a flood on a grid. It uses the flood's map,
 * seeds and direction, but neither its costs nor its cap. The place may be blocked. NULL options
 * are the defaults. The result keeps no pointer to its arguments, and is NULL on failure.
 *
 * No single cell that is left out would save more than a bridge that is kept. Longer bridges are
 * those that a search through the walls finds, and may cross several.
 *
 * Returns PB_ERR_ARGUMENT for a graph, a place out of bounds or a bad option; PB_ERR_LIMIT for a
 * bridge cost that the map could not hold; or as pb_flood_run.
 */
PB_API pb_status pb_blockers_find(pb_engine *engine, const pb_flood *flood, pb_site place,
                                  const pb_blockers_options *options, pb_blockers **blockers,
                                  pb_error *error);

PB_API void pb_blockers_destroy(pb_blockers *blockers); /* takes NULL too */

/* The place's cost as the map is; infinite without a path. */
PB_API double pb_blockers_cost(const pb_blockers *blockers);

/* The blocked cells that the flood ran into before it reached the place, or before it ended; by
 * rising site. Both arrays live as long as `blockers`. */
PB_API const pb_site *pb_blockers_cells(const pb_blockers *blockers, size_t *count);

/* The bridges that save anything, the greatest saving first, and then the fewest cells. */
PB_API const pb_bridge *pb_blockers_bridges(const pb_blockers *blockers, size_t *count);

#ifdef __cplusplus
}
#endif
#endif
