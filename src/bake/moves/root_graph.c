/* Turns a map into the graph that the bake starts from, with its nodes in rank order. */
#include "bake/moves/graph.h"
#include "engine/scratch.h"

enum { GRAIN = 4096 };

typedef struct weight_range {
    pb_weight cheapest, dearest;
} weight_range;

typedef struct builder {
    const pb_map *map;
    const pb_order *order;
    pb_root_graph *root;
    /* Ties could send a path round a loop of free arcs for ever. So a free arc costs 1, and other
     * costs are multiplied by more than a path can have free arcs. */
    pb_weight tie_factor;
    weight_range *ranges; /* by block of GRAIN ranks */
} builder;

/* Each selector takes one arc, and adds PB_MAX_DEGREE. */
static uint32_t selectors_for(uint32_t moves) {
    return moves > PB_MAX_DEGREE ? (moves - 2) / (PB_MAX_DEGREE - 1) : 0;
}

/* A node's arcs to its selectors and then its moves are dealt out in turn: the first eight to the
 * node, the next eight to its first selector, and so on, which makes a shallow tree. */
static uint32_t arc_of_entry(const pb_root_graph *root, uint32_t rank, uint32_t selector,
                             uint32_t entry) {
    uint32_t holder = entry < PB_MAX_DEGREE ? rank : selector + entry / PB_MAX_DEGREE - 1;
    return root->graph.lanes.out.first[holder] + entry % PB_MAX_DEGREE;
}

static void note_move(const pb_root_graph *root, uint32_t arc, uint32_t move) {
    if (root->move_of_arc)
        root->move_of_arc[arc] = move;
}

static pb_status fill_arcs(pb_worker *worker, size_t begin, size_t end, void *context) {
    const builder *b = context;
    const pb_map map = *b->map;
    const pb_root_graph root = *b->root;
    pb_lane_arcs out = root.graph.lanes.out;
    weight_range range = {PB_WEIGHT_FAR, 0};
    uint32_t selector = pb_first_selector(&root, (uint32_t)begin);
    for (uint32_t rank = (uint32_t)begin; rank < end; rank++) {
        pb_site site = b->order->site_of_rank[rank];
        uint32_t selectors = selectors_for(pb_move_count(&map, site)), entry = 0;
        for (; entry < selectors; entry++) {
            uint32_t arc = arc_of_entry(&root, rank, selector, entry);
            pb_set_arc(&out, arc, selector + entry, 1U << entry % PB_MAX_DEGREE, 0);
            note_move(&root, arc, PB_SELECTOR | (selector + entry));
        }
        for (pb_move_cursor move = pb_moves_from(&map, site); pb_next_move(&map, &move); entry++) {
            uint32_t arc = arc_of_entry(&root, rank, selector, entry);
            uint32_t bit = root.move_of_arc ? entry % PB_MAX_DEGREE : move.number;
            pb_weight cost = move.weight ? move.weight * b->tie_factor : 1;
            pb_set_arc(&out, arc, b->order->rank_of_site[move.to], 1U << bit, cost);
            note_move(&root, arc, move.number);
            range.cheapest = cost < range.cheapest ? cost : range.cheapest;
            range.dearest = cost > range.dearest ? cost : range.dearest;
        }
        selector += selectors;
    }
    b->ranges[begin / GRAIN] = range;
    return pb_advance(worker, 0);
}

static pb_status lay_out_arcs(pb_worker *worker, const builder *b, bool high) {
    const pb_map *map = b->map;
    pb_root_graph *root = b->root;
    uint64_t selectors = 0, moves = 0;
    for (pb_site site = 0; site < map->layout.sites; site++) {
        uint32_t count = pb_move_count(map, site);
        moves += count;
        selectors += selectors_for(count);
    }
    if (root->ranks + selectors > PB_MAX_LANE_NODES)
        return pb_worker_fail(
            worker, PB_ERR_LIMIT,
            "the map has too many arcs to bake: its nodes, and one more for every "
            "seven arcs past a node's eighth, may number 16,777,216");

    uint32_t sources = root->graph.lanes.nodes = root->graph.lanes.core =
        root->ranks + (uint32_t)selectors;
    root->graph.source = PB_TAKE(worker, uint32_t, sources);
    root->owner = PB_TAKE(worker, uint32_t, selectors);
    if (map->first_arc)
        root->move_of_arc = PB_TAKE(worker, uint32_t, moves + selectors);
    if (!root->graph.source || !root->owner || (map->first_arc && !root->move_of_arc) ||
        pb_take_arcs(worker, sources, moves + selectors, high, &root->graph.lanes.out) != PB_OK)
        return PB_ERR_MEMORY;

    uint32_t *first = root->graph.lanes.out.first, selector = root->ranks;
    first[0] = 0;
    for (uint32_t rank = 0; rank < root->ranks; rank++) {
        uint32_t left = pb_move_count(map, b->order->site_of_rank[rank]), holder = rank;
        for (left += selectors_for(left); left > PB_MAX_DEGREE; left -= PB_MAX_DEGREE) {
            first[holder + 1] = PB_MAX_DEGREE;
            holder = selector++;
            root->owner[holder - root->ranks] = rank;
        }
        first[holder + 1] = left;
    }
    for (uint32_t source = 0; source < sources; source++) {
        root->graph.source[source] = source;
        first[source + 1] += first[source];
    }
    return PB_OK;
}

