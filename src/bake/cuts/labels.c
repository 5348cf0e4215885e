/* Sweeps a hierarchy from the top: a node's label is the least, over its arcs, of the arc's weight
 * plus the label of its head. */
#include "bake/cuts/cuts.h"
#include "runtime/cuts/lanes.h"

typedef struct region {
    const pb_cuts_bake *bake;
    const pb_listed_front *at;
    bool modern;
} region;

static uint8_t *label_at(const pb_cuts_bake *bake, const pb_listed_front *at, uint32_t slot,
                         unsigned side) {
    uint64_t lane =
        side * bake->label_lanes + at->label + pb_lanes_before(at->slot, slot - at->slot);
    return bake->images[PB_CUTS_LABELS].bytes + lane * bake->lane_bytes;
}

PB_SPECIALISED void label_node(const region *area, uint32_t node, unsigned side, unsigned width,
                               bool modern) {
    const pb_cuts_bake *bake = area->bake;
    const pb_listed_front *above = area->at;
    const uint32_t slot = above->slot + node;
    uint8_t *label = label_at(bake, above, slot, side);
    size_t count;
    const pb_row_arc *arcs = pb_arcs_up(&bake->whole, above->front, node, side, &count);
    pb_clear_lanes(label, slot, width);
    for (const pb_row_arc *arc = arcs; arc < arcs + count; arc++) {
        above = pb_front_with_slot(bake, above, arc->row);
        pb_lower_lanes(label, label_at(bake, above, arc->row, side), arc->weight, arc->row + 1,
                       width, modern);
    }
}

PB_SPECIALISED void label_own_nodes(const region *area, bool modern) {
    const unsigned width = area->bake->lane_bytes;
    for (unsigned side = 0; side < area->bake->graph.sides; side++)
        for (uint32_t node = 0; node < area->at->front->own; node++)
            if (width == 2)
                label_node(area, node, side, 2, modern);
            else if (width == 4)
                label_node(area, node, side, 4, modern);
            else
                label_node(area, node, side, 8, modern);
}

#ifdef PB_MODERN
PB_MODERN static void label_with_vectors(const region *area) {
    label_own_nodes(area, true);
}
#endif

static void label_front(const region *area) {
#ifdef PB_MODERN
    if (area->modern) {
        label_with_vectors(area);
        return;
    }
#endif
    label_own_nodes(area, false);
}

static pb_status label_region(pb_worker *worker, void *context) {
    const region *area = context;
    const pb_front *front = area->at->front;
    if (area->at->label == PB_UNLABELLED)
        return pb_front_is_large(front) ? pb_advance(worker, front->end - front->begin) : PB_OK;
    label_front(area);
    pb_status status = pb_count_front(worker, front);
    if (status != PB_OK || !front->halves)
        return status;
    region first = {area->bake, pb_listed_half(area->at, 0), area->modern};
    region second = {area->bake, pb_listed_half(area->at, 1), area->modern};
    return pb_on_halves(worker, pb_front_is_large(front), label_region, &first, &second);
}

pb_status pb_sweep_labels(pb_worker *worker, pb_cuts_bake *bake) {
    uint64_t lanes = bake->label_lanes * bake->graph.sides + PB_LABEL_SLACK / bake->lane_bytes;
    if (!pb_take_image(bake, PB_CUTS_LABELS, lanes, bake->lane_bytes))
        return PB_ERR_MEMORY;
    region all = {bake, bake->fronts, false};
#ifdef PB_MODERN
    all.modern = pb_worker_isa(worker) != PB_ISA_SCALAR && pb_cpu_is_modern();
#endif
    pb_begin_stage(worker, "labelling", bake->whole.root.end);
    return label_region(worker, &all);
}
