/* Cuts a map into regions, and finds the doors between them. */
#ifndef PB_INFLUENCE_TREK_REGIONS_H
#define PB_INFLUENCE_TREK_REGIONS_H

#include <pathbake/trek.h>

#include "base/list.h"
#include "influence/trek/edges.h"

#define PB_NO_REGION UINT32_MAX /* of a blocked cell */

/* An unbroken border between two regions. It belongs to the trek. */
typedef struct pb_doorway {
    uint32_t regions[2]; /* the lower first; the sites lie in the second */
    uint32_t site_count;
    const pb_site *sites;
} pb_doorway;

#define PB_NO_DOOR UINT32_MAX

/* Starts as all zero. */
typedef struct pb_floor_plan {
    uint32_t *region_of, *door_of; /* by site */
    uint32_t region_count;
    pb_list doors;      /* of pb_doorway */
    pb_list door_sites; /* the doors' sites, which each pb_doorway points into */
} pb_floor_plan;

/* regions.c: sets `region_of` and the count of regions. Free the plan also on failure. */
pb_status pb_regions_find(pb_worker *worker, const pb_edges *edges, pb_floor_plan *plan);

/* doors.c: call it next, to find the doors. */
pb_status pb_doors_find(pb_worker *worker, const pb_edges *edges, pb_floor_plan *plan);

void pb_floor_plan_free(pb_floor_plan *plan);

#endif
