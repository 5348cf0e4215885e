/* A* for a path's repair. Unlike the solvers it prepares nothing, so an edit costs it no time. */
#include "influence/repair/detour.h"

pb_weight pb_detour_extend(const pb_detour *detour, pb_weight so_far, pb_weight move, pb_site to) {
    pb_weight sum = so_far + move;
    if (pb_detour_repels(detour, to)) {
        double more = detour->repulsion * detour->field[to];
        sum += more < (double)PB_WEIGHT_FAR ? (pb_weight)more : PB_WEIGHT_FAR;
    }
    return sum < PB_WEIGHT_FAR ? sum : PB_WEIGHT_FAR;
}

static void forget_nodes(pb_detour *detour) {
    if (detour->stamp >= UINT32_MAX - 3) {
        memset(detour->nodes, 0, detour->heuristic.map->layout.sites * sizeof *detour->nodes);
        detour->stamp = 0;
    }
    detour->stamp += 2;
    detour->open.count = 0;
}

/* Returns false without memory. */
static bool reach(pb_detour *detour, const pb_aim *aim, pb_site site, pb_site parent,
                  pb_weight weight) {
    pb_detour_node *node = &detour->nodes[site];
    if (node->stamp > detour->stamp || (node->stamp == detour->stamp && node->weight <= weight))
        return true;
    *node = (pb_detour_node){weight, parent, detour->stamp};
    pb_weight rest = pb_heuristic_bound(&detour->heuristic, aim, site);
    return pb_heap_push_growing(&detour->open,
                                (pb_heap_entry){weight + rest, pb_heap_tie((double)rest), site});
}

static pb_status trace_back(pb_detour *detour, pb_site site) {
    for (detour->path.count = 0; site != PB_NO_SITE; site = detour->nodes[site].parent) {
        pb_site *slot = pb_list_extend(&detour->path, 1, sizeof *slot);
        if (!slot)
            return PB_ERR_MEMORY;
        *slot = site;
    }
    return PB_OK;
}

pb_status pb_detour_search(pb_detour *detour, pb_query ends, uint64_t budget, pb_outcome *outcome) {
    const pb_map *map = detour->heuristic.map;
    pb_aim aim;
    pb_heuristic_aim(&detour->heuristic, &ends.to, 1, &aim);
    forget_nodes(detour);
    if (!reach(detour, &aim, ends.from, PB_NO_SITE, 0))
        return PB_ERR_MEMORY;
    while (detour->open.count) {
        pb_site site = pb_heap_pop(&detour->open).item;
        pb_detour_node *node = &detour->nodes[site];
        if (node->stamp != detour->stamp)
            continue;
        if (site == ends.to || !budget--) {
            *outcome = site == ends.to ? PB_FOUND : PB_OVER_BUDGET;
            return site == ends.to ? trace_back(detour, site) : PB_OK;
        }
        node->stamp++;
        detour->expansions++;
        if (detour->visited)
            detour->visited[site] = 1;
        for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);)
            if (!reach(detour, &aim, move.to, site,
                       pb_detour_extend(detour, node->weight, move.weight, move.to)))
                return PB_ERR_MEMORY;
    }
    *outcome = PB_NO_PATH;
    return PB_OK;
}
