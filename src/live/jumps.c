/* Jump point search on a live map. It takes every open cell for the cheapest, so its path is
 * shortest if that pays no more than it thought; and where it finds none, there is none. */
#include "live/searcher.h"

enum { FEW_JUMPS = 16 };

void pb_live_jumps_start(pb_live_searcher *searcher) {
    pb_search_request request = {
        searcher->query.from, &searcher->goal, 1, true, 1, UINT64_MAX, NULL};
    searcher->jump_request = request;
    searcher->phase = PB_PHASE_JUMPING;
    pb_jps_begin(&searcher->jump_search, &searcher->live->jumps, searcher->jump_state,
                 &searcher->jump_request);
}

bool pb_live_keeps_to_cheapest(const pb_live *live, const pb_site *path, uint32_t length) {
    for (uint32_t i = 0; live->costs.used > 1 && i < length; i++)
        if (live->map.terrain32[path[i]] != live->costs.cheapest && live->map.terrain32[path[i]])
            return false;
    return true;
}

static bool jumps_were_right(const pb_live *live, const pb_search_result *found) {
    if (!pb_live_keeps_to_cheapest(live, found->path, found->length))
        return false;
    pb_weight weight = 0;
    bool pays_beside = live->costs.used > 1 && pb_sides_are_priced(&live->map.rules);
    for (uint32_t i = 1; pays_beside && i < found->length; i++)
        weight += pb_live_move_weight(live, found->path[i - 1], found->path[i]);
    return weight <= found->weight;
}

static pb_outcome end_jumps(pb_live_searcher *searcher) {
    pb_search_result result;
    searcher->phase = PB_PHASE_IDLE;
    searcher->out_of_memory |= pb_jps_end(&searcher->jump_search, &result) != PB_OK;
    if (searcher->out_of_memory ||
        (result.outcome == PB_FOUND && !jumps_were_right(searcher->live, &result)))
        return PB_OVER_BUDGET;
    if (result.outcome == PB_FOUND && pb_live_reserve_path(searcher, result.length)) {
        memcpy(searcher->path, result.path, result.length * sizeof *result.path);
        searcher->length = result.length;
        searcher->cost = pb_live_cost_of(searcher->live, result.weight);
    }
    return result.outcome;
}

pb_outcome pb_live_jumps_run(pb_live_searcher *searcher, uint64_t most) {
    pb_jps_search *search = &searcher->jump_search;
    uint64_t before = search->expansions;
    bool is_over = pb_jps_run(search, most);
    searcher->expansions += search->expansions - before;
    return is_over ? end_jumps(searcher) : PB_OVER_BUDGET;
}

pb_outcome pb_live_try_a_few_jumps(pb_live_searcher *searcher) {
    if (!searcher->jumps_first || !searcher->live->changes || !searcher->live->can_jump)
        return PB_OVER_BUDGET;
    pb_live_jumps_start(searcher);
    searcher->jump_search.over_budget = !pb_jps_run(&searcher->jump_search, FEW_JUMPS);
    return end_jumps(searcher);
}
