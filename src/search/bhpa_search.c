/* A search of the boundary hierarchy. Each end climbs from its floor block to its tile, carrying
 * its weights over one seam after another, as in an elimination tree search (Dibbelt, Strasser and
 * Wagner, "Customizable Contraction Hierarchies"). A shortest path stays in one floor block, or
 * touches the seam of a block that both ends climb, or else a tile's boundary. */
#include <string.h>

#include "search/bhpa_state.h"

/* Where the best path so far joins the two ends. */
typedef struct meeting {
    uint32_t level, seam_index; /* no level if it stays in a floor block */
} meeting;

static void place_end(const pb_bhpa *bhpa, pb_site site, pb_bhpa_end *end) {
    end->site = site;
    end->x = pb_site_x(&bhpa->ground.map->layout, site);
    end->y = pb_site_y(&bhpa->ground.map->layout, site);
    end->tile = pb_bhpa_tile_at(bhpa, end->x, end->y);
    end->floor = 0;
    const pb_bhpa_block *block = end->blocks[0] = bhpa->tiles[end->tile];
    while (block->halves[0]) {
        block = block->halves[!pb_bhpa_holds(block->halves[0]->rect, end->x, end->y)];
        end->blocks[++end->floor] = block;
    }
}

static void begin(pb_bhpa_state *state, const pb_search_request *request) {
    const pb_heuristic *heuristic = &state->bhpa->heuristic;
    state->request = request;
    state->expansions = 0;
    state->is_over_budget = state->is_out_of_memory = false;
    state->best = PB_WEIGHT_FAR;
    state->path.count = 0;
    place_end(state->bhpa, request->from, &state->start);
    place_end(state->bhpa, request->goals[0], &state->goal);
    pb_heuristic_aim(heuristic, request->goals, 1, &state->start.aim);
    state->goal.aim.count = 0;
    if (heuristic->shortcut_count == 0) /* so that a bound holds both ways */
        pb_heuristic_aim(heuristic, &request->from, 1, &state->goal.aim);
}

/* Moves an end's weights from a half's boundary to their places in the block's front. */
static pb_weight *rise_to(const pb_bhpa_state *state, const pb_bhpa_end *end, uint32_t level) {
    const pb_bhpa_block *block = end->blocks[level], *half = end->blocks[level + 1];
    const uint32_t *columns = block->columns[half == block->halves[1]];
    const pb_weight *below = pb_bhpa_boundary_weights(state, end, level + 1);
    pb_weight *front = end->within_half + (size_t)level * state->front_room;
    uint32_t size = pb_bhpa_front_size(block);
    for (uint32_t i = 0; i < size; i++)
        front[i] = PB_WEIGHT_FAR;
    for (uint32_t i = 0; i < half->boundary_count; i++)
        front[columns[i]] = below[i];
    return front;
}

/* Whether a seam cell is reached as cheaply along the seam, so that its row adds nothing. */
static bool follows(const pb_bhpa_matrix *matrix, const pb_weight *front, uint32_t cell,
                    uint32_t other) {
    return other < matrix->rows && front[other] + pb_bhpa_get(matrix, other, cell) <= front[cell];
}

/* Finds an end's weights within a block: to its boundary, and to its seam too if asked. */
static void climb(pb_bhpa_state *state, const pb_bhpa_end *end, uint32_t level, bool with_seam) {
    const pb_bhpa_block *block = end->blocks[level];
    const pb_bhpa_matrix *matrix = pb_bhpa_seam_matrix(block, end->is_goal);
    const pb_weight *front = rise_to(state, end, level);
    pb_weight *within = pb_bhpa_within(state, end, level);
    memcpy(within, front, matrix->columns * sizeof *front);
    uint32_t first = with_seam ? 0 : pb_bhpa_pad(block->seam_count), count = 0;
    if (first == matrix->columns)
        return;
    for (uint32_t i = 0; i < block->seam_count; i++) {
        if (front[i] >= state->best || follows(matrix, front, i, i - 1) ||
            follows(matrix, front, i, i + 1))
            continue;
        if (state->best != PB_WEIGHT_FAR &&
            pb_bhpa_estimate(state, end, block->seam[i], front[i]) >= state->best)
            continue;
        if (pb_bhpa_expand(state, block->seam[i]))
            state->rows[count++] = i;
    }
    pb_bhpa_spread(&state->spreader, matrix, state->rows, count, front, first,
                   matrix->columns - first, within + first);
}

/* Takes both ends up to a block that they share, and tries the paths through its seam. */
static void meet(pb_bhpa_state *state, uint32_t level, meeting *found) {
    climb(state, &state->start, level, true);
    climb(state, &state->goal, level, false);
    const pb_weight *from_start = pb_bhpa_within(state, &state->start, level);
    const pb_weight *to_goal = pb_bhpa_within(state, &state->goal, level);
    for (uint32_t i = 0; i < state->start.blocks[level]->seam_count; i++) {
        if (from_start[i] + to_goal[i] < state->best) {
            state->best = from_start[i] + to_goal[i];
            *found = (meeting){level, i};
        }
    }
}

static meeting climb_to_tiles(pb_bhpa_state *state) {
    const pb_bhpa_end *start = &state->start, *goal = &state->goal;
    uint32_t shared = 0; /* levels */
    while (shared <= start->floor && shared <= goal->floor &&
           start->blocks[shared] == goal->blocks[shared])
        shared++;
    pb_bhpa_flood_floor(state, start);
    if (shared > start->floor)
        state->best = pb_bhpa_flooded(state, start->blocks[--shared]->rect, goal->site);
    pb_bhpa_flood_floor(state, goal);
    for (uint32_t level = start->floor; level-- > shared;)
        climb(state, start, level, false);
    for (uint32_t level = goal->floor; level-- > shared;)
        climb(state, goal, level, false);
    meeting found = {PB_BHPA_NOWHERE, 0};
    for (uint32_t level = shared; level-- > 0;)
        meet(state, level, &found);
    return found;
}

static void trace(pb_bhpa_state *state, meeting found, uint32_t crossed) {
    const pb_bhpa_end *start = &state->start;
    pb_site *first = pb_bhpa_extend(state, &state->path, 1);
    if (!first)
        return;
    *first = start->site;
    if (crossed != PB_BHPA_NOWHERE)
        pb_bhpa_trace_crossing(state, crossed);
    else if (found.level != PB_BHPA_NOWHERE)
        pb_bhpa_trace_meeting(state, found.level, found.seam_index);
    else
        pb_bhpa_refine(state, start->blocks[start->floor],
                       (pb_bhpa_leg){start->site, state->goal.site, state->best});
}

pb_status pb_bhpa_search(const void *shared, void *state, const pb_search_request *request,
                         pb_search_result *result) {
    (void)shared;
    pb_bhpa_state *s = state;
    begin(s, request);
    meeting found = climb_to_tiles(s);
    uint32_t crossed = s->is_over_budget ? PB_BHPA_NOWHERE : pb_bhpa_cross(s);
    *result = (pb_search_result){.outcome = PB_FOUND, .expansions = s->expansions};
    if (s->is_over_budget || s->best == PB_WEIGHT_FAR) {
        result->outcome = s->is_over_budget ? PB_OVER_BUDGET : PB_NO_PATH;
        return PB_OK;
    }
    result->goal = s->goal.site;
    result->weight = s->best;
    if (!request->wants_path)
        return PB_OK;
    trace(s, found, crossed);
    result->path = s->path.items;
    result->length = (uint32_t)s->path.count;
    return s->is_out_of_memory ? PB_ERR_MEMORY : PB_OK;
}
