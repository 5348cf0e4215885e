/* A crowd's life: its making, and the stages of its tick. */
#include "agents/crowd/crowd.h"

#include <stdlib.h>

#include "agents/range.h"
#include "base/sized.h"
#include "base/window_queue.h"
#include "influence/trek/trek.h"
#include "search/method.h"

enum { PLANNER_BYTES_PER_SITE = 80 }; /* a trekker's and a repairer's, at most */

void pb_crowd_options_default(pb_crowd_options *options, size_t size) {
    const pb_crowd_options defaults = {.size = sizeof defaults, .patience = 2};
    pb_fill_defaults(options, size, &defaults);
}

static void dismiss_planners(pb_crowd *crowd, size_t kept) {
    for (size_t i = kept; i < PB_MAX_THREADS; i++) {
        pb_trekker_destroy(crowd->planners[i].trekker);
        pb_repairer_destroy(crowd->planners[i].repairer);
        crowd->planners[i] = (pb_planner){0};
    }
}

/* Keeps as many planners as the memory limit leaves room for. */
static pb_status fit_in_memory(const pb_engine *engine, pb_crowd *crowd, pb_error *error) {
    size_t limit = pb_engine_max_memory(engine), sites = crowd->map->layout.sites;
    if (!limit)
        return PB_OK;
    pb_trek_info trek = {.size = sizeof trek};
    pb_trek_describe(crowd->trek, &trek);
    size_t planner = sites * PLANNER_BYTES_PER_SITE + sizeof(pb_window_buckets);
    size_t shared = trek.memory_bytes + sites * (sizeof(pb_stand) + sizeof(double)) +
                    crowd->info.agents * (sizeof(pb_walker) + 3 * sizeof(uint32_t));
    for (uint32_t i = 0; i < crowd->present; i++)
        shared += crowd->walkers[i].ahead.capacity * sizeof(pb_site);
    if (shared + planner > limit)
        return pb_fail(error, PB_ERR_MEMORY,
                       "the crowd needs at least %zu bytes, and the memory limit is %zu",
                       shared + planner, limit);
    size_t room = (limit - shared) / planner;
    crowd->most_planners = room < PB_MAX_THREADS ? (unsigned)room : PB_MAX_THREADS;
    dismiss_planners(crowd, crowd->most_planners);
    return PB_OK;
}

static pb_status refuse_trip(uint32_t agent, pb_query trip, pb_outcome outcome, pb_error *error) {
    return pb_fail(error, PB_ERR_ARGUMENT,
                   "agent %" PRIu32 " can't go from site %" PRIu32 " to site %" PRIu32 ": %s",
                   agent, trip.from, trip.to, pb_outcome_name(outcome));
}

static pb_status place_agents(pb_crowd *crowd, const pb_query *trips, pb_error *error) {
    uint32_t sites = crowd->map->layout.sites, agents = crowd->info.agents;
    crowd->walkers = calloc(agents, sizeof *crowd->walkers);
    crowd->order = calloc(agents, sizeof *crowd->order);
    crowd->line = calloc(agents, sizeof *crowd->line);
    crowd->queue = calloc(agents, sizeof *crowd->queue);
    crowd->stands = calloc(sites, sizeof *crowd->stands);
    crowd->repulsion = calloc(sites, sizeof *crowd->repulsion);
    if (!crowd->walkers || !crowd->order || !crowd->line || !crowd->queue || !crowd->stands ||
        !crowd->repulsion)
        return pb_fail_memory(error);
    for (pb_site site = 0; site < sites; site++)
        crowd->stands[site].occupant = PB_NOBODY;
    for (uint32_t agent = 0; agent < agents; agent++) {
        pb_query trip = trips[agent];
        pb_outcome outcome = pb_plain_outcome(crowd->map, trip);
        if (outcome != PB_FOUND)
            return refuse_trip(agent, trip, outcome, error);
        uint32_t *occupant = &crowd->stands[trip.from].occupant;
        if (*occupant != PB_NOBODY)
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "agents %" PRIu32 " and %" PRIu32 " both start on site %" PRIu32,
                           *occupant, agent, trip.from);
        *occupant = agent;
        crowd->walkers[agent] = (pb_walker){.site = trip.from, .goal = trip.to};
        crowd->order[crowd->present++] = agent;
        crowd->info.arrived += trip.from == trip.to;
    }
    return PB_OK;
}

