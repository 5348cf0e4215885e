/* Builds a tree of boxes by halving the space that their centres fill. */
#include "base/box_tree.h"

#include <stdlib.h>

/* Below this depth, sets are halved by count, which bounds the recursion for any input. */
enum { DEEPEST_SPATIAL_SPLIT = 96 };

typedef struct entry {
    pb_xy centre;
    uint32_t item;
} entry;

typedef struct builder {
    pb_box_tree *tree;
    const void *items;
    pb_box_of *box_of;
} builder;

/* Returns how many entries it moved to the front: at least one, and not all. */
static size_t split(entry *entries, size_t count) {
    pb_xy_box spread = {entries->centre, entries->centre};
    for (size_t i = 1; i < count; i++)
        spread = pb_xy_box_join(spread, (pb_xy_box){entries[i].centre, entries[i].centre});
    pb_xy middle = pb_xy_mix(spread.low, spread.high, 0.5);
    bool by_x = spread.high.x - spread.low.x > spread.high.y - spread.low.y;
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        entry moved = entries[i];
        entries[i] = entries[front];
        entries[front] = moved;
        front += by_x ? moved.centre.x < middle.x : moved.centre.y < middle.y;
    }
    return front > 0 && front < count ? front : count / 2;
}

static pb_xy_box add_subtree(const builder *b, entry *entries, size_t count, unsigned depth) {
    pb_box_node *node = &b->tree->nodes[b->tree->count++];
    if (count == 1) {
        node->item = entries->item;
        node->box = b->box_of(b->items, node->item);
    } else {
        size_t front = depth < DEEPEST_SPATIAL_SPLIT ? split(entries, count) : count / 2;
        pb_xy_box first = add_subtree(b, entries, front, depth + 1);
        pb_xy_box second = add_subtree(b, entries + front, count - front, depth + 1);
        node->item = UINT32_MAX;
        node->box = pb_xy_box_join(first, second);
    }
    node->after = b->tree->count;
    return node->box;
}

bool pb_box_tree_build(pb_box_tree *tree, const void *items, size_t count, pb_box_of *box_of) {
    *tree = (pb_box_tree){0};
    if (count == 0)
        return true;
    entry *entries = malloc(count * sizeof *entries);
    tree->nodes = entries ? malloc(2 * count * sizeof *tree->nodes) : NULL;
    if (tree->nodes) {
        for (size_t i = 0; i < count; i++) {
            pb_xy_box box = box_of(items, i);
            entries[i] = (entry){pb_xy_mix(box.low, box.high, 0.5), (uint32_t)i};
        }
        add_subtree(&(builder){tree, items, box_of}, entries, count, 0);
    }
    free(entries);
    return tree->nodes != NULL;
}
