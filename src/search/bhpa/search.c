/* A search of the boundary hierarchy. Each end climbs from its floor block to its tile, carrying
 * its weights over one seam after another, as in an elimination tree search (Dibbelt, Strasser and
 * Wagner, "Customizable Contraction Hierarchies"). A shortest path stays in one floor block, or
 * touches the seam of a block that both ends climb, or else a tile's boundary. */

#include "search/bhpa/state.h"

static void place_end(const pb_bhpa *bhpa, pb_site site, pb_bhpa_end *end) {
    end->site = site;
    end->x = pb_site_x(&bhpa->input.map->layout, site);
    end->y = pb_site_y(&bhpa->input.map->layout, site);
    end->tile = pb_bhpa_tile_at(bhpa, end->x, end->y);
    end->floor = 0;
    const pb_bhpa_block *block = end->blocks[0] = bhpa->tiles[end->tile];
    while (block->halves[0]) {

        block = block->halves[(block->seam_is_row ? end->y : end->x) > block->seam_line];
        end->blocks[++end->floor] = block;
    }
    end->risen = end->exact = end->floor;
    end->detour = 0;
}

static void begin(pb_bhpa_state *state, const pb_search_request *request) {
    const pb_heuristic *heuristic = &state->bhpa->heuristic;
    state->request = request;
    state->expansions = 0;
    state->is_over_budget = state->is_out_of_memory = false;
    state->best = PB_WEIGHT_FAR;
    state->meeting_level = PB_BHPA_NOWHERE;
    state->path.count = 0;
    place_end(state->bhpa, request->from, &state->start);
    place_end(state->bhpa, request->goals[0], &state->goal);
    pb_heuristic_aim(heuristic, request->goals, 1, &state->start.aim);
    state->goal.aim.count = 0;
    if (heuristic->shortcut_count == 0) /* so that a bound holds both ways */
        pb_heuristic_aim(heuristic, &request->from, 1, &state->goal.aim);
}

/* Takes an end up to the lowest block that holds both, or to its tile if none does. */
static void climb_alone(pb_bhpa_state *state, pb_bhpa_end *end, uint32_t shared, bool roughly) {
    for (uint32_t level = end->exact; level-- > shared;) {
        pb_bhpa_rise_to(state, end, level);
        pb_bhpa_reach_boundary(state, end, level, roughly);
    }
}

static void meet_at(pb_bhpa_state *state, uint32_t level) {
    pb_bhpa_rise_to(state, &state->start, level);
    pb_bhpa_rise_to(state, &state->goal, level);
    pb_bhpa_meet(state, level);
}

/* The least by which a path better than `best` has fallen behind the lower bound when it crosses
 * the boundary of an end's block; PB_WEIGHT_FAR if none crosses it. */
static pb_weight least_detour(const pb_bhpa_state *state, const pb_bhpa_end *end, uint32_t level) {
    const pb_bhpa_block *block = end->blocks[level];
    const pb_bhpa_end *other = pb_bhpa_other_end(state, end);
    const pb_weight *weights = pb_bhpa_boundary_weights(state, end, level);
    const pb_weight limit = pb_bhpa_limit(state, end);
    pb_weight least = PB_WEIGHT_FAR;
    for (uint32_t i = 0; i < block->boundary_count && least > 0; i++) {
        pb_site site = block->boundary[i];
        if (weights[i] >= limit || pb_bhpa_estimate(state, end, site, weights[i]) >= limit)
            continue;
        pb_weight detour = weights[i] - pb_bhpa_estimate(state, other, site, 0);
        least = detour < least ? detour : least;
    }
    return least;
}

/* A first climb, over a few rows of each long seam, finds a path that is nearly the shortest. Its
 * weight rules out most rows of the second. Returns false if no path can be better than `best`. */
static bool climb_to_tiles(pb_bhpa_state *state) {
    pb_bhpa_end *start = &state->start, *goal = &state->goal;
    uint32_t shared = 0; /* levels */
    while (shared <= start->floor && shared <= goal->floor &&
           start->blocks[shared] == goal->blocks[shared])
        shared++;
    pb_bhpa_flood_floor(state, start);
    if (shared > start->floor) {
        shared = start->floor;
        state->best = pb_bhpa_floor_weight(state, start, goal->site);
    }
    pb_bhpa_flood_floor(state, goal);
    if (shared > 0) {
        climb_alone(state, start, shared, true);
        climb_alone(state, goal, shared, true);
        meet_at(state, shared - 1);
    }
    if (state->best == pb_bhpa_estimate(state, start, start->site, 0))
        return false;
    climb_alone(state, start, shared, false);
    start->detour = least_detour(state, start, shared);
    if (start->detour == PB_WEIGHT_FAR)
        return false;
    climb_alone(state, goal, shared, false);
    for (uint32_t level = shared; level-- > 0;) {
        meet_at(state, level);
        pb_bhpa_reach_boundary(state, goal, level, false);
        if (least_detour(state, goal, level) == PB_WEIGHT_FAR)
            return false;
        pb_bhpa_reach_boundary(state, start, level, false);
    }
    return true;
}

static void trace(pb_bhpa_state *state, uint32_t crossed) {
    const pb_bhpa_end *start = &state->start;

    if (crossed != PB_BHPA_NOWHERE)
        pb_bhpa_trace_crossing(state, crossed);
    else if (state->meeting_level != PB_BHPA_NOWHERE)
        pb_bhpa_trace_meeting(state, state->meeting_level, state->meeting_index);
    else
        pb_bhpa_refine(state, start->blocks[start->floor],
                       (pb_bhpa_leg){start->site, state->goal.site, state->best});
}

static pb_outcome outcome_of(const pb_bhpa_state *state) {
    if (state->is_over_budget)
        return PB_OVER_BUDGET;
    return state->best == PB_WEIGHT_FAR ? PB_NO_PATH : PB_FOUND;
}

pb_status pb_bhpa_search(const void *shared, void *state, const pb_search_request *request,
                         pb_search_result *result) {
    (void)shared;
    pb_bhpa_state *s = state;
    begin(s, request);
    pb_site *first = pb_bhpa_extend(s, &s->path, 1);
    if (!first)
        return PB_ERR_MEMORY;
    *first = request->from;
    if (!pb_bhpa_try_direct_path(s)) {
        uint32_t crossed = climb_to_tiles(s) ? pb_bhpa_cross(s) : PB_BHPA_NOWHERE;
        if (request->wants_path && outcome_of(s) == PB_FOUND)
            trace(s, crossed);
    }
    *result = (pb_search_result){.outcome = outcome_of(s),
                                 .expansions = s->expansions,
                                 .goal = s->goal.site,
                                 .weight = s->best};
    if (request->wants_path) {
        result->path = s->path.items;
        result->length = (uint32_t)s->path.count;
    }
    return s->is_out_of_memory ? PB_ERR_MEMORY : PB_OK;
}
