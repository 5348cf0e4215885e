/* Carries an end's weights over a block's seam, reading as few of its rows as the bounds allow. */
#include "search/bhpa/state.h"

enum {
    MAX_SHORT_SEAM = 9, /* in rows worth reading */
    SAMPLES = 4,        /* rows of a longer seam that a rough climb reads */
    ROUGH_MARGINS = 4,  /* in the height of a block */
};

static pb_weight least_of(pb_weight a, pb_weight b) {
    return a < b ? a : b;
}

static void prefetch(const void *start, size_t bytes) {
    for (size_t at = 0; at < bytes; at += PB_MIN_PLUS_BYTES)
        __builtin_prefetch((const char *)start + at);
}

/* Asks for what the climb to a level will read, while the level below is worked on. */
static void prefetch_level(const pb_bhpa_end *end, uint32_t level) {
    const pb_bhpa_block *block = end->blocks[level], *half = end->blocks[level + 1];
    prefetch(block->columns[half == block->halves[1]], half->boundary_count * sizeof(uint32_t));
    prefetch(block->offsets, block->seam_count * sizeof(uint32_t));
    prefetch(block->along.data, pb_bhpa_matrix_bytes(&block->along));
}

void pb_bhpa_rise_to(const pb_bhpa_state *state, pb_bhpa_end *end, uint32_t level) {
    const pb_bhpa_block *block = end->blocks[level], *half = end->blocks[level + 1];
    const uint32_t *columns = block->columns[half == block->halves[1]];
    const pb_weight *below = pb_bhpa_boundary_weights(state, end, level + 1);
    pb_weight *front = pb_bhpa_within(state, end, level);
    const uint32_t count = half->boundary_count;
    if (level < end->risen) {
        end->risen = level;
        if (level > 0)
            prefetch_level(end, level - 1);
        pb_bhpa_fill_far(&(pb_bhpa_matrix){(char *)front, 1, pb_bhpa_front_size(block), true});
        for (uint32_t i = 0; i < count; i++)
            front[columns[i]] = below[i];
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        front[columns[i]] = below[i] < front[columns[i]] ? below[i] : front[columns[i]];
}

/* Lists the seam cells whose rows could lead to a better path. One that is reached as cheaply from
 * the next along the seam adds nothing to that one's row. */
static uint32_t list_rows(const pb_bhpa_state *state, const pb_bhpa_end *end, uint32_t level) {
    const pb_bhpa_block *block = end->blocks[level];
    if (block->seam_count == 0)
        return 0;
    const pb_weight *front = pb_bhpa_within(state, end, level);
    const pb_weight *onwards = pb_bhpa_entry(&block->along, end->is_goal, 0);
    const pb_weight *back = pb_bhpa_entry(&block->along, !end->is_goal, 0);
    const pb_weight best = state->best;
    const uint32_t last = block->seam_count - 1;
    uint32_t *rows = state->rows, count = 0;
    pb_weight from_previous = best;
    for (uint32_t i = 0; i < last; i++) {
        rows[count] = i;
        count += front[i] < least_of(from_previous, front[i + 1] + back[i]);
        from_previous = least_of(best, front[i] + onwards[i]);
    }
    rows[count] = last;
    return count + (front[last] < from_previous);
}

/* Sets `estimates`, for each listed row, to a lower bound on a whole path through its cell. */
static void estimate_rows(const pb_bhpa_state *state, const pb_bhpa_end *end, uint32_t level,
                          uint32_t count) {
    const pb_heuristic *heuristic = &state->bhpa->heuristic;
    const pb_bhpa_block *block = end->blocks[level];
    const pb_weight *front = pb_bhpa_within(state, end, level);
    const uint32_t *rows = state->rows, *offsets = block->offsets;
    pb_weight *restrict estimates = state->estimates;
    if (heuristic->metric != PB_METRIC_OCTILE || heuristic->shortcut_count > 0) {
        for (uint32_t i = 0; i < count; i++)
            estimates[i] = pb_bhpa_estimate(state, end, block->seam[rows[i]], front[rows[i]]);
        return;
    }
    const pb_bhpa_end *other = pb_bhpa_other_end(state, end);
    const int32_t away = (int32_t)(block->seam_line - (block->seam_is_row ? other->y : other->x));
    const uint32_t abreast = block->seam_is_row ? other->x : other->y;
    for (uint32_t i = 0; i < count; i++)
        estimates[i] = front[rows[i]] +
                       pb_heuristic_octile(heuristic, away, (int32_t)(offsets[rows[i]] - abreast));
}

/* Keeps the most promising row of each part of the list. */
static uint32_t keep_samples(const pb_bhpa_state *state, uint32_t count) {
    const pb_weight *estimates = state->estimates;
    for (uint32_t sample = 0, i = 0; sample < SAMPLES; sample++) {
        uint32_t chosen = i;
        for (pb_weight least = estimates[i]; i < count * (sample + 1) / SAMPLES; i++) {
            chosen = estimates[i] < least ? i : chosen;
            least = least_of(least, estimates[i]);
        }
        state->rows[sample] = state->rows[chosen];
    }
    return SAMPLES;
}

/* Carries an end's weights from the listed seam cells to a range of the front. */
static void spread(pb_bhpa_state *state, const pb_bhpa_end *end, uint32_t level, uint32_t count,
                   uint32_t first, uint32_t columns) {
    const pb_bhpa_block *block = end->blocks[level];
    for (uint32_t i = 0; i < count; i++)
        if (!pb_bhpa_expand(state, &block->seam[state->rows[i]]))
            return;
    pb_weight *front = pb_bhpa_within(state, end, level);
    pb_bhpa_spread(&state->spreader, pb_bhpa_seam_matrix(block, end->is_goal), state->rows, count,
                   front, first, columns, front + first);
}

/* How many of a block's boundary cells lie above a row of the map. */
static uint32_t cells_above(const pb_bhpa_state *state, const pb_bhpa_block *block, int64_t y) {
    if (y <= block->rect.top)
        return 0;
    if (y > block->rect.bottom)
        return block->boundary_count;
    return pb_bhpa_rank(block->boundary, block->boundary_count,
                        (pb_site)y * state->bhpa->input.map->layout.width);
}

/* Spreads the listed rows over the part of the boundary that lies between them and the other end,
 * from north to south, or within `margin` cells of that. */
static void spread_near(pb_bhpa_state *state, const pb_bhpa_end *end, uint32_t level,
                        uint32_t count, uint32_t margin) {
    const pb_bhpa_block *block = end->blocks[level];
    int64_t y = pb_bhpa_other_end(state, end)->y;
    int64_t top = block->seam_is_row ? block->seam_line : block->offsets[state->rows[0]];
    int64_t bottom = block->seam_is_row ? block->seam_line : block->offsets[state->rows[count - 1]];
    uint32_t first = cells_above(state, block, (y < top ? y : top) - margin);
    uint32_t last = cells_above(state, block, (y > bottom ? y : bottom) + margin + 1);
    first -= first % pb_bhpa_pad(1);
    spread(state, end, level, count, pb_bhpa_pad(block->seam_count) + first,
           pb_bhpa_pad(last) - first);
}

/* How far north or south a path may stray, if it has `slack` to spare over its lower bound. */
static uint32_t margin_for(const pb_heuristic *heuristic, pb_weight slack) {
    pb_weight there_and_back = 2 * (heuristic->diagonal - heuristic->straight);
    if (heuristic->metric != PB_METRIC_OCTILE || heuristic->shortcut_count > 0 ||
        there_and_back == 0)
        return UINT32_MAX;
    return (uint32_t)least_of(slack / there_and_back, UINT32_MAX);
}

/* Drops the listed rows, and the columns, that can't be on a better path. */
static void spread_promising(pb_bhpa_state *state, const pb_bhpa_end *end, uint32_t level,
                             uint32_t count) {
    estimate_rows(state, end, level, count);
    pb_weight limit = pb_bhpa_limit(state, end), least = limit;
    uint32_t *rows = state->rows, kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        rows[kept] = rows[i];
        kept += state->estimates[i] < limit;
        least = least_of(least, state->estimates[i]);
    }
    if (kept > 0)
        spread_near(state, end, level, kept, margin_for(&state->bhpa->heuristic, limit - least));
}

