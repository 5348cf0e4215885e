/* A map's components, and which of them reach which. */
#ifndef PB_MAP_COMPONENTS_H
#define PB_MAP_COMPONENTS_H

#include <pathbake/engine.h>

#include "map/map.h"

#define PB_NO_COMPONENT UINT32_MAX /* of a blocked site */

typedef struct pb_components {
    uint32_t weak_count, strong_count;
    /* By site. Numbered so that a move never leads to a higher number than it leaves. */
    uint32_t *strong;
    uint32_t *weak_of_strong; /* by strong component */
} pb_components;

/* Returns PB_ERR_MEMORY, leaving nothing to free. */
pb_status pb_components_find(const pb_map *map, pb_components *components, pb_error *error);

/* The same in a task, which forks on a large map. It may also return the run's failure. */
pb_status pb_components_find_on(pb_worker *worker, const pb_map *map, pb_components *components);

void pb_components_free(pb_components *components);

typedef struct pb_component_range {
    uint32_t first, last;
} pb_component_range;

/* The strong components that each one reaches, itself included, as rising intervals that do not
 * touch. Both pointers are NULL if none reaches another. */
typedef struct pb_reach {
    uint64_t *first_interval; /* by strong component, and one more */
    pb_component_range *intervals;
    uint64_t interval_count;
} pb_reach;

/* Returns PB_ERR_MEMORY, leaving nothing to free. */
pb_status pb_reach_find(const pb_map *map, const pb_components *components, pb_reach *reach,
                        pb_error *error);
/* As pb_reach_find, but gives up with PB_ERR_LIMIT past `max_intervals`: some one-way maps need
 * far more intervals than they have sites. */
pb_status pb_reach_find_within(const pb_map *map, const pb_components *components,
                               uint64_t max_intervals, pb_reach *reach, pb_error *error);
void pb_reach_free(pb_reach *reach);

/* Whether strong component `from` reaches any of `targets`. */
bool pb_reach_meets(const pb_reach *reach, uint32_t from, pb_component_range targets);

#endif
