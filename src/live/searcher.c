/* Answers a query on a live map: from the table if the edits allow it, and otherwise by a search
 * that can stop and go on. */
#include "live/searcher.h"

#include "runtime/method.h"
#include "search/smooth.h"

enum {
    SLICE = 512,             /* expansions between looks at whether the goal is walled in */
    SITES_PER_EXPANSION = 4, /* of a region, which take about as long */
    SITES_PER_JUMP = 16,
    LARGE_TABLE = 1 << 22, /* bytes */
};

pb_status pb_live_searcher_create(const pb_live *live, pb_live_searcher **result, pb_error *error) {
    const pb_allocator *from = &live->allocator;
    pb_live_searcher *searcher = *result = PB_ALLOCATE(from, pb_live_searcher, 1);
    if (!searcher)
        return pb_fail_memory(error);
    searcher->live = live;
    const pb_table_info *table = live->table ? &pb_view_of(live->table)->info : NULL;
    searcher->jumps_first =
        table && table->method != PB_TABLE_CORNERS && table->bytes > LARGE_TABLE;
    searcher->astar.numbers = PB_ALLOCATE(from, uint32_t, live->map.layout.sites);
    if (live->jumps.open)
        searcher->jump_state = pb_jps_state_in(&live->jumps, from);
    if (searcher->astar.numbers && (searcher->jump_state || !live->jumps.open) &&
        pb_radix_queue_init_in(&searcher->astar.queue, from) == PB_OK &&
        pb_region_init(&searcher->ahead, live, false) &&
        pb_region_init(&searcher->behind, live, true))
        return PB_OK;
    pb_live_searcher_destroy(searcher);
    *result = NULL;
    return pb_fail_memory(error);
}

void pb_live_searcher_destroy(pb_live_searcher *searcher) {
    if (!searcher)
        return;
    const pb_allocator *from = &searcher->live->allocator;
    pb_jps_free_state(searcher->jump_state);
    pb_radix_queue_free(&searcher->astar.queue);
    pb_region_free(&searcher->ahead);
    pb_region_free(&searcher->behind);
    pb_deallocate(from, searcher->astar.numbers);
    pb_deallocate(from, searcher->astar.nodes);
    pb_deallocate(from, searcher->path);
    pb_deallocate(from, searcher);
}

size_t pb_live_searcher_bytes(const pb_live_searcher *searcher) {
    size_t sites = searcher->live->map.layout.sites;
    return sizeof *searcher + sites * sizeof *searcher->astar.numbers + sites / 4 +
           searcher->astar.capacity * sizeof *searcher->astar.nodes +
           pb_radix_queue_bytes(&searcher->astar.queue) +
           (searcher->jump_state ? pb_jps_state_bytes(searcher->jump_state) : 0) +
           (searcher->path_capacity + searcher->ahead.capacity + searcher->behind.capacity) *
               sizeof(pb_site);
}

uint64_t pb_live_expansions(const pb_live_searcher *searcher) {
    return searcher->expansions;
}

void pb_live_abandon(pb_live_searcher *searcher) {
    if (searcher->phase == PB_PHASE_JUMPING) {
        pb_search_result unused;
        searcher->jump_search.over_budget = true;
        pb_jps_end(&searcher->jump_search, &unused);
    }
    searcher->phase = PB_PHASE_IDLE;
    searcher->out_of_memory = false;
}

static void start_stepping(pb_live_searcher *searcher) {
    if (searcher->intact && pb_live_is_grid(searcher->live)) {
        pb_live_mend_start(searcher, searcher->intact);
    } else {
        searcher->phase = PB_PHASE_ASTAR;
        pb_live_astar_start(searcher, searcher->intact);
    }
}

/* Whether no path by way of what has been lowered can beat the searcher's. */
static bool lowerings_are_too_far(const pb_live_searcher *searcher) {
    const pb_live *live = searcher->live;
    const pb_heuristic *heuristic = &live->heuristic;
    if (!pb_live_is_grid(live) || heuristic->shortcut_count)
        return false;
    pb_spot start = pb_heuristic_spot(heuristic, searcher->query.from);
    pb_spot goal = pb_heuristic_spot(heuristic, searcher->goal);
    pb_box starts = {start, start}, goals = {goal, goal};
    return pb_live_cost_of(live, pb_heuristic_gap(heuristic, starts, live->lowered) +
                                     pb_heuristic_gap(heuristic, live->lowered, goals)) >=
           searcher->cost;
}

