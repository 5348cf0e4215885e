/* The state of a crowd, and the calls between its files. */
#ifndef PB_AGENTS_CROWD_CROWD_H
#define PB_AGENTS_CROWD_CROWD_H

#include <pathbake/crowd.h>
#include <pathbake/path_repair.h>

#include "base/list.h"
#include "map/step.h"

#define PB_NOBODY UINT32_MAX

typedef struct pb_walker {
    pb_site site, goal;
    pb_site to;     /* in this tick: its own site to wait, or PB_NO_SITE until that is decided */
    uint32_t rank;  /* the lower has the right of way */
    uint32_t held;  /* ticks that it has waited since it last moved freely */
    pb_list ahead;  /* the sites still to visit, the next one last; empty if it must plan */
    bool in_line;   /* it is in `line`, so `to` is not final */
    bool pressing;  /* it is pushing others out of its way */
    bool gives_way; /* it loses its rank after this tick */
    bool paused, shielded, repaired, waited;
} pb_walker;

/* What is known of a site. */
typedef struct pb_stand {
    uint32_t occupant;
    pb_site pushed_from; /* in the search for room, if `seen` is that search's number */
    uint64_t seen;
    uint64_t wanted;  /* the last such search in which it lay on the pusher's path */
    uint64_t claimed; /* the last tick for whose end an agent has reserved it */
} pb_stand;

typedef struct pb_planner {
    pb_trekker *trekker;
    pb_repairer *repairer;
} pb_planner;

struct pb_crowd {
    const pb_map *map;
    pb_trek *trek;
    pb_planner planners[PB_MAX_THREADS]; /* by worker, made when first needed */
    unsigned most_planners;              /* that fit in the memory limit; 0 without one */
    uint32_t patience;
    pb_crowd_info info;

    pb_walker *walkers;
    uint32_t *order; /* those on the map, by rank */
    uint32_t present;
    pb_stand *stands;
    double *repulsion; /* by site: 1 under a shield or a paused agent, and else 0 */
    uint64_t searches;

    /* Each has room for every agent. */
    uint32_t *line;  /* agents, each of which wants the next one's site */
    uint32_t *queue; /* agents: to push in the search for room, or to plan for */
};

static inline bool pb_walker_has_arrived(const pb_walker *walker) {
    return walker->site == walker->goal;
}

static inline uint32_t pb_walker_flags(const pb_walker *walker) {
    return (pb_walker_has_arrived(walker) ? PB_POSE_ARRIVED : 0u) |
           (walker->shielded ? PB_POSE_SHIELDED : 0u);
}

/* The site that it means to be on after so many moves, from 1 to `ahead.count`. */
static inline pb_site pb_walker_ahead(const pb_walker *walker, size_t moves) {
    return ((const pb_site *)walker->ahead.items)[walker->ahead.count - moves];
}

/* Whoever stands on its next site, or NULL. */
static inline pb_walker *pb_walker_blocker(const pb_crowd *crowd, const pb_walker *walker) {
    uint32_t agent = crowd->stands[pb_walker_ahead(walker, 1)].occupant;
    return agent == PB_NOBODY ? NULL : &crowd->walkers[agent];
}

/* traffic.c: sets `to` for everyone on the map, all of whom have a path. */
void pb_crowd_decide(pb_crowd *crowd);

/* paths.c */

/* Plans for those without a path, and repairs those that shields hold up. Fails as
 * pb_engine_run does. */
pb_status pb_crowd_plan(pb_engine *engine, pb_crowd *crowd, pb_error *error);

/* Moves it to `to`, and keeps its path in step, or else empties that. */
void pb_walker_move(const pb_map *map, pb_walker *walker);

#endif
