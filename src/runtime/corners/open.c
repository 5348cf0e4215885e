/* Checks that a table's corner labels fit its map. */
#include "runtime/corners/route.h"

static bool read_corner_parameters(pb_view *view, const pb_section *parameters) {
    pb_corners_view *corners = &view->as.corners;
    const pb_layout *layout = &view->map.layout;
    uint64_t diagonals = pb_section_item(parameters, PB_CPAR_DIAGONALS);
    uint64_t ways = pb_section_item(parameters, PB_CPAR_WAYS), hubs = 0;
    for (unsigned band = 0; band <= PB_HUB_BANDS; band++) {
        uint64_t first = pb_section_item(parameters, PB_CPAR_BANDS + band);
        if (first < hubs || first > view->map.nodes)
            return false;
        hubs = first;
    }
    corners->bands = parameters->bytes + (size_t)PB_CPAR_BANDS * 8;
    corners->hub_count = (uint32_t)hubs;
    corners->one_way = ways == 2;
    corners->divisor = pb_section_item(parameters, PB_CPAR_DIVISOR);
    corners->grid.straight = pb_section_item(parameters, PB_CPAR_STRAIGHT);
    corners->grid.diagonal = pb_section_item(parameters, PB_CPAR_DIAGONAL);
    return layout->kind == PB_MAP_GRID && diagonals <= 1 && (ways == 1 || ways == 2) &&
           corners->divisor && view->map.rules.moves <= (diagonals ? PB_MOVES_8 : PB_MOVES_4) &&
           pb_lay_out_legs(&corners->grid, layout->width, layout->height, diagonals != 0);
}

/* The whole records of `items` items each that a section holds, if 32 bits can number them. */
static uint32_t corner_records(const pb_section *section, uint64_t items) {
    return section->count / items < UINT32_MAX ? (uint32_t)(section->count / items) : 0;
}

pb_status pb_open_corners(pb_view *view, const pb_section *sections, pb_error *error) {
    pb_corners_view *corners = &view->as.corners;
    pb_leg_grid *grid = &corners->grid;
    pb_status status = pb_check_section(sections, "CPAR", PB_CPAR_COUNT, 8, error);
    if (status != PB_OK)
        return status;
    if (!read_corner_parameters(view, sections))
        return pb_fail_section(error, "CPAR", "does not fit the map");

    unsigned ways = corners->one_way ? 2 : 1;
    corners->wide = sections[PB_CORNER_LABELS].width == 4;
    unsigned number = pb_corner_number_bytes(corners->wide);
    uint64_t node_items = pb_corner_node_bytes(corners->wide) / number;
    uint32_t jump_records = corner_records(&sections[PB_CORNER_JUMP_POINTS], PB_JUMP_BYTES / 4);
    corners->jump_count = jump_records ? (jump_records - 1) / ways : 0;
    corners->run_count = corner_records(&sections[PB_CORNER_LIST_FIRST], 1);
    corners->run_count = corners->run_count ? (corners->run_count - 1) / pb_lead_orders(grid) : 0;
    corners->list_items = corner_records(&sections[PB_CORNER_LISTS], 1);
    corners->entry_count = corner_records(&sections[PB_CORNER_LABELS], 4);
    corners->node_count = corner_records(&sections[PB_CORNER_TREES], node_items);

    uint64_t tail_words = pb_order_words(grid->tails[0]),
             lead_words = pb_order_words(grid->leads[0]);
    const struct {
        uint64_t count;
        unsigned width;
    } shapes[PB_CORNER_SECTIONS] = {
        {PB_CPAR_COUNT, 8},
        {tail_words + (grid->diagonals ? pb_order_words(grid->tails[1]) : 0), 8},
        {(lead_words + (grid->diagonals ? pb_order_words(grid->leads[1]) : 0)) * 3, 4},
        {(uint64_t)corners->run_count * pb_lead_orders(grid) + 1, 4},
        {corners->list_items, number},
        {((uint64_t)corners->jump_count * ways + 1) * (PB_JUMP_BYTES / 4), 4},
        {(uint64_t)corners->entry_count * 4, number},
        {(uint64_t)corners->hub_count * ways + 1, 4},
        {corners->node_count * node_items, number},
    };
    for (unsigned i = 1; i < PB_CORNER_SECTIONS && status == PB_OK; i++)
        status = pb_check_section(&sections[i], pb_tag_at(PB_CORNERS_TAGS, i), shapes[i].count,
                                  shapes[i].width, error);
    if (status != PB_OK)
        return status;

    grid->tails[0].bits = sections[PB_CORNER_STEPS].bytes;
    grid->tails[1].bits = grid->tails[0].bits + tail_words * 8;
    grid->leads[0].bits = sections[PB_CORNER_RUNS].bytes;
    grid->leads[1].bits = grid->leads[0].bits + lead_words * PB_RUN_WORD_BYTES;
    corners->list_first = sections[PB_CORNER_LIST_FIRST].bytes;
    corners->lists = sections[PB_CORNER_LISTS].bytes;
    corners->jump_points = sections[PB_CORNER_JUMP_POINTS].bytes;
    corners->labels = sections[PB_CORNER_LABELS].bytes;
    corners->tree_first = sections[PB_CORNER_TREE_FIRST].bytes;
    corners->trees = sections[PB_CORNER_TREES].bytes;
    return PB_OK;
}