/* Settles the way to the searcher's goal, or else starts a search for it. */
static pb_outcome set_out(pb_live_searcher *searcher) {
    const pb_live *live = searcher->live;
    pb_site from = searcher->query.from, goal = searcher->goal;
    searcher->spent = 0;
    if (!pb_site_is_open(&live->map, goal))
        return PB_GOAL_BLOCKED;
    if (pb_region_parts(&searcher->behind, goal, from) ||
        pb_region_parts(&searcher->ahead, from, goal))
        return PB_NO_PATH;
    uint32_t intact = 0;
    searcher->cost = 0;
    if (live->table && !live->lowerings) {
        pb_outcome outcome = pb_live_try_a_few_jumps(searcher);
        if (outcome != PB_OVER_BUDGET || searcher->out_of_memory)
            return outcome;
        outcome = pb_live_baked_path(searcher, from, &intact);
        if (outcome != PB_FOUND || intact == searcher->length)
            return outcome;
    } else if (live->table) {
        /* The distance is a bound on the table's cost that often spares asking for it. */
        searcher->cost = pb_live_cost_of(live, pb_heuristic_between(&live->heuristic, from, goal));
        if (lowerings_are_too_far(searcher) &&
            pb_live_baked_path(searcher, from, &intact) == PB_FOUND && intact == searcher->length &&
            lowerings_are_too_far(searcher))
            return PB_FOUND;
        intact = 0;
    }
    searcher->intact = intact;
    if (live->can_jump &&
        (!intact || pb_live_keeps_to_cheapest(live, searcher->path, searcher->length)))
        pb_live_jumps_start(searcher);
    else
        start_stepping(searcher);
    return PB_OVER_BUDGET;
}

/* Grows the region that has `seed`, or else a new one from there. */
static void grow_region_of(pb_live_searcher *searcher, pb_live_region *region, pb_site seed,
                           uint64_t most, pb_site wanted) {
    if (!(pb_region_covers(region, seed) || pb_region_start(region, seed, NULL)) ||
        !pb_region_grow(region, most < SIZE_MAX ? (size_t)most : SIZE_MAX, wanted))
        searcher->out_of_memory = true;
}

/* A search for a goal that is walled in would cover all the rest of the map. So some of the time
 * goes to the region round the goal; and after a failure, to that round the start, which then
 * answers for all who are walled in with it. */
static pb_outcome search_on(pb_live_searcher *searcher, uint64_t *budget) {
    pb_site from = searcher->query.from, goal = searcher->goal;
    uint64_t pace = SITES_PER_EXPANSION;
    pb_outcome outcome = PB_OVER_BUDGET;
    while (outcome == PB_OVER_BUDGET && *budget && !searcher->out_of_memory) {
        bool jumps = searcher->phase == PB_PHASE_JUMPING;
        pace = jumps ? SITES_PER_JUMP : SITES_PER_EXPANSION;
        uint64_t before = searcher->expansions, slice = SLICE - searcher->spent % SLICE;
        slice = slice < *budget ? slice : *budget;
        outcome = jumps                                 ? pb_live_jumps_run(searcher, slice)
                  : searcher->phase == PB_PHASE_MENDING ? pb_live_mend_run(searcher, slice)
                                                        : pb_live_astar_run(searcher, slice);
        if (outcome == PB_OVER_BUDGET && searcher->phase == PB_PHASE_IDLE &&
            !searcher->out_of_memory)
            start_stepping(searcher);
        *budget -= searcher->expansions - before;
        searcher->spent += searcher->expansions - before;
        if (outcome != PB_OVER_BUDGET || searcher->spent % SLICE ||
            searcher->expansions == before || searcher->out_of_memory)
            continue;
        grow_region_of(searcher, &searcher->behind, goal, SLICE * pace / 16, from);
        if (pb_region_parts(&searcher->behind, goal, from)) {
            pb_live_abandon(searcher);
            return PB_NO_PATH;
        }
    }
    if (outcome == PB_NO_PATH)
        grow_region_of(searcher, &searcher->ahead, from,
                       pace * (searcher->spent < *budget ? searcher->spent : *budget), PB_NO_SITE);
    if (outcome != PB_OVER_BUDGET)
        searcher->phase = PB_PHASE_IDLE;
    return outcome;
}