void pb_bhpa_reach_boundary(pb_bhpa_state *state, pb_bhpa_end *end, uint32_t level, bool roughly) {
    const pb_bhpa_block *block = end->blocks[level];
    uint32_t count = block->boundary_count ? list_rows(state, end, level) : 0;
    if (roughly && count > MAX_SHORT_SEAM) {
        estimate_rows(state, end, level, count);
        spread_near(state, end, level, keep_samples(state, count),
                    (block->rect.bottom - block->rect.top) / ROUGH_MARGINS);
        return;
    }
    if (end->exact == level + 1)
        end->exact = level;
    if (count > 0 && state->best != PB_WEIGHT_FAR)
        spread_promising(state, end, level, count);
    else if (count > 0)
        spread_near(state, end, level, count, UINT32_MAX);
}

pb_weight pb_bhpa_limit(const pb_bhpa_state *state, const pb_bhpa_end *end) {
    return state->best - least_of(state->best, pb_bhpa_other_end(state, end)->detour);
}

static void join_at_seam(pb_bhpa_state *state, uint32_t level) {
    const pb_weight *from_start = pb_bhpa_within(state, &state->start, level);
    const pb_weight *to_goal = pb_bhpa_within(state, &state->goal, level);
    const uint32_t count = state->start.blocks[level]->seam_count;
    for (uint32_t i = 0; i < count; i++) {
        if (from_start[i] + to_goal[i] < state->best) {
            state->best = from_start[i] + to_goal[i];
            state->meeting_level = level;
            state->meeting_index = i;
        }
    }
}

