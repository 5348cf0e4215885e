/* What a point-to-point search is asked, and what it answers. */
#ifndef PB_SEARCH_REQUEST_H
#define PB_SEARCH_REQUEST_H

#include "base/headings.h"
#include "map/map.h"

typedef struct pb_search_request {
    pb_site from;         /* open; like the goals, it may have any heading */
    const pb_site *goals; /* open, and at least one; the search ends at the cheapest to reach */
    uint32_t goal_count;
    bool wants_path;
    double heuristic_weight; /* 1 unless the method takes weights */
    uint64_t max_expansions; /* UINT64_MAX for no limit */
    uint8_t *visited;        /* by site, or NULL: set to 1 where a node is expanded */
} pb_search_request;

typedef struct pb_search_result {
    pb_outcome outcome; /* PB_FOUND, PB_NO_PATH or PB_OVER_BUDGET */
    uint64_t expansions;
    uint64_t held; /* these two are for a guided method: see pb_trek_result */
    double trail_seconds;
    /* The rest is for PB_FOUND. */
    pb_site goal;
    pb_weight weight;
    /* If wanted: every site, both ends included. It lasts until the state's next search. */
    const pb_site *path;
    uint32_t length;
} pb_search_result;

/* The outcome that a query has without any search; PB_FOUND if it takes one. */
static inline pb_outcome pb_plain_outcome(const pb_map *map, pb_query query) {
    query.from = pb_first_state(&map->layout, query.from);
    query.to = pb_first_state(&map->layout, query.to);
    if (query.from >= map->layout.sites || query.to >= map->layout.sites)
        return PB_OUT_OF_BOUNDS;
    if (!pb_site_is_open(map, query.from))
        return PB_START_BLOCKED;
    return pb_site_is_open(map, query.to) ? PB_FOUND : PB_GOAL_BLOCKED;
}

#endif