static int compare_keys(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* The shorter trip has the right of way, so that the front of a queue goes first. */
static pb_status rank_agents(pb_crowd *crowd, pb_error *error) {
    for (uint32_t agent = 0; agent < crowd->present; agent++) {
        const pb_walker *walker = &crowd->walkers[agent];
        if (!walker->ahead.count && !pb_walker_has_arrived(walker))
            return refuse_trip(agent, (pb_query){walker->site, walker->goal}, PB_NO_PATH, error);
    }
    uint64_t *keys = calloc(crowd->info.agents, sizeof *keys);
    if (!keys)
        return pb_fail_memory(error);
    for (uint32_t agent = 0; agent < crowd->present; agent++)
        keys[agent] = (uint64_t)crowd->walkers[agent].ahead.count << 32 | agent;
    qsort(keys, crowd->present, sizeof *keys, compare_keys);
    for (uint32_t i = 0; i < crowd->present; i++) {
        crowd->order[i] = (uint32_t)keys[i];
        crowd->walkers[crowd->order[i]].rank = i;
    }
    free(keys);
    return PB_OK;
}

pb_status pb_crowd_create(pb_engine *engine, const pb_map *map, const pb_query *trips,
                          uint32_t count, const pb_crowd_options *options, pb_crowd **crowd,
                          pb_error *error) {
    if (crowd)
        *crowd = NULL;
    if (!engine || !map || !trips || !crowd)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine, map, trips and crowd must not be NULL");
    pb_crowd_options chosen;
    pb_crowd_options_default(&chosen, sizeof chosen);
    pb_copy_sized(&chosen, options);
    const pb_range ranges[] = {{"number of agents", count, 1, PB_MAX_AGENTS},
                               {"patience", chosen.patience, 0, PB_MAX_PATIENCE}};
    pb_status status = pb_check_ranges(ranges, sizeof ranges / sizeof *ranges, error);
    if (status != PB_OK)
        return status;
    pb_crowd *made = calloc(1, sizeof *made);
    if (!made)
        return pb_fail_memory(error);
    made->map = map;
    made->patience = chosen.patience;
    made->info = (pb_crowd_info){.size = sizeof made->info, .agents = count};
    status = pb_trek_create(engine, map, chosen.trek, &made->trek, error);
    if (status == PB_OK)
        status = fit_in_memory(engine, made, error);
    if (status == PB_OK)
        status = place_agents(made, trips, error);
    if (status == PB_OK)
        status = pb_crowd_plan(engine, made, error);
    if (status == PB_OK)
        status = fit_in_memory(engine, made, error);
    if (status == PB_OK)
        status = rank_agents(made, error);
    if (status == PB_OK)
        *crowd = made;
    else
        pb_crowd_destroy(made);
    return status;
}

void pb_crowd_destroy(pb_crowd *crowd) {
    if (!crowd)
        return;
    dismiss_planners(crowd, 0);
    pb_trek_destroy(crowd->trek);
    for (uint32_t i = 0; crowd->walkers && i < crowd->info.agents; i++)
        free(crowd->walkers[i].ahead.items);
    free(crowd->walkers);
    free(crowd->order);
    free(crowd->line);
    free(crowd->queue);
    free(crowd->stands);
    free(crowd->repulsion);
    free(crowd);
}

/* Takes the arrived off the map, and sends those that give way to the back. */
static void reorder(pb_crowd *crowd) {
    uint32_t kept = 0, demoted = 0;
    for (uint32_t i = 0; i < crowd->present; i++) {
        pb_walker *walker = &crowd->walkers[crowd->order[i]];
        if (pb_walker_has_arrived(walker))
            crowd->stands[walker->site].occupant = PB_NOBODY;
        else if (walker->gives_way)
            crowd->queue[demoted++] = crowd->order[i];
        else
            crowd->order[kept++] = crowd->order[i];
        walker->gives_way = false;
    }
    for (uint32_t i = 0; i < demoted; i++)
        crowd->order[kept++] = crowd->queue[i];
    crowd->present = kept;
    for (uint32_t i = 0; i < kept; i++)
        crowd->walkers[crowd->order[i]].rank = i;
}

static void move_all(pb_crowd *crowd) {
    pb_crowd_info *info = &crowd->info;
    for (uint32_t i = 0; i < crowd->present; i++) {
        pb_site site = crowd->walkers[crowd->order[i]].site;
        crowd->stands[site].occupant = PB_NOBODY;
        crowd->repulsion[site] = 0;
    }
    for (uint32_t i = 0; i < crowd->present; i++) {
        pb_walker *walker = &crowd->walkers[crowd->order[i]];
        crowd->stands[walker->to].occupant = crowd->order[i];
        info->repairs += walker->repaired;
        walker->repaired = false;
        walker->waited = walker->to == walker->site;
        if (walker->waited) {
            walker->held = walker->paused ? 0 : walker->held + 1;
            info->waits++;
            continue;
        }
        info->moves++;
        info->pushes += walker->to != pb_walker_ahead(walker, 1);
        walker->held = walker->pressing ? walker->held : 0;
        pb_walker_move(crowd->map, walker);
        info->arrived += pb_walker_has_arrived(walker);
    }
}

/* A shield is up while its agent stands still on the next site of another. */
static void set_shields(pb_crowd *crowd) {
    for (uint32_t i = 0; i < crowd->present; i++) {
        const pb_walker *walker = &crowd->walkers[crowd->order[i]];
        pb_walker *blocker =
            walker->ahead.count && !walker->paused ? pb_walker_blocker(crowd, walker) : NULL;
        if (blocker && blocker->waited)
            crowd->repulsion[blocker->site] = 1;
    }
    for (uint32_t i = 0; i < crowd->present; i++) {
        pb_walker *walker = &crowd->walkers[crowd->order[i]];
        bool blocks = crowd->repulsion[walker->site] > 0;
        crowd->info.shields += blocks && !walker->shielded;
        walker->shielded = blocks;
        /* Or a repair round one paused agent could lead into another, and then back. */
        crowd->repulsion[walker->site] = blocks || walker->paused;
    }
}

pb_status pb_crowd_tick(pb_engine *engine, pb_crowd *crowd, pb_error *error) {
    if (!engine || !crowd)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine and crowd must not be NULL");
    reorder(crowd);
    pb_status status = pb_crowd_plan(engine, crowd, error);
    if (status != PB_OK)
        return status;
    crowd->info.ticks++;
    pb_crowd_decide(crowd);
    move_all(crowd);
    set_shields(crowd);
    return PB_OK;
}

pb_status pb_crowd_pause(pb_crowd *crowd, uint32_t agent, bool paused, pb_error *error) {
    if (!crowd)
        return pb_fail(error, PB_ERR_ARGUMENT, "the crowd must not be NULL");
    pb_status status = pb_check_range("agent", agent, 0, crowd->info.agents - 1, error);
    if (status == PB_OK)
        crowd->walkers[agent].paused = paused;
    return status;
}

void pb_crowd_read(const pb_crowd *crowd, pb_site *sites, uint32_t *flags) {
    for (uint32_t i = 0; i < crowd->info.agents; i++) {
        if (sites)
            sites[i] = crowd->walkers[i].site;
        if (flags)
            flags[i] = pb_walker_flags(&crowd->walkers[i]);
    }
}

void pb_crowd_describe(const pb_crowd *crowd, pb_crowd_info *info) {
    pb_copy_sized(info, &crowd->info);
}
