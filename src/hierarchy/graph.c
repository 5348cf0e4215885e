/* Lists a map's moves, and decides how wide a lane must be. */
#include "hierarchy/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/pages.h"
#include "engine/scratch.h"
#include "kernels/matrix.h"
#include "map/components.h"

#define UNSEEN UINT32_MAX

enum { SITES_AT_ONCE = 1 << 14, FETCH_DISTANCE = 8 };

/* Once this is true it stays so for the run, so a task need only ask for the status at its end. */
static bool is_cancelled(pb_worker *worker, uint32_t step) {
    enum { STEPS_AT_ONCE = 1 << 16 };
    return step % STEPS_AT_ONCE == STEPS_AT_ONCE - 1 && pb_advance(worker, 0) != PB_OK;
}

/* Breadth-first trees of paths. Costs stop rising at PB_MIN_PLUS_FAR. */
typedef struct forest {
    pb_worker *worker;
    const pb_map *map;
    const uint32_t *strong; /* by site; NULL on a symmetric map */
    uint32_t *cost;         /* by site */
    pb_site *queue;
} forest;

static uint32_t add_capped(uint64_t a, uint64_t b) {
    return a + b < PB_MIN_PLUS_FAR ? (uint32_t)(a + b) : PB_MIN_PLUS_FAR;
}

/* The dearest path in a tree from the hub over its strong component. */
static uint32_t depth_from(const forest *trees, pb_site hub, uint32_t *size) {
    uint32_t depth = trees->cost[hub] = 0, found = 1;
    trees->queue[0] = hub;
    for (uint32_t at = 0; at < found; at++) {
        if (is_cancelled(trees->worker, at)) {
            depth = PB_MIN_PLUS_FAR;
            break;
        }
        const pb_map *map = trees->map;
        if (!map->directions && map->first_arc && at + 2 * FETCH_DISTANCE < found) {
            const uint32_t soon = map->first_arc[trees->queue[at + FETCH_DISTANCE]];
            __builtin_prefetch(&map->first_arc[trees->queue[at + 2 * FETCH_DISTANCE]]);
            __builtin_prefetch(&map->arc_head[soon]);
            __builtin_prefetch(&map->arc_weight[soon]);
        }
        pb_site site = trees->queue[at];
        depth = trees->cost[site] > depth ? trees->cost[site] : depth;
        for (pb_move_cursor move = pb_moves_from(trees->map, site);
             pb_next_move(trees->map, &move);) {
            if (trees->cost[move.to] != UNSEEN ||
                (trees->strong && trees->strong[move.to] != trees->strong[hub]))
                continue;
            trees->cost[move.to] = add_capped(trees->cost[site], move.weight);
            trees->queue[found++] = move.to;
        }
    }
    *size = found;
    return depth;
}

/* Bounds the way from any site of the last tree back to its hub, by a few sweeps against the order
 * in which the tree grew. Where they don't get everyone home, no path has more steps than sites. */
static uint32_t depth_back(const forest *trees, uint32_t size, pb_weight dearest) {
    enum { SWEEPS = 16 };
    uint32_t depth = 0, left = size - 1, strong = trees->strong[trees->queue[0]];
    for (uint32_t at = 1; at < size; at++)
        trees->cost[trees->queue[at]] = PB_MIN_PLUS_FAR;
    for (unsigned sweep = 0; sweep < SWEEPS && left; sweep++)
        for (uint32_t step = 1; step < size; step++) {
            if (is_cancelled(trees->worker, step))
                return PB_MIN_PLUS_FAR;
            pb_site site = trees->queue[sweep % 2 ? size - step : step];
            uint32_t cost = trees->cost[site];
            if (cost < PB_MIN_PLUS_FAR)
                continue;
            for (pb_move_cursor move = pb_moves_from(trees->map, site);
                 pb_next_move(trees->map, &move);)
                if (trees->strong[move.to] == strong && trees->cost[move.to] + move.weight < cost)
                    cost = (uint32_t)(trees->cost[move.to] + move.weight);
            if (cost == PB_MIN_PLUS_FAR)
                continue;
            trees->cost[site] = cost;
            depth = cost > depth ? cost : depth;
            left--;
        }
    return add_capped(depth, (uint64_t)left * dearest);
}

/* Any site gets to any other of its strong component by way of the hub, and a path crosses each
 * strong component once at most. */
static uint32_t bound_paths(const forest *trees, pb_weight dearest) {
    uint32_t bound = 0, size;
    memset(trees->cost, 0xff, trees->map->layout.sites * sizeof *trees->cost);
    for (pb_site hub = 0; hub < trees->map->layout.sites && bound < PB_MIN_PLUS_FAR; hub++) {
        if (is_cancelled(trees->worker, hub))
            break;
        if (trees->cost[hub] != UNSEEN || !pb_site_is_open(trees->map, hub))
            continue;
        uint64_t depth = depth_from(trees, hub, &size);
        if (trees->strong)
            bound = add_capped(bound, depth + depth_back(trees, size, dearest) + dearest);
        else if (2 * depth > bound)
            bound = add_capped(depth, depth);
    }
    return bound;
}