/* Makes for the next of the nearest sites, and after the last, for the cheapest of them again. */
static pb_outcome try_next_near_site(pb_live_searcher *searcher) {
    pb_near_site next = pb_live_next_near_site(searcher, searcher->near);
    if (next.site == PB_NO_SITE && searcher->nearest == PB_NO_SITE)
        return PB_BAD_TABLE; /* the start itself would have done */
    searcher->near.site = next.site;
    searcher->near.gap = next.site == PB_NO_SITE ? searcher->near.gap : next.gap;
    if (next.site == PB_NO_SITE && searcher->nearest == searcher->goal)
        return PB_FOUND;
    searcher->goal = next.site == PB_NO_SITE ? searcher->nearest : next.site;
    return set_out(searcher);
}

/* Goes on from the outcome of a search for the goal, or for a site near it. Most goals that can't
 * be reached lie in or behind a wall that can, so the nearest open sites are tried before a flood.
 */
static pb_outcome seek_nearest(pb_live_searcher *searcher, pb_outcome outcome) {
    if (outcome == PB_FOUND) {
        if (searcher->nearest == PB_NO_SITE || searcher->cost < searcher->nearest_cost) {
            searcher->nearest = searcher->goal;
            searcher->nearest_cost = searcher->cost;
        }
        return try_next_near_site(searcher);
    }
    if (searcher->has_flooded)
        return PB_BAD_TABLE;
    /* With no search spent, or one that a region has ended, the goal's surroundings are known. */
    if (searcher->goal == searcher->query.to && searcher->near.site == PB_NO_SITE &&
        (!searcher->spent ||
         pb_region_parts(&searcher->behind, searcher->goal, searcher->query.from)))
        return try_next_near_site(searcher);
    searcher->phase = PB_PHASE_FLOODING;
    return PB_OVER_BUDGET;
}

/* Floods all that the start reaches, and then makes for the nearest sites of that. */
static pb_outcome flood_on(pb_live_searcher *searcher, uint64_t *budget) {
    pb_live_region *ahead = &searcher->ahead;
    pb_site from = searcher->query.from;
    if (!pb_live_is_two_way(searcher->live) && ahead->count && ahead->sites[0] != from)
        ahead->revision = 0;
    size_t before = pb_region_covers(ahead, from) ? ahead->expanded : 0;
    grow_region_of(searcher, ahead, from,
                   *budget < UINT32_MAX ? *budget * SITES_PER_EXPANSION : UINT64_MAX, PB_NO_SITE);
    uint64_t spent = (ahead->expanded - before + SITES_PER_EXPANSION - 1) / SITES_PER_EXPANSION;
    *budget -= spent;
    searcher->expansions += spent;
    if (!pb_region_is_whole(ahead) || searcher->out_of_memory)
        return PB_OVER_BUDGET;
    searcher->phase = PB_PHASE_IDLE;
    searcher->has_flooded = true;
    searcher->near.site = searcher->nearest = PB_NO_SITE;
    return try_next_near_site(searcher);
}

/* Whether the query under way can go on after any edits since its last call. */
static bool outlives_edits(const pb_live_searcher *searcher) {
    return searcher->revision == searcher->live->revision ||
           (searcher->phase == PB_PHASE_ASTAR && searcher->goal == searcher->query.to &&
            searcher->near.site == PB_NO_SITE && pb_live_astar_is_undisturbed(searcher));
}

static pb_outcome run_query(pb_live_searcher *searcher, pb_query query, unsigned flags,
                            uint64_t budget) {
    pb_outcome outcome = PB_OVER_BUDGET;
    if (searcher->phase == PB_PHASE_IDLE || !outlives_edits(searcher) ||
        searcher->query.from != query.from || searcher->query.to != query.to ||
        searcher->flags != flags) {
        pb_live_abandon(searcher);
        searcher->query = query;
        searcher->goal = query.to;
        searcher->flags = flags;
        searcher->has_flooded = false;
        searcher->near.site = searcher->nearest = PB_NO_SITE;
        outcome = set_out(searcher);
    }
    searcher->revision = searcher->live->revision;
    searcher->disturbances = searcher->live->disturbances;
    while (!searcher->out_of_memory && (outcome != PB_OVER_BUDGET || budget)) {
        if (outcome == PB_OVER_BUDGET)
            outcome =
                (searcher->phase == PB_PHASE_FLOODING ? flood_on : search_on)(searcher, &budget);
        else if (outcome == PB_BAD_TABLE || !(flags & PB_LIVE_NEAREST) ||
                 (outcome == PB_FOUND && searcher->near.site == PB_NO_SITE))
            break;
        else
            outcome = seek_nearest(searcher, outcome);
    }
    return outcome == PB_FOUND && searcher->goal != query.to ? PB_NEAREST : outcome;
}