static pb_status fail_ties(pb_worker *worker) {
    return pb_worker_fail(worker, PB_ERR_LIMIT,
                          "the map's costs are too large to bake together with so many zero-cost "
                          "arcs; scale the costs down, or give those arcs a small cost");
}

/* Sets the tie factor, and *high to whether an arc may need more than 32 bits. */
static pb_status weigh_arcs(pb_worker *worker, builder *b, bool *high) {
    const pb_map *map = b->map;
    pb_weight dearest =
        map->terrain_count ? pb_highest_price(&map->terrains[map->terrain_count]) : 0;
    uint32_t free_arcs = 0;
    for (uint32_t arc = 0; arc < map->arc_count; arc++) {
        dearest = map->arc_weight[arc] > dearest ? map->arc_weight[arc] : dearest;
        free_arcs += map->arc_weight[arc] == 0;
    }
    b->tie_factor = free_arcs < map->nodes ? free_arcs + 1 : map->nodes;
    if (b->tie_factor > 1 && dearest > PB_WEIGHT_FAR / b->tie_factor)
        return fail_ties(worker);
    *high = dearest * b->tie_factor > UINT32_MAX;
    return PB_OK;
}

/* A selector's path may be one arc longer than any real node's. */
static pb_status choose_lane_width(pb_worker *worker, const builder *b,
                                   const pb_components *components) {
    pb_root_graph *root = b->root;
    uint32_t steps = b->map->symmetric && b->order->most_steps ? b->order->most_steps : root->ranks;
    if (root->dearest < (PB_FAR_32 - 2) / ((pb_weight)steps + 1))
        return PB_OK;
    pb_weight bound;
    pb_status status = pb_bound_paths(worker, root, components, b->order, &bound);
    if (status != PB_OK)
        return status;
    root->wide = bound + root->dearest >= PB_FAR_32 - 2;
    /* Without the tie factor, the map has made sure of this. */
    return b->tie_factor > 1 && bound + root->dearest >= PB_FAR_64 - 2 ? fail_ties(worker) : PB_OK;
}

pb_status pb_root_graph_make(pb_worker *worker, const pb_map *map, const pb_components *components,
                             const pb_order *order, pb_root_graph *root) {
    *root =
        (pb_root_graph){.graph.end = map->nodes, .ranks = map->nodes, .cheapest = PB_WEIGHT_FAR};
    size_t blocks = ((size_t)map->nodes + GRAIN - 1) / GRAIN;
    builder b = {map, order, root, 1, PB_TAKE(worker, weight_range, blocks)};
    bool high = false;
    pb_status status = b.ranges ? weigh_arcs(worker, &b, &high) : PB_ERR_MEMORY;
    if (status == PB_OK)
        status = lay_out_arcs(worker, &b, high);
    if (status == PB_OK)
        status = pb_for(worker, map->nodes, GRAIN, fill_arcs, &b);
    if (status != PB_OK)
        return status;
    for (const weight_range *range = b.ranges; range < b.ranges + blocks; range++) {
        root->cheapest = range->cheapest < root->cheapest ? range->cheapest : root->cheapest;
        root->dearest = range->dearest > root->dearest ? range->dearest : root->dearest;
    }

    pb_lane_graph *lanes = &root->graph.lanes;
    if (map->symmetric && lanes->nodes == root->ranks)
        lanes->in = lanes->out;
    else
        status = pb_add_in_arcs(worker, lanes);
    return status == PB_OK ? choose_lane_width(worker, &b, components) : status;
}

static pb_status fill_cells(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const builder *b = context;
    const pb_layout *layout = &b->map->layout;
    for (size_t rank = begin; rank < end; rank++) {
        pb_site site = b->order->site_of_rank[rank];
        b->root->cells[rank] =
            (pb_small_cell){(uint16_t)pb_site_x(layout, site), (uint16_t)pb_site_y(layout, site),
                            b->map->directions[site]};
    }
    return PB_OK;
}

pb_status pb_add_cells(pb_worker *worker, const pb_map *map, const pb_order *order,
                       pb_root_graph *root) {
    root->cells = PB_TAKE(worker, pb_small_cell, root->ranks);
    builder b = {.map = map, .order = order, .root = root};
    return root->cells ? pb_for(worker, root->ranks, GRAIN, fill_cells, &b) : PB_ERR_MEMORY;
}