/* Bounds the way from each seam cell to the goal by that along the seam to where it last leaves
 * it, as if nothing were in the way. */
static void bound_rests(const pb_bhpa_state *state, uint32_t level) {
    const pb_bhpa_block *block = state->goal.blocks[level];
    const pb_weight *to_goal = pb_bhpa_within(state, &state->goal, level);
    const pb_weight step = state->bhpa->heuristic.straight;
    const uint32_t *offsets = block->offsets;
    pb_weight *rests = state->estimates;
    pb_weight rest = rests[0] = to_goal[0];
    for (uint32_t i = 1; i < block->seam_count; i++) {
        rest += step * (offsets[i] - offsets[i - 1]);
        rest = rests[i] = to_goal[i] < rest ? to_goal[i] : rest;
    }
    for (uint32_t i = block->seam_count - 1; i-- > 0;) {
        rest += step * (offsets[i + 1] - offsets[i]);
        rest = rests[i] = rests[i] < rest ? rests[i] : rest;
    }
}

/* Paths that touch the seam at one cell need no row, and rule out most of those that do. */
void pb_bhpa_meet(pb_bhpa_state *state, uint32_t level) {
    join_at_seam(state, level);
    uint32_t count = list_rows(state, &state->start, level), kept = 0;
    if (count == 0)
        return;
    bound_rests(state, level);
    const pb_weight *from_start = pb_bhpa_within(state, &state->start, level);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = state->rows[kept] = state->rows[i];
        kept += from_start[row] + state->estimates[row] < state->best;
    }
    if (kept == 0)
        return;
    spread(state, &state->start, level, kept, 0,
           pb_bhpa_pad(state->start.blocks[level]->seam_count));
    join_at_seam(state, level);
}
