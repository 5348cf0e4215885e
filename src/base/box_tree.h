/* A tree of bounding boxes, which finds the items near a box or a segment. Its size follows the
 * number of items, however far apart they lie. */
#ifndef PB_BASE_BOX_TREE_H
#define PB_BASE_BOX_TREE_H

#include <stddef.h>
#include <stdint.h>

#include "base/plane.h"

/* Nodes are in depth-first order, so a walk needs no stack. */
typedef struct pb_box_node {
    pb_xy_box box;
    uint32_t after; /* the first node that is not below this one */
    uint32_t item;  /* UINT32_MAX unless it is a leaf */
} pb_box_node;

typedef struct pb_box_tree {
    pb_box_node *nodes; /* its owner frees these */
    uint32_t count;
} pb_box_tree;

typedef pb_xy_box pb_box_of(const void *items, size_t index);

/* False when out of memory. */
bool pb_box_tree_build(pb_box_tree *tree, const void *items, size_t count, pb_box_of *box_of);

/* A search for the items whose boxes meet both a box and a strip along a line. */
typedef struct pb_box_walk {
    const pb_box_tree *tree;
    uint32_t next;
    pb_xy_box box;
    pb_xy origin, along;
    double slack;
} pb_box_walk;

static inline pb_box_walk pb_walk_box(const pb_box_tree *tree, pb_xy_box box) {
    return (pb_box_walk){.tree = tree, .box = box};
}

/* Finds at least the items within `reach` of segment a-b. */
static inline pb_box_walk pb_walk_segment(const pb_box_tree *tree, pb_xy a, pb_xy b, double reach) {
    pb_xy along = pb_xy_sub(b, a);
    return (pb_box_walk){.tree = tree,
                         .box = pb_xy_box_around(a, b, reach),
                         .origin = a,
                         .along = along,
                         .slack = 2 * reach * (fabs(along.x) + fabs(along.y))};
}

static inline bool pb_walk_meets(const pb_box_walk *walk, const pb_xy_box *box) {
    pb_xy low = pb_xy_sub(box->low, walk->origin), high = pb_xy_sub(box->high, walk->origin);
    double off_line = pb_xy_cross(walk->along, pb_xy_step(low, high, 1));
    double breadth =
        fabs(walk->along.x) * (high.y - low.y) + fabs(walk->along.y) * (high.x - low.x);
    return pb_xy_boxes_meet(&walk->box, box) & (fabs(off_line) <= breadth + walk->slack);
}

/* False after the last item. */
static inline bool pb_walk_next(pb_box_walk *walk, uint32_t *item) {
    for (uint32_t at = walk->next; at < walk->tree->count;) {
        const pb_box_node *node = &walk->tree->nodes[at++];
        if (!pb_walk_meets(walk, &node->box)) {
            at = node->after;
        } else if (node->item != UINT32_MAX) {
            walk->next = at;
            *item = node->item;
            return true;
        }
    }
    return false;
}

/* The box of the item that was found last. */
static inline const pb_xy_box *pb_walk_found(const pb_box_walk *walk) {
    return &walk->tree->nodes[walk->next - 1].box;
}

#endif
