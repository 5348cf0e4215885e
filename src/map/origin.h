/* What a map keeps of its input beyond what its agent sees, so that it can be edited. */
#ifndef PB_MAP_ORIGIN_H
#define PB_MAP_ORIGIN_H

#include <pathbake/map_edit.h>

#include "map/doors.h"
#include "map/map.h"

typedef struct pb_site_cost {
    pb_site site;
    double cost;
} pb_site_cost;

struct pb_map_origin {
    uint32_t agent_size;
    bool inferred;         /* from a table's moves, which say nothing of what lies behind a wall */
    pb_site_cost *cramped; /* open cells where the agent does not fit, by rising site */
    size_t cramped_count;
    pb_arc *links; /* between cells, used or not, by tail and then head; see stances.h */
    size_t link_count;
    pb_query *forbidden; /* by tail and then head */
    size_t forbidden_count;
    double *arc_costs; /* of the map's arcs, in map units; NULL where `first_arc` is */
    pb_door_list doors;
};

void pb_origin_destroy(pb_map_origin *origin); /* takes NULL too */

/* These two return NULL when out of memory. */

/* A sorted copy of the links, forbidden moves and doors, and nothing else. */
pb_map_origin *pb_origin_create(const pb_map_options *options, uint32_t agent_size);
/* The origin of a map from a table that keeps none, worked out from its moves. */
pb_map_origin *pb_origin_infer(const pb_map *map);

/* Gives the map the origin that its table keeps, if any. Returns PB_ERR_DAMAGED or PB_ERR_MEMORY.
 */
pb_status pb_origin_from_table(const pb_table *table, pb_map *map);

/* The size of the agent whose stances a link joins. An inferred origin's links are plain moves. */
static inline uint32_t pb_link_reach(const pb_map *map) {
    return map->origin ? map->origin->agent_size : 1;
}

/* The places where the agent fits and covers a link's end. */
uint32_t pb_count_open_stances(const pb_map *map, pb_site cell);

bool pb_origin_forbids(const pb_map_origin *origin, pb_site from, pb_site to);

/* Of a cell's steps, those that are not forbidden. */
uint8_t pb_origin_allowed_steps(const pb_map_origin *origin, const pb_layout *layout, pb_site site,
                                uint8_t steps);

/* The cost of the cheapest link between two sites, or infinity. */
double pb_origin_link_cost(const pb_map_origin *origin, pb_site from, pb_site to);

/* A cell's cost in the input, whether or not the agent fits there; 0 if it is blocked. */
double pb_origin_cell_cost(const pb_map_origin *origin, const pb_map *map, pb_site site);

/* For qsort and bsearch, on any structs that start with one site, or with two. */
int pb_compare_sites(const void *a, const void *b);
int pb_compare_site_pairs(const void *a, const void *b);

/* A copy, which is NULL only when out of memory. */
void *pb_map_copy_array(const void *items, size_t count, size_t item_size);

#endif