static uint32_t write_turning_points(const pb_live_searcher *searcher, pb_site *sites,
                                     size_t capacity) {
    const pb_live *live = searcher->live;
    const pb_site *path = searcher->path;
    pb_map_info info;
    info.layout = live->map.layout;
    info.rules = live->map.rules;
    pb_path_writer writer;
    pb_start_path(&writer, &info, PB_FORM_TURNS, path[0], sites, capacity);
    bool is_plain =
        !live->links_on && info.rules.moves < PB_MOVES_HEX_ODD_R && info.layout.width > 2;
    for (uint32_t i = 1; i < searcher->length; i++) {
        if (is_plain && i > 1 && path[i] - path[i - 1] == path[i - 1] - path[i - 2])
            pb_end_leg(&writer, writer.heading, path[i]);
        else
            pb_write_move(&writer, path[i]);
    }
    return (uint32_t)writer.length;
}

pb_status pb_live_check_flags(const pb_live *live, unsigned flags, pb_error *error) {
    if (flags & ~(unsigned)(PB_LIVE_TURNS | PB_LIVE_SMOOTH | PB_LIVE_NEAREST))
        return pb_fail(error, PB_ERR_ARGUMENT, "unknown flags %#x", flags);
    if (flags & PB_LIVE_SMOOTH && pb_smooth_refusal(&live->map))
        return pb_fail(error, PB_ERR_ARGUMENT, "smoothing can't be used: %s",
                       pb_smooth_refusal(&live->map));
    if (flags & PB_LIVE_NEAREST && !pb_live_is_grid(live) && !live->map.coordinates)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the nearest site can't be found: the graph has no coordinates");
    return PB_OK;
}

pb_status pb_live_path(pb_live_searcher *searcher, pb_site from, pb_site to, unsigned flags,
                       uint32_t budget, pb_site *sites, size_t capacity, pb_answer *answer,
                       pb_error *error) {
    const pb_live *live = searcher->live;
    if (live->table && !live->changes && flags <= PB_LIVE_TURNS) {
        *answer = flags ? pb_table_turns(live->table, from, to, sites, capacity)
                        : pb_table_path(live->table, from, to, sites, capacity);
        return PB_OK;
    }
    pb_query query = {from, to};
    *answer = pb_answer_without_path(pb_plain_outcome(&live->map, query));
    pb_status status = pb_live_check_flags(live, flags, error);
    if (status != PB_OK || answer->outcome == PB_OUT_OF_BOUNDS ||
        answer->outcome == PB_START_BLOCKED)
        return status;
    answer->outcome = run_query(searcher, query, flags, budget ? budget : UINT64_MAX);
    if (searcher->out_of_memory) {
        pb_live_abandon(searcher);
        answer->outcome = PB_OVER_BUDGET;
        return pb_fail_memory(error);
    }
    if (answer->outcome != PB_FOUND && answer->outcome != PB_NEAREST)
        return PB_OK;
    answer->cost = searcher->cost;
    if (flags & PB_LIVE_SMOOTH)
        answer->cost = fmin(answer->cost, pb_live_smooth(live, searcher->path, &searcher->length));
    answer->length = searcher->length;
    if ((flags & (PB_LIVE_TURNS | PB_LIVE_SMOOTH)) == PB_LIVE_TURNS)
        answer->length = write_turning_points(searcher, sites, capacity);
    else if (capacity)
        memcpy(sites, searcher->path,
               (capacity < searcher->length ? capacity : searcher->length) * sizeof *sites);
    return PB_OK;
}

pb_status pb_live_nearest(pb_live_searcher *searcher, pb_site from, pb_site to, pb_site *nearest,
                          pb_error *error) {
    pb_answer answer;
    pb_status status =
        pb_live_path(searcher, from, to, PB_LIVE_NEAREST, 0, NULL, 0, &answer, error);
    *nearest = status == PB_OK && answer.length ? searcher->goal : PB_NO_SITE;
    return status;
}
