/* The hybrid navigator: any-angle paths in a world, with no analysis beforehand.
 *
 * Indoors it searches from exit to exit. Outdoors, and in very large areas, it searches the corners
 * of grid squares, which it makes as it reaches them. It finds a path whenever there is one. Paths
 * are near the shortest, but not always the shortest. */
#ifndef PATHBAKE_HYBRID_H
#define PATHBAKE_HYBRID_H

#include <pathbake/route.h>
#include <pathbake/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Takes the same short time for any world. The engine and the world must outlive the router. Takes
 * NULL for the default options, ignores their `snap`, and sets *router to NULL on failure. Returns
 * PB_ERR_ARGUMENT for a bad option, or PB_ERR_MEMORY.
 *
 * The agent is a disc, and just fits an exit as wide as itself. One of no radius still keeps 0.0001
 * from walls (or 1e-11 of the largest coordinate, if that is more), so that it is always on one
 * side of them. It may stand on the bounds. A place too near a wall is blocked. */
PB_API pb_status pb_router_from_world(pb_engine *engine, const pb_world *world,
                                      const pb_router_options *options, pb_router **router,
                                      pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
