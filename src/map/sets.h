/* Disjoint sets of sites or components. A parent is never above its child, so a root is its set's
 * least. */
#ifndef PB_MAP_SETS_H
#define PB_MAP_SETS_H

#include "map/components.h"

enum { PB_STEPS_UP = 1 << PB_NORTH | 1 << PB_NORTH_WEST | 1 << PB_NORTH_EAST };

static inline uint32_t pb_find_root(uint32_t *parent, uint32_t item) {
    while (parent[item] != item) {
        parent[item] = parent[parent[item]];
        item = parent[item];
    }
    return item;
}

static inline void pb_unite(uint32_t *parent, uint32_t a, uint32_t b) {
    a = pb_find_root(parent, a);
    b = pb_find_root(parent, b);
    if (a < b)
        parent[b] = a;
    else
        parent[a] = b;
}

static inline void pb_make_singletons(uint32_t *parent, uint32_t count) {
    for (uint32_t item = 0; item < count; item++)
        parent[item] = item;
}

/* Replaces each parent by its set's number, and returns how many sets there are. */
static inline uint32_t pb_number_sets(uint32_t *parent, uint32_t count) {
    uint32_t sets = 0;
    for (uint32_t item = 0; item < count; item++) {
        if (parent[item] == item)
            parent[item] = sets++;
        else if (parent[item] != PB_NO_COMPONENT)
            parent[item] = parent[parent[item]];
    }
    return sets;
}

/* Numbers the sets of cells that two-way steps join, ignoring those out of the first row upwards
 * and the last downwards. Returns how many there are. */
uint32_t pb_label_by_steps(const pb_map *map, uint32_t *labels);

#endif
