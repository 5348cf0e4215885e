/* The step downhill from a site, by the rule in pathbake/flow.h. */
#ifndef PB_FLOOD_FLOW_FLOW_H
#define PB_FLOOD_FLOW_FLOW_H

#include <pathbake/flow.h>

#include "flood/flood.h"

/* A site that may have to take a free arc, which can't be chosen from its neighbours alone. */
#define PB_FLOW_LEVEL 254
#define PB_LEVEL_SITE (PB_NO_SITE - 1)

typedef struct pb_flow_step {
    pb_site to;    /* or PB_NO_SITE, or PB_LEVEL_SITE */
    unsigned flow; /* a pb_flow, or PB_FLOW_LEVEL */
} pb_flow_step;

/* A flow field in the making. One of the two arrays is NULL. */
typedef struct pb_flow_field {
    const pb_flood *flood;
    uint8_t *directions;
    pb_site *next;
} pb_flow_field;

static inline void pb_flow_put(const pb_flow_field *field, pb_site site, pb_flow_step step) {
    if (field->next)
        field->next[site] = step.to;
    else
        field->directions[site] = (uint8_t)step.flow;
}

/* `site` must be in bounds. */
pb_flow_step pb_flow_step_from(const pb_flood *flood, pb_site site);

/* Whether one of the seed's states has that start value as its cost. */
bool pb_flow_seed_holds(const pb_flood *flood, const pb_seed *seed, pb_site state);

/* Gives every level site its step. `queue` has room for them all. */
void pb_flow_cross_levels(const pb_flow_field *field, pb_query *queue);

/* Fills the field, forking. Returns PB_ERR_MEMORY, or as pb_advance. */
pb_status pb_flow_fill(pb_worker *worker, const pb_flow_field *field);

/* The map's free arcs. No more sites than that can be level. */
size_t pb_flow_free_arcs(const pb_map *map);

/* As pb_flow_next, on this thread and in the caller's memory. */
void pb_flow_fill_alone(const pb_flood *flood, pb_site *next, pb_query *queue);

/* As pb_flow_path from a site in bounds, and returns the length, or SIZE_MAX if it meets a level
 * site. Unless `next` is NULL it follows that, working out and filling in each step that is still
 * PB_NO_SITE there, so walks that merge share the work. Threads may share `next`. */
size_t pb_flow_walk(const pb_flood *flood, pb_site *next, pb_site site, pb_site *sites,
                    size_t capacity);

#endif
