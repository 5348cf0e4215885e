/* What one thread needs to search a live map, and the searches that it chooses from. */
#ifndef PB_LIVE_SEARCHER_H
#define PB_LIVE_SEARCHER_H

#include "base/radix_queue.h"
#include "live/region.h"
#include "search/jps/search.h"

/* A site that A* has reached, or whose bound it knows. */
typedef struct pb_live_node {
    pb_weight weight, bound; /* from the start, and to the goal; either may be PB_WEIGHT_FAR */
    pb_site site;
    uint32_t parent; /* a node; the start's is itself */
    uint8_t arrival; /* a direction, or PB_DIRECTIONS */
    bool is_closed;
} pb_live_node;

typedef enum pb_live_guide {
    PB_GUIDE_DISTANCE, /* as the crow flies */
    PB_GUIDE_COSTS,    /* the table's costs */
    PB_GUIDE_MOVES,    /* the same, summed along its first moves */
} pb_live_guide;

typedef struct pb_live_astar {
    /* By site. A number counts only if its node names the site back, so nothing is cleared. */
    uint32_t *numbers;
    pb_live_node *nodes;
    size_t count, capacity;
    pb_radix_queue queue;
    uint64_t key;  /* that last came out of the queue */
    uint32_t held; /* a node with that key, which is next; or UINT32_MAX */
    pb_live_guide guide;
    bool is_plain; /* bounds are octile distances, and a step's weight is its two cells' */
    pb_site goal;
    pb_aim aim;
    pb_weight limit;      /* it looks for no way that weighs more */
    uint32_t first, last; /* its way takes the place of the path's sites from one up to the other */
    pb_weight retry_below; /* the bound under which a site's baked path is worth a look */
} pb_live_astar;

typedef struct pb_live_mending {
    uint32_t intact;    /* sites of the path before the break that is being mended */
    unsigned tries;     /* at that break */
    uint32_t allowance; /* the expansions left to this try */
} pb_live_mending;

typedef enum pb_live_phase {
    PB_PHASE_IDLE,
    PB_PHASE_JUMPING,
    PB_PHASE_MENDING,
    PB_PHASE_ASTAR,
    PB_PHASE_FLOODING, /* for the nearest site */
} pb_live_phase;

typedef struct pb_near_site {
    pb_site site;
    double gap; /* rises with its distance from the goal */
} pb_near_site;

struct pb_live_searcher {
    const pb_live *live;
    uint64_t expansions;
    bool out_of_memory;
    bool jumps_first; /* the table takes longer over any path than a few jumps do */

    /* The query under way, and the site that it makes for, which may be one near its goal. */
    pb_live_phase phase;
    pb_query query;
    unsigned flags;
    uint64_t revision, disturbances; /* the map's, at the last call */
    pb_site goal;
    uint32_t intact; /* sites of the table's path to it, if that is the searcher's; else 0 */
    uint64_t spent;  /* expansions on the way to that site */

    /* If the goal can't be reached: the near site last tried, and the cheapest so far. */
    pb_near_site near;
    pb_site nearest;
    double nearest_cost;
    bool has_flooded; /* the region ahead is the start's own, and whole */

    /* The path that was found. */
    pb_site *path;
    size_t path_capacity;
    uint32_t length;
    double cost;

    pb_live_astar astar;
    pb_live_mending mending;
    pb_jps_state *jump_state; /* NULL if the map has no jump points */
    pb_jps_search jump_search;
    pb_search_request jump_request;
    pb_live_region ahead, behind; /* what a start reaches, and what reaches a goal */
};

/* The calls below set `out_of_memory` rather than fail. Those that give an outcome give
 * PB_OVER_BUDGET while there is more to do. */

static inline bool pb_live_reserve_path(pb_live_searcher *searcher, size_t length) {
    bool done =
        PB_RESERVE_IN(&searcher->live->allocator, searcher->path, searcher->path_capacity, length);
    searcher->out_of_memory |= !done;
    return done;
}

/* Ends the query under way, if any. */
void pb_live_abandon(pb_live_searcher *searcher);

/* The same, and drops the regions too. */
static inline void pb_live_forget(pb_live_searcher *searcher) {
    pb_live_abandon(searcher);
    searcher->ahead.revision = searcher->behind.revision = 0;
}

/* Returns PB_ERR_ARGUMENT for a flag that the map can't honour. */
pb_status pb_live_check_flags(const pb_live *live, unsigned flags, pb_error *error);

size_t pb_live_searcher_bytes(const pb_live_searcher *searcher);

/* ---- baked.c ---- */

/* Makes the table's path from a site to the goal the searcher's own. Returns the table's outcome,
 * and if there is a path sets *intact to how many of its sites come before a move that an edit has
 * changed: all, if none has. */
pb_outcome pb_live_baked_path(pb_live_searcher *searcher, pb_site from, uint32_t *intact);

/* The same count for the searcher's path, which is the table's from this index on. */
uint32_t pb_live_intact_sites(const pb_live_searcher *searcher, uint32_t first);

/* The table's weight between two sites, in the live map's units, or PB_WEIGHT_FAR; and the same,
 * sooner, for a move of one of its paths. */
pb_weight pb_live_baked_weight(const pb_live *live, pb_site from, pb_site to);
pb_weight pb_live_baked_move_weight(const pb_live *live, pb_site from, pb_site to);

/* ---- jumps.c ----
 *
 * Jumps that end and settle nothing give PB_OVER_BUDGET too, and leave the searcher idle. */

void pb_live_jumps_start(pb_live_searcher *searcher);
pb_outcome pb_live_jumps_run(pb_live_searcher *searcher, uint64_t most);

/* A short search that counts no expansions, in place of a look in a slow table. */
pb_outcome pb_live_try_a_few_jumps(pb_live_searcher *searcher);

/* Whether all open cells of a path have the cheapest terrain. */
bool pb_live_keeps_to_cheapest(const pb_live *live, const pb_site *path, uint32_t length);

/* ---- astar.c ---- */

/* The table can guide it only if no cost has fallen, and its path from the start, of which so many
 * sites are `intact`, is the searcher's. With 0, it doesn't. */
void pb_live_astar_start(pb_live_searcher *searcher, uint32_t intact);

/* Looks for another way between two sites of the searcher's path, given by their indices. */
void pb_live_astar_start_within(pb_live_searcher *searcher, uint32_t first, uint32_t last,
                                pb_weight limit);

pb_outcome pb_live_astar_run(pb_live_searcher *searcher, uint64_t most);

/* Whether the edits since the searcher's last call have left its bounds, and all that it has
 * reached, as they were. */
bool pb_live_astar_is_undisturbed(const pb_live_searcher *searcher);

/* ---- mend.c ---- */

/* For a baked path on a grid whose costs have only risen. If it fails, it starts A* instead. */
void pb_live_mend_start(pb_live_searcher *searcher, uint32_t intact);
pb_outcome pb_live_mend_run(pb_live_searcher *searcher, uint64_t most);

/* ---- nearest.c ---- */

/* Of the open sites that are not known to be out of the start's reach, those nearest to the query's
 * goal, in rising order: the one after `last`, or PB_NO_SITE. Start with PB_NO_SITE. */
pb_near_site pb_live_next_near_site(const pb_live_searcher *searcher, pb_near_site last);

/* ---- sight.c ---- */

/* As pb_smooth. */
double pb_live_smooth(const pb_live *live, pb_site *path, uint32_t *length);

#endif
