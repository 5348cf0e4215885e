/* The queries on a table of cut labels, and how they read its tree without trusting it. */
#ifndef PB_RUNTIME_CUTS_QUERY_H
#define PB_RUNTIME_CUTS_QUERY_H

#include "runtime/method.h"

/* A front whose slots and positions are known to be in range. */
typedef struct pb_front_cursor {
    uint32_t index, end; /* `end` is the slot after its own */
    pb_stored_front front;
} pb_front_cursor;

/* False, here and below, if the table is damaged. */
PB_SPECIALISED bool pb_read_front(const pb_view *view, uint32_t index, pb_front_cursor *at) {
    if (index >= view->as.cuts.front_count)
        return false;
    const uint8_t *items = view->as.cuts.fronts + (size_t)index * PB_FRONT_ITEMS * 4;
    at->index = index;
    at->front.parent = pb_get32(items);
    at->front.slot = pb_get32(items + 4);
    at->front.own = pb_get32(items + 8);
    at->front.position = pb_get32(items + 12);
    at->front.label = pb_get32(items + 16);
    at->end = at->front.slot + at->front.own;
    return (uint64_t)at->front.slot + at->front.own <= view->as.cuts.slots &&
           (uint64_t)at->front.position + at->front.own <= view->map.nodes;
}

PB_SPECIALISED bool pb_read_parent(const pb_view *view, pb_front_cursor *at) {
    uint32_t slot = at->front.slot;
    return at->front.parent < at->index && pb_read_front(view, at->front.parent, at) &&
           at->end == slot;
}

static inline uint32_t pb_front_of_node(const pb_view *view, uint32_t node) {
    return pb_get32(view->as.cuts.node_fronts + (size_t)node * 4);
}

static inline uint64_t pb_node_record(const pb_view *view, uint32_t node) {
    return pb_get64(view->as.cuts.nodes + (size_t)node * 8);
}

static inline uint32_t pb_label_length(uint64_t record) {
    return (uint16_t)(record >> PB_NODE_LENGTH_SHIFT);
}

/* Sets the reader of a table in which every node has a label. */
void pb_choose_label_reader(pb_view *view);

pb_status pb_open_cuts(pb_view *view, const pb_section *sections, pb_error *error);

/* For a table with arcs. `writer` is NULL if only the weight is wanted. */
pb_weight pb_climb(const pb_view *view, const pb_ends *ends, pb_path_writer *writer);

/* Writes the moves of some arcs: upwards in their order, or else downwards from the last. Each is
 * four bytes. `stack` has four bytes for each slot. */
bool pb_unpack_arcs(const pb_view *view, const uint8_t *arcs, uint32_t count, bool downwards,
                    uint8_t *stack, pb_path_writer *writer);

/* For a table in which every node has a label. */
pb_weight pb_step_by_labels(const pb_view *view, const pb_ends *ends, pb_path_writer *writer);
pb_site pb_next_by_labels(const pb_view *view, const pb_ends *ends);

#endif
