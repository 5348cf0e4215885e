/* The sections of a table of cut labels, which docs/formats.md specifies. */
#ifndef PB_RUNTIME_CUTS_FORMAT_H
#define PB_RUNTIME_CUTS_FORMAT_H

#include "base/bytes.h"

typedef enum pb_cuts_section {
    PB_CUTS_SHAPE,
    PB_CUTS_NODES,
    PB_CUTS_ZONES,
    PB_CUTS_NODE_FRONTS,
    PB_CUTS_FRONTS,
    PB_CUTS_FIRST_ARCS,
    PB_CUTS_HEADS,
    PB_CUTS_WEIGHTS,
    PB_CUTS_PIECES,
    PB_CUTS_PAIRS,
    PB_CUTS_RUNS,
    PB_CUTS_LABELS,
    PB_CUTS_SECTIONS
} pb_cuts_section;

#define PB_CUTS_TAGS "CUTS CUTN CUTZ CUTF CUTT UPA0 UPAH UPAW UPAP PAIR MOVS CUTL"

/* The items of CUTS. */
enum {
    PB_CUTS_SIDES,
    PB_CUTS_SLOTS,
    PB_CUTS_LANE_BYTES,
    PB_CUTS_TIE_BITS,
    PB_CUTS_ZONE_BITS,
    PB_CUTS_ALL_LABELLED,
    PB_CUTS_SHAPE_ITEMS
};

/* An item of CUTN is where the node's label starts, its length, and the node's zone. */
enum { PB_NODE_LENGTH_SHIFT = 32, PB_NODE_ZONE_SHIFT = 48, PB_MAX_ZONE_BITS = 15 };

enum {
    PB_MAX_SLOTS = 0xffff,
    PB_MOST_TRIED_MOVES = 32,    /* of a node, for a step by labels */
    PB_LABEL_SLACK = 32,         /* bytes at the end of CUTL, so that a vector may overshoot */
    PB_MAX_CLIMB_BYTES = 1 << 18 /* of stack */
};

#define PB_UNLABELLED UINT32_MAX

/* Five items of CUTT. Parents come before their children. */
typedef struct pb_stored_front {
    uint32_t parent;
    uint32_t slot, own; /* its nodes have `own` slots from `slot` on */
    uint32_t position;  /* of the first */
    uint32_t label;     /* where the first one's starts, or PB_UNLABELLED */
} pb_stored_front;

enum { PB_FRONT_ITEMS = 5 };

/* The lanes in the labels of a front's first `nodes` nodes. A label ends with its own node's slot.
 */
static inline uint64_t pb_lanes_before(uint32_t slot, uint32_t nodes) {
    return (uint64_t)nodes * slot + (uint64_t)nodes * (nodes + UINT64_C(1)) / 2;
}

/* A lane without a path. Two lanes can be added without overflow. */
static inline uint64_t pb_no_path_lane(unsigned lane_bytes) {
    return lane_bytes == 8 ? (UINT64_C(1) << 62) - 1 : (UINT64_C(1) << (8 * lane_bytes - 1)) - 1;
}

/* For each side and slot, a climb keeps two weights and a slot. */
static inline size_t pb_climb_bytes(uint32_t slots, unsigned lane_bytes) {
    return (size_t)slots * 2 * (2 * lane_bytes + 2);
}

/* A piece gives the moves of an arc, from its lower node to its upper one. From the lowest bit up,
 * it has a kind, a count less one, and its content. */
typedef enum pb_piece_kind {
    PB_PIECE_STEPS, /* directions on a grid, of three bits each */
    PB_PIECE_RUN,   /* where its moves start in MOVS */
    PB_PIECE_MOVE,  /* the difference of two sites, as the items of MOVS are */
    PB_PIECE_PAIR,  /* a pair in PAIR: its first piece backwards, and then its second */
} pb_piece_kind;

enum {
    PB_PIECE_COUNT_SHIFT = 2,
    PB_PIECE_CONTENT_SHIFT = 7,
    PB_MAX_PIECE_STEPS = 19,
};

static inline uint64_t pb_make_piece(pb_piece_kind kind, uint32_t count, uint64_t content) {
    return (uint64_t)kind | (uint64_t)(count - 1) << PB_PIECE_COUNT_SHIFT |
           content << PB_PIECE_CONTENT_SHIFT;
}

static inline pb_piece_kind pb_kind_of_piece(uint64_t piece) {
    return (pb_piece_kind)(piece & 3);
}

static inline uint32_t pb_piece_count(uint64_t piece) {
    return (uint32_t)(piece >> PB_PIECE_COUNT_SHIFT & 31) + 1;
}

static inline uint64_t pb_piece_content(uint64_t piece) {
    return piece >> PB_PIECE_CONTENT_SHIFT;
}

/* An item of MOVS: what a move adds to a site, modulo 2^32. One of two bytes has a sign. */
static inline uint32_t pb_get_run_move(const uint8_t *runs, size_t index, unsigned width) {
    return width == 2 ? ((uint32_t)pb_get_sized(runs + index * 2, 2) ^ 0x8000) - 0x8000
                      : pb_get32(runs + index * 4);
}

#endif
