/* What a search knows of each site: its weight from the start, and how it was reached.
 *
 * A mark is a weight plus the generation's base, and each base lies above all earlier marks. So a
 * stale mark reads as a weight beyond PB_WEIGHT_FAR, one comparison tests both stamp and weight,
 * and nothing is cleared between searches. Memory is committed only where a search goes. */
#ifndef PB_SEARCH_NODES_H
#define PB_SEARCH_NODES_H

#include "search/method.h"

/* An arrival is the direction of the step that reached a site, or one of these. */
enum {
    PB_BY_ARC = PB_DIRECTIONS, /* from parents[site] */
    PB_AT_START,
    PB_CLOSED = 0x80, /* a flag that a search may add */
};

/* Marks are cleared once a base would pass this. */
#define PB_MAX_BASE (UINT64_C(1) << 63)

typedef struct pb_nodes {
    uint64_t base;
    pb_weight heaviest; /* no weight of this generation is above it */
    uint64_t *marks;    /* by site, like the next two */
    uint8_t *arrivals;
    pb_site *parents;    /* NULL on a map without arcs or leaps */
    uint64_t *goal_bits; /* all zero between searches */
    pb_site *path;
    const pb_map *map;
    size_t bytes; /* the most that they can come to occupy */
} pb_nodes;

/* Returns PB_ERR_MEMORY, and then leaves nothing to free. */
pb_status pb_nodes_init(pb_nodes *nodes, const pb_map *map);
void pb_nodes_free(pb_nodes *nodes);

/* Forgets every site, reaches the start and flags the goals. Returns PB_ERR_MEMORY. */
pb_status pb_nodes_begin(pb_nodes *nodes, const pb_search_request *request);

/* Ends what pb_nodes_begin began. If the result is PB_FOUND at its goal, adds weight and path. */
void pb_nodes_end(pb_nodes *nodes, const pb_search_request *request, pb_search_result *result);

/* Above PB_WEIGHT_FAR if this search has not reached the site. */
static inline pb_weight pb_nodes_weight(const pb_nodes *nodes, pb_site site) {
    return nodes->marks[site] - nodes->base;
}

/* `weight` is at most PB_WEIGHT_FAR. `parent` matters only to PB_BY_ARC. */
static inline void pb_nodes_reach(pb_nodes *nodes, pb_site site, pb_weight weight, unsigned arrival,
                                  pb_site parent) {
    nodes->marks[site] = nodes->base + weight;
    nodes->heaviest = weight > nodes->heaviest ? weight : nodes->heaviest;
    nodes->arrivals[site] = (uint8_t)arrival;
    if (arrival == PB_BY_ARC)
        nodes->parents[site] = parent;
}

/* For a site that the search is heading for. It may be out of bounds. */
static inline void pb_nodes_prefetch(const pb_nodes *nodes, pb_site site) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be moved out of bounds */
    __builtin_prefetch((const void *)((uintptr_t)nodes->marks + site * sizeof *nodes->marks));
}

static inline bool pb_nodes_is_goal(const pb_nodes *nodes, pb_site site) {
    return nodes->goal_bits[site / 64] >> site % 64 & 1;
}

#endif