/* With tie bits, and capped at PB_MIN_PLUS_FAR. */
static uint32_t shifted_bound(const pb_arc_graph *graph, double weight) {
    double shifted = ldexp(weight + (graph->tie_bits != 0), (int)graph->tie_bits);
    return shifted < PB_MIN_PLUS_FAR ? (uint32_t)shifted : PB_MIN_PLUS_FAR;
}

/* Looks for a closer bound only where that might narrow the lanes, which for labels go down to 16
 * bits. */
pb_status pb_arc_graph_narrow(pb_worker *worker, pb_arc_graph *graph) {
    enum { LIGHT_MOVE = INT16_MAX / 16 };
    const pb_map *map = graph->map;
    const pb_weight dearest = graph->dearest;
    const uint32_t move = shifted_bound(graph, (double)dearest);
    if (graph->wide ||
        graph->path_bound < (graph->for_labels && move <= LIGHT_MOVE ? INT16_MAX : PB_MIN_PLUS_FAR))
        return PB_OK;
    pb_components components = {0};
    if (!map->symmetric && pb_components_find(map, &components, NULL) != PB_OK)
        return PB_ERR_MEMORY;
    uint32_t *room = malloc(((size_t)map->layout.sites + map->nodes) * sizeof *room);
    pb_status status = room ? PB_OK : PB_ERR_MEMORY;
    if (room) {
        forest trees = {worker, map, components.strong, room, room + map->layout.sites};
        uint32_t bound = shifted_bound(graph, bound_paths(&trees, dearest));
        graph->path_bound = bound < graph->path_bound ? bound : graph->path_bound;
        graph->wide = graph->path_bound == PB_MIN_PLUS_FAR;
    }
    free(room);
    pb_components_free(&components);
    return status == PB_OK ? pb_advance(worker, 0) : status;
}

typedef struct move_tally {
    size_t moves;
    uint32_t most_moves, free_sites;
    pb_weight dearest;
    pb_weight longest; /* no path without loops weighs more */
} move_tally;

static void add_tally(move_tally *sum, move_tally part) {
    sum->moves += part.moves;
    sum->most_moves = part.most_moves > sum->most_moves ? part.most_moves : sum->most_moves;
    sum->free_sites += part.free_sites;
    sum->dearest = part.dearest > sum->dearest ? part.dearest : sum->dearest;
    sum->longest += part.longest;
}

static move_tally tally_moves(const pb_map *map, size_t begin, size_t end, size_t stride) {
    move_tally sum = {0};
    for (size_t site = begin; site < end; site += stride) {
        move_tally here = {0};
        for (pb_move_cursor move = pb_moves_from(map, (pb_site)site); pb_next_move(map, &move);) {
            here.dearest = move.weight > here.dearest ? move.weight : here.dearest;
            here.free_sites |= !move.weight;
            here.most_moves++;
        }
        here.moves = here.most_moves;
        here.longest = here.dearest;
        add_tally(&sum, here);
    }
    return sum;
}

typedef struct survey {
    const pb_map *map;
    move_tally *parts;
} survey;

static pb_status survey_sites(pb_worker *worker, size_t begin, size_t end, void *context) {
    const survey *work = context;
    work->parts[begin / SITES_AT_ONCE] = tally_moves(work->map, begin, end, 1);
    return pb_advance(worker, 0);
}

static void take_tally(pb_arc_graph *graph, move_tally tally) {
    graph->sides = graph->map->symmetric ? 1 : 2;
    graph->arc_count = tally.moves;
    graph->most_moves = tally.most_moves;
    if (graph->for_labels && tally.free_sites)
        graph->tie_bits = 32 - (unsigned)__builtin_clz(tally.free_sites);
}

pb_status pb_arc_graph_tally(pb_worker *worker, pb_arc_graph *graph) {
    const size_t sites = graph->map->layout.sites, parts = sites / SITES_AT_ONCE + 1;
    survey work = {graph->map, PB_TAKE_ZEROED(worker, move_tally, parts)};
    pb_status status =
        work.parts ? pb_for(worker, sites, SITES_AT_ONCE, survey_sites, &work) : PB_ERR_MEMORY;
    if (status != PB_OK)
        return status;
    move_tally all = {0};
    for (size_t part = 0; part < parts; part++)
        add_tally(&all, work.parts[part]);
    take_tally(graph, all);
    if (graph->tie_bits && all.longest >= PB_WEIGHT_FAR >> graph->tie_bits)
        return pb_worker_fail(worker, PB_ERR_LIMIT,
                              "the map has zero-cost moves among costs too large to break their "
                              "ties; round the costs, or give those moves a small one");
    graph->dearest = all.dearest;
    graph->path_bound = shifted_bound(graph, (double)all.dearest * graph->map->nodes);
    graph->wide = shifted_bound(graph, (double)all.dearest) == PB_MIN_PLUS_FAR;
    return PB_OK;
}

