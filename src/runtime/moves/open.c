/* Checks that a table's rows of first moves fit its map, and chooses how to walk them. */
#include "kernels/heading.h"
#include "runtime/moves/walk.h"

static bool coding_is_sound(const pb_view *view) {
    const pb_moves_view *moves = &view->as.moves;
    const pb_layout *layout = &view->map.layout;
    if (view->info.row_coding == PB_CODING_HEADED &&
        !(layout->kind == PB_MAP_GRID && !view->map.arcs && moves->move_bits == 4 &&
          layout->width <= PB_HEADING_MAX_SIDE && layout->height <= PB_HEADING_MAX_SIDE))
        return false;
    return moves->move_bits <= 32 &&
           (view->info.row_coding == PB_CODING_RUNS || moves->packed_bits <= PB_MAX_PACKED_BITS);
}

static pb_status choose_walk(pb_view *view, pb_error *error) {
    pb_moves_view *moves = &view->as.moves;
    const pb_section *runs = &moves->runs;
    uint64_t slack = pb_bytes_after(view, runs);
    bool uniform = view->map.terrains == 1 && view->map.arcs == 0;
    if (view->info.row_coding != PB_CODING_RUNS && slack < PB_PACKED_OVERREAD)
        return pb_fail_section(error, "RUNS", "is missing or comes last");
    if (uniform && view->info.row_coding == PB_CODING_HEADED &&
        moves->packed_bits <= PB_MAX_GROUP_BITS && slack >= PB_GROUP_OVERREAD) {
        moves->walk = PB_WALK_HEADED;
        pb_lay_out_group(moves->packed_bits, &moves->group);
    }
    if (uniform && view->info.row_coding == PB_CODING_RUNS && moves->move_bits == 3 &&
        view->map.nodes <= INT32_MAX >> 3 && runs->width == 4 && slack >= PB_PLAIN_OVERREAD)
        moves->walk = PB_WALK_PLAIN;
    return PB_OK;
}

pb_status pb_open_moves(pb_view *view, const pb_section *sections, pb_error *error) {
    pb_moves_view *moves = &view->as.moves;
    moves->runs = sections[0];
    moves->rows = sections[1];
    moves->ranks = sections[2];
    moves->move_bits = (unsigned)pb_item(view, PB_SECTION_META, PB_META_MOVE_BITS);
    moves->packed_bits = moves->move_bits + pb_bits_for(view->map.nodes);
    if (view->sections[PB_SECTION_META].count <= PB_META_RUNS)
        view->info.runs = moves->runs.count;
    if (!coding_is_sound(view))
        return pb_fail_section(error, "META", "contradicts itself");
    for (unsigned direction = 0; view->map.terrains == 1 && direction < PB_DIRECTIONS; direction++)
        moves->prices[direction] = pb_price_item(view, 0, pb_step_kind(direction));

    bool packed = view->info.row_coding != PB_CODING_RUNS;
    pb_status status =
        pb_check_section(&moves->runs, "RUNS", moves->runs.count, packed ? 1u : 4u | 8u, error);
    if (status == PB_OK)
        status =
            pb_check_section(&moves->rows, "ROWS", view->map.nodes, packed ? 4u | 8u : 8u, error);
    if (status == PB_OK)
        status = pb_check_section(&moves->ranks, "RANK", view->map.nodes, 1 | 2 | 4, error);
    return status == PB_OK ? choose_walk(view, error) : status;
}
