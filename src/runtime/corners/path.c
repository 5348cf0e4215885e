/* Writes out a route: follows each half up its hub's tree, and fills in the cells of each leg. */
#include "runtime/corners/route.h"

#ifdef PB_MODERN
#include <immintrin.h>
#endif

enum {
    CORNER_TURNS = 256, /* of each half, that are gathered at once */
    CORNER_BURST = 32,  /* cells that are written without asking how long the leg is */
};

/* Marks the place at which a link arrives. */
#define BY_LINK (UINT32_C(1) << 31)

typedef struct hub_tree {
    const uint8_t *nodes;
    bool wide;
} hub_tree;

/* Where the path has got to. */
typedef struct leg_writer {
    const pb_leg_grid *grid;
    pb_path_writer *path;
    pb_xy at;
} leg_writer;

static bool find_hub_tree(const pb_corners_view *corners, const pb_corner_route *route,
                          unsigned half, hub_tree *tree) {
    if (route->hub >= corners->hub_count)
        return false;
    size_t index = route->hub + (half && corners->one_way ? (size_t)corners->hub_count : 0);
    uint32_t first = pb_get32(corners->tree_first + index * 4);
    if ((uint64_t)first + route->nodes[half] >= corners->node_count)
        return false;
    tree->nodes = corners->trees + first * pb_corner_node_bytes(corners->wide);
    tree->wide = corners->wide;
    return true;
}

/* Moves to the node's parent, and returns the node's place, with BY_LINK if a link joins the two.
 * A parent's number is lower than its child's, so even a damaged tree leads to the hub. */
PB_SPECIALISED uint32_t climb_tree(hub_tree tree, uint32_t *node) {
    const uint8_t *at = tree.nodes + *node * pb_corner_node_bytes(tree.wide);
    uint32_t up = pb_corner_number(at + 4, tree.wide);
    *node = up / 2 < *node ? up / 2 : 0;
    return (pb_get32(at) & ~BY_LINK) | up << 31;
}

/* The goal's half is stored as the way from the goal, so its legs are taken tail first. */
static bool write_turns(leg_writer *writer, const uint32_t *places, size_t count, bool tail_first) {
    const pb_leg_grid *grid = writer->grid;
    for (size_t i = 0; i < count && !pb_path_is_enough(writer->path); i++) {
        pb_xy to = pb_xy_of_place(grid, places[i]);
        if (!pb_xy_is_inside(grid, to))
            return false;
        pb_leg leg = pb_leg_between(grid->diagonals, writer->at, to);
        writer->at = to;
        if (places[i] & BY_LINK) {
            pb_write_move(writer->path, pb_site_of_xy(grid, to));
        } else if (tail_first) {
            pb_write_steps(writer->path, leg.tail, leg.tail_steps);
            pb_write_steps(writer->path, leg.lead, leg.lead_steps);
        } else {
            pb_write_steps(writer->path, leg.lead, leg.lead_steps);
            pb_write_steps(writer->path, leg.tail, leg.tail_steps);
        }
    }
    return true;
}

static bool write_up(leg_writer *writer, hub_tree tree, uint32_t node) {
    for (uint32_t link = 0; !pb_path_is_enough(writer->path);) {
        bool at_hub = node == 0;
        uint32_t marked = climb_tree(tree, &node), place = (marked & ~BY_LINK) | link;
        if (!write_turns(writer, &place, 1, false))
            return false;
        if (at_hub)
            break;
        link = marked & BY_LINK;
    }
    return true;
}

/* Writes the last `count` nodes of the way down to `node`. */
static bool write_down(leg_writer *writer, hub_tree tree, uint32_t node, size_t count,
                       uint32_t places[CORNER_TURNS]) {
    for (; count > CORNER_TURNS; count /= 2) {
        uint32_t middle = node;
        for (size_t i = 0; i < count / 2; i++)
            climb_tree(tree, &middle);
        if (!write_down(writer, tree, middle, count - count / 2, places))
            return false;
    }
    for (size_t i = count; i-- > 0;)
        places[i] = climb_tree(tree, &node);
    return write_turns(writer, places, count, true);
}

/* Any route, in any form. */
static bool write_route(const pb_corners_view *corners, const pb_corner_route *route,
                        const hub_tree trees[2], pb_path_writer *path) {
    const pb_leg_grid *grid = &corners->grid;
    leg_writer writer = {grid, path, route->ends[0]};
    uint32_t goal = pb_place_of_xy(grid, route->ends[1]), places[CORNER_TURNS];
    if (route->shape == PB_ONE_LEG)
        return write_turns(&writer, &goal, 1, false);
    places[0] = pb_place_of_xy(grid, route->jump_points[0]);
    if (!write_turns(&writer, places, 1, false))
        return false;
    if (route->shape == PB_THROUGH_HUB) {
        if (!write_up(&writer, trees[0], route->nodes[0]))
            return false;
        if (pb_path_is_enough(path))
            return true;
        size_t depth = 0;
        for (uint32_t node = route->nodes[1]; node; depth++)
            climb_tree(trees[1], &node);
        uint32_t last = pb_place_of_xy(grid, route->jump_points[1]);
        if (!write_down(&writer, trees[1], route->nodes[1], depth, places) ||
            !write_turns(&writer, &last, 1, true))
            return false;
    }
    return write_turns(&writer, &goal, 1, true);
}

bool pb_write_corner_route(const pb_corners_view *corners, const pb_corner_route *route,
                           pb_path_writer *writer) {
    hub_tree trees[2] = {{NULL, false}, {NULL, false}};
    if (route->shape == PB_THROUGH_HUB && !(find_hub_tree(corners, route, 0, &trees[0]) &&
                                            find_hub_tree(corners, route, 1, &trees[1])))
        return false;
    return write_route(corners, route, trees, writer);
}
