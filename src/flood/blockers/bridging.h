/* What the parts of the search for blockers share. Costs here are doubles in map units, because
 * opening a cell could change the map's scale. */
#ifndef PB_FLOOD_BLOCKERS_BRIDGING_H
#define PB_FLOOD_BLOCKERS_BRIDGING_H

#include <pathbake/blockers.h>

#include "base/heap.h"
#include "base/list.h"
#include "map/origin.h"

#define PB_BRIDGE_NOISE 1e-6 /* relative; the rounding of a map's weights stays below it */

struct pb_blockers {
    pb_layout layout;
    double cost;
    pb_list cells;   /* pb_site */
    pb_list bridges; /* pb_bridge */
};

/* A journey runs from the place to goals, or from sources to the place. */
typedef struct pb_journey_end {
    pb_seed *seeds; /* with start values of 0 or more; some may be blocked */
    size_t seed_count;
    double *costs; /* by site: from this end, or to it; a blocked seed has its start value */
} pb_journey_end;

typedef struct pb_bridging {
    const pb_map *map;
    const pb_map_origin *origin;
    pb_blockers_options options;
    pb_journey_end start, finish;
    pb_list links;        /* pb_arc: the moves that links give or would give, by tail */
    pb_list closed_links; /* pb_arc: those with an end that is blocked */
    double cost;          /* of the journey as the map is */
    double wanted;        /* a bridge must cost less than this to save more than rounding does */

    /* Scratch for pricing. `labels` is infinite between calls. */
    double *labels;
    pb_list labelled, opened, nearby; /* pb_site */
    pb_heap heap;
} pb_bridging;

static inline bool pb_list_add_site(pb_list *list, pb_site site) {
    pb_site *item = pb_list_extend(list, 1, sizeof site);
    if (item)
        *item = site;
    return item != NULL;
}

static inline bool pb_list_add_bridge(pb_list *list, const pb_bridge *bridge) {
    pb_bridge *item = pb_list_extend(list, 1, sizeof *item);
    if (item)
        *item = *bridge;
    return item != NULL;
}

/* `sites` must rise. */
static inline bool pb_has_site(const pb_site *sites, size_t count, pb_site site) {
    return count && bsearch(&site, sites, count, sizeof site, pb_compare_sites);
}

/* Sorts a list of sites, and drops repeats. */
void pb_list_sort_sites(pb_list *list);

/* The first link that starts at `site` or after it. */
size_t pb_first_link(const pb_bridging *b, pb_site site);

/* Adds the walls under the agent at `position` to a bridge. False if the agent hangs over the edge
 * there, or the bridge would have more than `most` cells. */
bool pb_bridge_cover(const pb_bridging *b, pb_site position, uint32_t most, pb_bridge *bridge);

/* A cell's cost once it is open. */
double pb_bridged_cost(const pb_bridging *b, pb_site site);

/* A step's cost, from those of its cells. A side's is 0 if it is blocked. */
double pb_step_cost_of(const pb_rules *rules, unsigned direction, double from, double to,
                       double side, double other_side);

/* Makes and starts a flood without a cap. Destroy it also after a failure. */
pb_status pb_flood_begin(const pb_map *map, pb_flood_direction direction, const pb_seed *seeds,
                         size_t seed_count, pb_flood **flood, pb_error *error);

/* Sets a bridge's cost exactly, if that is below `wanted`, and otherwise to `wanted`. Returns as a
 * task does. */
pb_status pb_bridge_price(pb_worker *worker, pb_bridging *b, pb_bridge *bridge);

/* Sets a bridge's cost to a lower bound on it, in time that does not depend on the map's size.
 * False when out of memory. */
bool pb_bridge_bound(pb_bridging *b, pb_bridge *bridge);

/* Adds promising bridges of two cells or more to a list, each with an estimate of its cost. Returns
 * as a task does. */
pb_status pb_bridges_explore(pb_worker *worker, const pb_bridging *b, pb_list *bridges);

#endif
