/* What can be read from a flood: flow fields, labels, paths and flee maps.
 *
 * Every reached site has one step downhill, by this rule. Of the moves that cost something and lie
 * on a cheapest way to a seed, it takes the first in the order of pb_flow, and among arcs the one
 * to the lowest site. Without such a move, a seed that has its start value is an end, and any other
 * site takes the fewest free arcs to a site that has a step or is an end. So no walk loops, and the
 * field, the labels and the paths all agree, on every engine.
 *
 * In a flood from sources, a step leads back to where the cheapest way from a source came from.
 * While a flood is unfinished, a walk costs at most what the flood says so far. While it follows a
 * moving goal, a walk may end early, at a site whose cost has yet to rise. */
#ifndef PATHBAKE_FLOW_H
#define PATHBAKE_FLOW_H

#include <pathbake/flood.h>

#ifdef __cplusplus
extern "C" {
#endif

/* East is the next column and south the next row, on hexes too. */
typedef enum pb_flow {
    PB_FLOW_EAST = 0,
    PB_FLOW_SOUTH = 1,
    PB_FLOW_WEST = 2,
    PB_FLOW_NORTH = 3,
    PB_FLOW_SOUTH_EAST = 4,
    PB_FLOW_SOUTH_WEST = 5,
    PB_FLOW_NORTH_WEST = 6,
    PB_FLOW_NORTH_EAST = 7,
    PB_FLOW_ARC = 8, /* a link, or a graph's arc: pb_flow_next tells where it leads */
    PB_FLOW_END = 9, /* the walk ends here */
    /* With 16 moves, the first of the knight's eight, by x and y: 2,1  -1,2  -2,-1  1,-2  1,2  -2,1
     * -1,-2  2,-1. They are tried before the links. */
    PB_FLOW_KNIGHT = 10,
    PB_FLOW_NONE = 255, /* the site is unreached */
} pb_flow;

#define PB_NO_LABEL UINT32_MAX

/* These three write a value for each of the map's sites, on all the engine's threads. They return
 * PB_ERR_MEMORY, or as pb_engine_run. */

/* Each site's step, as a pb_flow. */
PB_API pb_status pb_flow_directions(pb_engine *engine, const pb_flood *flood, uint8_t *directions,
                                    pb_error *error);

/* The site that each one steps to: itself at an end, and PB_NO_SITE if it is unreached. */
PB_API pb_status pb_flow_next(pb_engine *engine, const pb_flood *flood, pb_site *next,
                              pb_error *error);

/* The index of the seed where each site's walk ends, which is a nearest one, start values counted;
 * of equal seeds on one site, the first. PB_NO_LABEL if the walk ends at none. Also returns
 * PB_ERR_LIMIT for 2^31 - 1 seeds or more. */
PB_API pb_status pb_flow_labels(pb_engine *engine, const pb_flood *flood, uint32_t *labels,
                                pb_error *error);

/* Walks downhill from `site`, and writes up to `capacity` sites, starting with that one. *length is
 * that of the whole walk, or 0 if the site is unreached or out of bounds. In a flood from sources,
 * reverse it to travel it. Any number of threads may walk at once.
 *
 * It allocates nothing, and takes time in proportion to the walk, unless that needs a free arc: it
 * then works out the whole field, and may return PB_ERR_MEMORY. */
PB_API pb_status pb_flow_path(const pb_flood *flood, pb_site site, pb_site *sites, size_t capacity,
                              size_t *length, pb_error *error);

#define PB_FLEE_FACTOR (-1.2)

/* Starts `flee` with every site as a goal, at `factor` times its cost in `threat`; run or advance
 * it next. Downhill then leads away from the threat, and with a factor below -1, past it where that
 * leads out of a dead end to somewhere far enough. If `threat` has a cap, every open site that it
 * did not reach counts as costing the cap. Otherwise such sites are no goals.
 *
 * Goals that a neighbour beats are left out, so the labels of `flee` only tell refuges apart.
 * Beyond pb_flood_memory, the call takes up to 25 bytes a site, and `flee` may keep 16 more.
 *
 * Returns PB_ERR_ARGUMENT unless the factor is negative and finite, `threat` is done, and `flee` is
 * another flood, to goals, of the same layout; or fails as pb_flood_start and pb_engine_run do. */
PB_API pb_status pb_flood_start_fleeing(pb_engine *engine, pb_flood *flee, const pb_flood *threat,
                                        double factor, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