pb_status pb_arc_graph_survey(pb_worker *worker, void *context) {
    pb_status status = pb_arc_graph_tally(worker, context);
    return status == PB_OK ? pb_arc_graph_narrow(worker, context) : status;
}

/* The bound that a survey finds is some four times the side of a square of the nodes. */
void pb_arc_graph_guess(pb_arc_graph *graph, bool to_be_listed) {
    enum { SAMPLED_SITES = 1 << 14 };
    const pb_map *map = graph->map;
    const size_t stride = to_be_listed ? 1 : map->layout.sites / SAMPLED_SITES | 1;
    move_tally tally = tally_moves(map, 0, map->layout.sites, stride);
    tally.moves *= stride;
    take_tally(graph, tally);
    graph->path_bound =
        shifted_bound(graph, 4 * (double)tally.longest * (double)stride / sqrt(map->nodes));
    graph->wide = graph->path_bound == PB_MIN_PLUS_FAR;
}

static size_t side_bytes(const pb_arc_graph *graph) {
    return ((size_t)graph->map->layout.sites + 2) * sizeof(size_t) +
           graph->arc_count * (pb_lane_size(graph->wide) + sizeof(pb_site));
}

size_t pb_arc_graph_bytes(const pb_arc_graph *graph) {
    return graph->sides * side_bytes(graph);
}

/* A graph's arcs start where the map's do. NULL on a grid. */
static const uint32_t *known_firsts(const pb_map *map) {
    return map->directions ? NULL : map->first_arc;
}

static pb_status list_forward(pb_worker *worker, size_t begin, size_t end, void *context) {
    const pb_arc_graph graph = *(const pb_arc_graph *)context;
    const pb_arc_lists lists = graph.arcs[PB_FORWARD];
    const uint32_t *known = known_firsts(graph.map);
    for (size_t site = begin; known && site < end; site++)
        lists.first[site + 1] = known[site + 1];
    size_t arc = known ? known[begin] : lists.first[begin];
    for (size_t site = begin; site < end; site++)
        for (pb_move_cursor move = pb_moves_from(graph.map, (pb_site)site);
             pb_next_move(graph.map, &move); arc++) {
            lists.other_end[arc] = move.to;
            pb_set_lane(lists.weights, arc,
                        move.weight << graph.tie_bits | (graph.tie_bits && !move.weight),
                        graph.wide);
        }
    return pb_advance(worker, 0);
}

static void list_backward(pb_worker *worker, const pb_arc_graph *graph, pb_arc_lists forward,
                          pb_arc_lists lists) {
    uint32_t sites = graph->map->layout.sites;
    for (size_t arc = 0; arc < graph->arc_count; arc++)
        lists.first[forward.other_end[arc] + 2]++;
    for (pb_site site = 0; site < sites; site++)
        lists.first[site + 2] += lists.first[site + 1];
    for (pb_site site = 0; site < sites && !is_cancelled(worker, site); site++)
        for (size_t arc = forward.first[site]; arc < forward.first[site + 1]; arc++) {
            size_t place = lists.first[forward.other_end[arc] + 1]++;
            lists.other_end[place] = site;
            pb_set_lane(lists.weights, place, pb_lane_at(forward.weights, arc, graph->wide),
                        graph->wide);
        }
}

pb_status pb_arc_graph_list(pb_worker *worker, void *context) {
    pb_arc_graph *graph = context;
    for (unsigned side = 0; side < graph->sides; side++) {
        pb_arc_lists *lists = &graph->arcs[side];
        lists->first = pb_pages_alloc(side_bytes(graph));
        if (!lists->first)
            return PB_ERR_MEMORY;
        lists->weights = lists->first + graph->map->layout.sites + 2;
        lists->other_end =
            (pb_site *)((char *)lists->weights + graph->arc_count * pb_lane_size(graph->wide));
    }
    size_t *first = graph->arcs[PB_FORWARD].first;
    for (pb_site site = 0; !known_firsts(graph->map) && site < graph->map->layout.sites; site++)
        first[site + 1] = first[site] + pb_move_count(graph->map, site);
    pb_status status = pb_for(worker, graph->map->layout.sites, SITES_AT_ONCE, list_forward, graph);
    if (graph->sides == 1)
        graph->arcs[PB_BACKWARD] = graph->arcs[PB_FORWARD];
    else if (status == PB_OK)
        list_backward(worker, graph, graph->arcs[PB_FORWARD], graph->arcs[PB_BACKWARD]);
    return pb_advance(worker, 0);
}

void pb_arc_graph_free(pb_arc_graph *graph) {
    for (unsigned side = 0; side < graph->sides; side++)
        pb_pages_free(graph->arcs[side].first, side_bytes(graph));
    memset(graph->arcs, 0, sizeof graph->arcs);
}
