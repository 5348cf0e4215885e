/* Queries with a common goal, which `auto` answers from one flood where that beats searching. */
#ifndef PB_SOLVE_SHARING_H
#define PB_SOLVE_SHARING_H

#include <pathbake/flood.h>

#include "base/hash_table.h"
#include "solve/algorithms.h"

#define PB_NOT_FLOODED UINT32_MAX

/* The room for one flood at a time. */
typedef struct pb_shared_flood {
    pb_flood *flood;
    pb_site *next;   /* the steps that walks have taken; NULL without paths */
    pb_query *queue; /* for crossing free arcs; NULL without them, or without paths */
} pb_shared_flood;

/* A goal's part of the present batch. */
typedef struct pb_goal_run {
    bool is_flooded;
    uint32_t first, count; /* in `order` */
} pb_goal_run;

/* Starts as all zero. */
typedef struct pb_sharing {
    pb_rates rates;

    /* The plan, which may span several batches. Each array has `capacity` items. */
    size_t capacity;
    pb_common_goal *goals;
    pb_goal_run *runs; /* by goal */
    uint32_t goal_count, flooded_goals;
    pb_hash_table by_site; /* finds a goal; it has room for twice `capacity` slots */

    /* The present batch. */
    uint32_t *goal_of; /* by query: an index into `goals`, or PB_NOT_FLOODED */
    uint32_t *order;   /* the flooded queries, goal by goal */
    uint32_t floods, flooded_queries;

    pb_shared_flood *pool;
    unsigned flood_count;
    size_t free_arcs, flood_bytes;
} pb_sharing;

/* Frees the floods, which belong to one map. */
void pb_sharing_drain(pb_sharing *sharing);

void pb_sharing_free(pb_sharing *sharing);
size_t pb_sharing_bytes(const pb_sharing *sharing);

#endif
