/* Pulls each path of a hub's tree taut, and lays out the nodes that are left. */
#include "bake/corners/trees.h"

#include "base/array.h"
#include "engine/scratch.h"

/* What is worked out for each member of the tree. */
typedef struct pulled {
    pb_leg_cell at;
    uint32_t up;             /* the farthest member towards the hub that one leg or link reaches */
    uint32_t below;          /* the nodes of its subtree, with itself; 0 if it is no node */
    uint32_t heaviest_child; /* 0 if none */
    uint32_t node, next_node;
    bool by_link;
} pulled;

static bool is_leg(const pb_leg_grid *legs, const pb_hub_member *members, const pulled *all,
                   uint32_t from, uint32_t to) {
    return members[from].weight - members[to].weight ==
               pb_leg_weight(legs, all[from].at, all[to].at) &&
           pb_leg_is_clear(legs, all[from].at, all[to].at);
}

static bool ends_link(const pb_corner_grid *grid, uint32_t corner) {
    return grid->map->arc_count &&
           grid->jump_points[grid->first_jump[corner]].arrivals == PB_ANY_ARRIVAL;
}

/* Returns the direction of the member's first step. */
static unsigned pull_member(const pb_corner_grid *grid, const pb_hub_member *members, pulled *all,
                            uint32_t m) {
    uint32_t up = members[m].parent;
    all[m] = (pulled){.at = grid->corners[members[m].node], .up = up};
    if (m == 0)
        return PB_NO_STEP;
    if (ends_link(grid, members[m].node) && !is_leg(&grid->legs, members, all, m, up)) {
        all[m].by_link = true;
        return PB_NO_STEP;
    }
    while (up && is_leg(&grid->legs, members, all, m, all[up].up))
        up = all[up].up;
    all[m].up = up;
    pb_leg leg = pb_leg_between(grid->legs.diagonals, all[m].at, all[up].at);
    return leg.lead_steps ? leg.lead : leg.tail;
}

/* Each node's largest subtree comes straight after it, so that a path reads few stretches. */
static void number_nodes(const pb_leg_grid *legs, pulled *all, uint32_t count,
                         pb_turn_node *nodes) {
    for (uint32_t m = 0; m < count; m++) {
        pulled *own = &all[m], *parent = &all[own->up];
        if (!own->below)
            continue;
        if (m && parent->heaviest_child == m) {
            own->node = parent->node + 1;
        } else if (m) {
            own->node = parent->next_node;
            parent->next_node += own->below;
        }
        own->next_node = own->node + 1 + (own->heaviest_child ? all[own->heaviest_child].below : 0);
        nodes[own->node] =
            (pb_turn_node){pb_place_of_cell(legs, own->at), 2 * parent->node + own->by_link};
    }
}

static pb_status make_tree(pb_worker *worker, const pb_corner_grid *grid, pb_hub_tree tree,
                           pb_turn_tree *turns) {
    pb_departure *departures = turns->departures;
    size_t mark = pb_scratch_mark(worker);
    pulled *all = PB_TAKE(worker, pulled, tree.count);
    if (!all)
        return PB_ERR_MEMORY;
    for (uint32_t m = 0; m < tree.count; m++) {
        uint32_t corner = tree.members[m].node, listed = 0;
        departures[m] = pull_member(grid, tree.members, all, m);
        for (uint32_t j = grid->first_jump[corner]; j < grid->first_jump[corner + 1]; j++)
            listed += pb_jump_point_takes(grid->jump_points[j], departures[m]);
        all[departures[m] == PB_NO_STEP ? m : all[m].up].below |= listed != 0;
        turns->entries += listed;
        if (tree.members[m].weight > turns->heaviest)
            turns->heaviest = tree.members[m].weight;
    }
    for (uint32_t m = tree.count; m-- > 1;) {
        pulled *parent = &all[all[m].up];
        if (!all[m].below)
            continue;
        parent->below += all[m].below + !parent->below;
        if (!parent->heaviest_child || all[m].below > all[parent->heaviest_child].below)
            parent->heaviest_child = m;
    }
    turns->count = all[0].below;
    if (!PB_RESIZE(turns->nodes, turns->count))
        return PB_ERR_MEMORY;
    number_nodes(&grid->legs, all, tree.count, turns->nodes);
    for (uint32_t m = 0; m < tree.count; m++)
        departures[m] += 16 * all[departures[m] == PB_NO_STEP ? m : all[m].up].node;
    pb_scratch_rewind(worker, mark);
    return PB_OK;
}

typedef struct batch {
    const pb_turn_trees *trees;
    size_t first;
} batch;

static pb_status make_range(pb_worker *worker, size_t begin, size_t end, void *context) {
    const batch *b = context;
    const pb_hubs *hubs = b->trees->hubs;
    pb_status status = PB_OK;
    for (size_t way = 0; way < hubs->ways; way++)
        for (size_t rank = b->first + begin; rank < b->first + end && status == PB_OK; rank++) {
            pb_hub_tree *tree = &hubs->trees[way][rank];
            status =
                make_tree(worker, b->trees->grid, *tree, &b->trees->all[way * hubs->nodes + rank]);
            free(tree->members);
            tree->members = NULL;
        }
    return status == PB_OK ? pb_advance(worker, 0) : status;
}

pb_status pb_make_turn_trees(pb_worker *worker, size_t begin, size_t end, void *context) {
    enum { MOST_TASKS = 256 };
    pb_turn_trees *trees = context;
    const pb_hubs *hubs = trees->hubs;
    if (!trees->all && !(trees->all = calloc((size_t)hubs->ways * hubs->nodes, sizeof *trees->all)))
        return PB_ERR_MEMORY;
    size_t members = 0;
    for (size_t way = 0; way < hubs->ways; way++)
        for (size_t rank = begin; rank < end; rank++)
            members += hubs->trees[way][rank].count;
    pb_departure *next = NULL;
    if (!PB_RESIZE(trees->blocks, trees->block_count + 1) || !PB_RESIZE(next, members))
        return PB_ERR_MEMORY;
    trees->blocks[trees->block_count++] = next;
    for (size_t way = 0; way < hubs->ways; way++)
        for (size_t rank = begin; rank < end; rank++) {
            trees->all[way * hubs->nodes + rank].departures = next;
            next += hubs->trees[way][rank].count;
        }
    return pb_for(worker, end - begin, (end - begin) / MOST_TASKS + 1, make_range,
                  &(batch){trees, begin});
}

void pb_turn_trees_free(pb_turn_trees *trees) {
    for (size_t i = 0; trees->all && i < (size_t)trees->hubs->ways * trees->hubs->nodes; i++)
        free(trees->all[i].nodes);
    for (size_t i = 0; i < trees->block_count; i++)
        free(trees->blocks[i]);
    free(trees->all);
    free(trees->blocks);
    *trees = (pb_turn_trees){0};
}
