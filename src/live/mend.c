/* Mends a baked path where edits have broken it, by ways round that cost no more.
 *
 * While costs have only risen, a path at the table's cost is shortest. A grid has many such paths
 * wherever one mixes two headings in the open, so most small walls need only a small search. */
#include "live/searcher.h"

/* Each try takes another part of the path round the break. */
enum { BACK_FIRST, AHEAD_FIRST, CLOSE_BY, TRIES };
enum { MOST_MOVES_AWAY = 128, CLOSE_MOVES = 4, EXPANSIONS_PER_MOVE = 4, SPARE_EXPANSIONS = 64 };

typedef struct path_part {
    uint32_t first, last; /* indices of open sites */
    pb_weight weight;
} path_part;

static pb_weight distance_between(const pb_heuristic *heuristic, pb_site from, pb_site to) {
    pb_spot tail = pb_heuristic_spot(heuristic, from), head = pb_heuristic_spot(heuristic, to);
    pb_box tails = {tail, tail}, heads = {head, head};
    return pb_heuristic_gap(heuristic, tails, heads);
}

/* Adds a move before the part, or those after it up to the next open site. */
static path_part lengthened(const pb_live_searcher *searcher, path_part part, bool ahead) {
    const pb_live *live = searcher->live;
    const pb_site *path = searcher->path;
    if (!ahead) {
        part.first--;
        part.weight += pb_live_move_weight(live, path[part.first], path[part.first + 1]);
        return part;
    }
    do {
        part.weight += pb_live_baked_move_weight(live, path[part.last], path[part.last + 1]);
        part.last++;
    } while (part.weight < PB_WEIGHT_FAR && !pb_site_is_open(&live->map, path[part.last]));
    return part;
}

/* With `while_direct`, it stops before the part would weigh more than the distance it covers. */
static path_part lengthened_by(const pb_live_searcher *searcher, path_part part, bool ahead,
                               uint32_t most, bool while_direct) {
    while (most-- && part.weight < PB_WEIGHT_FAR &&
           (ahead ? part.last + 1 < searcher->length : part.first > 0)) {
        path_part longer = lengthened(searcher, part, ahead);
        if (while_direct && longer.weight > distance_between(&searcher->live->heuristic,
                                                             searcher->path[longer.first],
                                                             searcher->path[longer.last]))
            break;
        part = longer;
    }
    return part;
}

static void start_next_try(pb_live_searcher *searcher) {
    pb_live_mending *mending = &searcher->mending;
    path_part core = {mending->intact - 1, mending->intact - 1, 0};
    core = lengthened(searcher, core, true);
    while (mending->tries < TRIES) {
        unsigned attempt = mending->tries++;
        bool is_close = attempt == CLOSE_BY, ahead_first = attempt == AHEAD_FIRST;
        uint32_t most = is_close ? CLOSE_MOVES : MOST_MOVES_AWAY;
        path_part part = lengthened_by(searcher, core, ahead_first, most, !is_close);
        part = lengthened_by(searcher, part, !ahead_first, most, !is_close);
        if (part.weight >= PB_WEIGHT_FAR ||
            (attempt != BACK_FIRST && part.first >= searcher->astar.first &&
             part.last <= searcher->astar.last))
            continue;
        mending->allowance = (part.last - part.first) * EXPANSIONS_PER_MOVE + SPARE_EXPANSIONS;
        pb_live_astar_start_within(searcher, part.first, part.last, part.weight);
        return;
    }
    searcher->phase = PB_PHASE_ASTAR;
    pb_live_astar_start(searcher, mending->intact);
}

void pb_live_mend_start(pb_live_searcher *searcher, uint32_t intact) {
    searcher->phase = PB_PHASE_MENDING;
    searcher->mending.intact = intact;
    searcher->mending.tries = 0;
    start_next_try(searcher);
}

pb_outcome pb_live_mend_run(pb_live_searcher *searcher, uint64_t most) {
    pb_live_mending *mending = &searcher->mending;
    uint64_t before = searcher->expansions;
    uint32_t after_part = searcher->length - searcher->astar.last;
    pb_outcome outcome =
        pb_live_astar_run(searcher, most < mending->allowance ? most : mending->allowance);
    mending->allowance -= (uint32_t)(searcher->expansions - before);
    if (searcher->out_of_memory)
        return PB_OVER_BUDGET;
    if (outcome == PB_FOUND) {
        uint32_t intact = pb_live_intact_sites(searcher, searcher->length - after_part);
        if (intact == searcher->length)
            return PB_FOUND;
        pb_live_mend_start(searcher, intact);
    } else if (outcome == PB_NO_PATH || !mending->allowance) {
        start_next_try(searcher);
    }
    return PB_OVER_BUDGET;
}
