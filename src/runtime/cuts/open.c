/* Checks that a table's cut labels fit its map, and chooses how to read them. */
#include "runtime/cuts/query.h"

static bool read_cuts_shape(pb_cuts_view *cuts, const pb_section *shape) {
    uint64_t items[PB_CUTS_SHAPE_ITEMS];
    for (unsigned i = 0; i < PB_CUTS_SHAPE_ITEMS; i++)
        items[i] = pb_section_item(shape, i);
    cuts->sides = (unsigned)items[PB_CUTS_SIDES];
    cuts->slots = (uint32_t)items[PB_CUTS_SLOTS];
    cuts->lane_bytes = (unsigned)items[PB_CUTS_LANE_BYTES];
    cuts->tie_bits = (unsigned)items[PB_CUTS_TIE_BITS];
    cuts->zone_limit = UINT32_C(1) << (items[PB_CUTS_ZONE_BITS] & PB_MAX_ZONE_BITS);
    cuts->all_labelled = items[PB_CUTS_ALL_LABELLED] != 0;
    return (cuts->sides == 1 || cuts->sides == 2) && cuts->slots <= PB_MAX_SLOTS &&
           (cuts->lane_bytes == 2 || cuts->lane_bytes == 4 || cuts->lane_bytes == 8) &&
           cuts->tie_bits <= 32 && items[PB_CUTS_ZONE_BITS] <= PB_MAX_ZONE_BITS;
}

/* If 32 bits are too few, the section then fails its check. */
static uint32_t few_items(const pb_section *section, unsigned group) {
    return (uint32_t)(section->count / group);
}

static pb_status check_cuts_sections(const pb_view *view, const pb_section *sections,
                                     pb_error *error) {
    const pb_cuts_view *cuts = &view->as.cuts;
    const uint64_t nodes = view->map.nodes;
    const struct {
        uint64_t count;
        unsigned widths;
    } expected[PB_CUTS_SECTIONS] = {
        {PB_CUTS_SHAPE_ITEMS, 4},
        {nodes, 8},
        {cuts->zone_limit, 2},
        {nodes, 4},
        {(uint64_t)cuts->front_count * PB_FRONT_ITEMS, 4},
        {cuts->first_arcs || !cuts->all_labelled ? nodes * cuts->sides + 1 : 0, 4},
        {cuts->arc_count, 2},
        {cuts->arc_count, cuts->lane_bytes},
        {cuts->arc_count, 8},
        {(uint64_t)(cuts->pair_count & INT32_MAX) * 2, 8},
        {cuts->run_count, 2 | 4},
        {cuts->label_lanes * cuts->sides + PB_LABEL_SLACK / cuts->lane_bytes, cuts->lane_bytes},
    };
    pb_status status = PB_OK;
    for (unsigned i = 0; i < PB_CUTS_SECTIONS && status == PB_OK; i++)
        status = pb_check_section(&sections[i], pb_tag_at(PB_CUTS_TAGS, i), expected[i].count,
                                  expected[i].widths, error);
    return status;
}

pb_status pb_open_cuts(pb_view *view, const pb_section *sections, pb_error *error) {
    pb_cuts_view *cuts = &view->as.cuts;
    pb_status status =
        pb_check_section(&sections[PB_CUTS_SHAPE], "CUTS", PB_CUTS_SHAPE_ITEMS, 4, error);
    if (status != PB_OK)
        return status;
    bool has_arcs = sections[PB_CUTS_FIRST_ARCS].count != 0;
    if (!read_cuts_shape(cuts, &sections[PB_CUTS_SHAPE]) ||
        (has_arcs ? pb_climb_bytes(cuts->slots, cuts->lane_bytes) > PB_MAX_CLIMB_BYTES
                  : cuts->tie_bits != 0))
        return pb_fail_section(error, "CUTS", "contradicts itself");
    const pb_section *labels = &sections[PB_CUTS_LABELS];
    uint64_t slack = PB_LABEL_SLACK / cuts->lane_bytes;
    cuts->label_lanes = labels->count > slack ? (labels->count - slack) / cuts->sides : 0;
    cuts->front_count = few_items(&sections[PB_CUTS_FRONTS], PB_FRONT_ITEMS);
    cuts->arc_count = few_items(&sections[PB_CUTS_HEADS], 1);
    cuts->pair_count = few_items(&sections[PB_CUTS_PAIRS], 2);
    cuts->run_count = few_items(&sections[PB_CUTS_RUNS], 1);
    cuts->first_arcs = has_arcs ? sections[PB_CUTS_FIRST_ARCS].bytes : NULL;
    status = check_cuts_sections(view, sections, error);
    if (status != PB_OK)
        return status;

    cuts->nodes = sections[PB_CUTS_NODES].bytes;
    cuts->zones = sections[PB_CUTS_ZONES].bytes;
    cuts->node_fronts = sections[PB_CUTS_NODE_FRONTS].bytes;
    cuts->fronts = sections[PB_CUTS_FRONTS].bytes;
    cuts->heads = sections[PB_CUTS_HEADS].bytes;
    cuts->weights = sections[PB_CUTS_WEIGHTS].bytes;
    cuts->pieces = sections[PB_CUTS_PIECES].bytes;
    cuts->pairs = sections[PB_CUTS_PAIRS].bytes;
    cuts->runs = sections[PB_CUTS_RUNS].bytes;
    cuts->run_width = sections[PB_CUTS_RUNS].width;
    cuts->labels[0] = labels->bytes;
    cuts->labels[1] = labels->bytes + (cuts->sides - 1) * cuts->label_lanes * cuts->lane_bytes;
    if (cuts->all_labelled)
        pb_choose_label_reader(view);
    return PB_OK;
}

static pb_weight weigh_by_climbing(const pb_view *view, const pb_ends *ends) {
    return pb_climb(view, ends, NULL);
}

const pb_table_reader pb_cuts_reader = {
    PB_TABLE_CUTS, PB_CUTS_TAGS, pb_open_cuts, pb_climb, weigh_by_climbing,
    NULL,          NULL,         NULL,         NULL,     NULL};
