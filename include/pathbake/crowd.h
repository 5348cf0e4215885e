/* Crowds: agents that each plan alone with xTrek, take a move a tick, and keep out of each other's
 * way. No two are ever on one site, swap sites, or cross on diagonals.
 *
 * When two would reach a site together, one waits. An agent that stands on another's next site
 * raises its shield, a repulsor round which the other repairs its path, until it blocks nobody.
 * Where agents face each other and there is no way round, the one with the right of way pushes the
 * other back. An agent leaves the map in the tick after it arrives.
 *
 * With one goal for all, and nobody paused, every agent arrives. With goals of their own there may
 * be no solution, as for two that must pass in a corridor without a bay, and a very tight one may
 * be missed. A crowd belongs to one thread at a time, and moves the same on every engine. */
#ifndef PATHBAKE_CROWD_H
#define PATHBAKE_CROWD_H

#include <pathbake/simulate.h>
#include <pathbake/trek.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_MAX_PATIENCE 1000

typedef struct pb_crowd pb_crowd;

typedef struct pb_crowd_options {
    size_t size;
    const pb_trek_options *trek; /* how each agent plans, or NULL for the defaults */
    uint32_t patience;           /* ticks before it pushes, up to PB_MAX_PATIENCE; 2 by default */
} pb_crowd_options;

PB_API void pb_crowd_options_default(pb_crowd_options *options, size_t size);

/* Plans each agent's trip, in parallel. The map must outlive the crowd. Takes NULL for the default
 * options; *crowd is NULL on failure. Returns PB_ERR_ARGUMENT naming a bad option, or an agent that
 * shares its start or has no path; or fails as pb_trek_create does. */
PB_API pb_status pb_crowd_create(pb_engine *engine, const pb_map *map, const pb_query *trips,
                                 uint32_t count, const pb_crowd_options *options, pb_crowd **crowd,
                                 pb_error *error);

PB_API void pb_crowd_destroy(pb_crowd *crowd); /* takes NULL too */

/* Fails as pb_engine_run does. Nobody has then moved, and the tick may be tried again. */
PB_API pb_status pb_crowd_tick(pb_engine *engine, pb_crowd *crowd, pb_error *error);

/* A paused agent stands still and can't be pushed, so others go round it however far that is.
 * Returns PB_ERR_ARGUMENT if there is no such agent. */
PB_API pb_status pb_crowd_pause(pb_crowd *crowd, uint32_t agent, bool paused, pb_error *error);

/* Writes a value for each agent: its site, and its PB_POSE_ flags. Either array may be NULL. One
 * that has left keeps its goal as its site. */
PB_API void pb_crowd_read(const pb_crowd *crowd, pb_site *sites, uint32_t *flags);

/* Totals so far. Set `size`. */
typedef struct pb_crowd_info {
    size_t size;
    uint32_t agents, arrived;
    uint64_t ticks;
    uint64_t moves, waits; /* one or the other for each agent on its way, in each tick */
    uint64_t shields;      /* times that one was raised */
    uint64_t repairs;      /* paths led round shields */
    uint64_t pushes;       /* moves that an agent did not choose */
} pb_crowd_info;

PB_API void pb_crowd_describe(const pb_crowd *crowd, pb_crowd_info *info);

#ifdef __cplusplus
}
#endif
#endif
