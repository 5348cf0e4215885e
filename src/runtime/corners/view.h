/* The sections of a table of corner labels, which docs/formats.md specifies. */
#ifndef PB_RUNTIME_CORNERS_VIEW_H
#define PB_RUNTIME_CORNERS_VIEW_H

#include "runtime/corners/legs.h"

#define PB_CORNERS_TAGS "CPAR CSTP CRUN CLS0 CLST CJMP CLAB CTR0 CTRE"

typedef enum pb_corner_section {
    PB_CORNER_PARAMETERS,
    PB_CORNER_STEPS,
    PB_CORNER_RUNS,
    PB_CORNER_LIST_FIRST,
    PB_CORNER_LISTS,
    PB_CORNER_JUMP_POINTS,
    PB_CORNER_LABELS,
    PB_CORNER_TREE_FIRST,
    PB_CORNER_TREES,
    PB_CORNER_SECTIONS
} pb_corner_section;

/* Hubs are numbered so that those of one label fall in few of so many bands. */
enum { PB_HUB_BANDS = 56 };

/* The 8-byte items of CPAR. */
enum {
    PB_CPAR_DIAGONALS, /* 1 if legs lead with diagonal steps, and 0 if with vertical ones */
    PB_CPAR_STRAIGHT,
    PB_CPAR_DIAGONAL,
    PB_CPAR_DIVISOR, /* from these sections' weights to the map's */
    PB_CPAR_WAYS,
    PB_CPAR_BANDS, /* the first hub of each, and then the number of hubs */
    PB_CPAR_COUNT = PB_CPAR_BANDS + PB_HUB_BANDS + 1
};

/* Byte offsets in a jump point. The eight bytes from its bands on are read as one number. */
enum {
    PB_JUMP_PLACE = 0,
    PB_JUMP_LABEL = 4,
    PB_JUMP_BANDS = 8,
    PB_JUMP_EXITS = 15,
    PB_JUMP_BYTES = 16,
};

/* Marks the place of a jump point whose paths mostly go on through a second one, as at a door. Its
 * label leaves those to the second's, and starts with an entry that has the second for its node. */
#define PB_JUMP_FORWARDS (UINT32_C(1) << 31)

/* A number takes 2 bytes in a narrow table and 4 in a wide one, and a weight twice that. */
static inline unsigned pb_corner_number_bytes(bool wide) {
    return wide ? 4 : 2;
}

/* A hub, the node of its tree to go to next, and the weight to the hub. */
static inline size_t pb_corner_entry_bytes(bool wide) {
    return wide ? 16 : 8;
}

/* A place, and twice the parent's number, plus 1 if a link leads there. */
static inline size_t pb_corner_node_bytes(bool wide) {
    return wide ? 8 : 6;
}

typedef struct pb_corners_view {
    pb_leg_grid grid;
    const uint8_t *bands, *list_first, *lists, *jump_points, *labels, *tree_first, *trees;
    uint32_t run_count, list_items, jump_count, entry_count, hub_count, node_count;
    pb_weight divisor;
    bool wide, one_way;
} pb_corners_view;

#endif
