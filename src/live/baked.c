/* Reads a live map's table, and tells which of its moves the edits have left alone. */
#include "live/searcher.h"
#include "runtime/method.h"
#include "runtime/step.h"

/* Of the table's step between two sites, or PB_DIRECTIONS if it has none. */
static unsigned baked_direction(const pb_live *live, pb_site from, pb_site to) {
    const pb_view *view = pb_view_of(live->table);
    uint32_t node = pb_live_is_grid(live) ? pb_cell_node(view, from) : PB_NO_NODE;
    uint64_t steps = node == PB_NO_NODE ? 0 : pb_item(view, PB_SECTION_DIRECTIONS, node);
    for (; steps; steps &= steps - 1)
        if (from + live->offsets[pb_lowest_bit(steps)] == to)
            return pb_lowest_bit(steps);
    return PB_DIRECTIONS;
}

/* For a move of a baked path, out of a site that is disturbed. */
static bool move_is_intact(const pb_live *live, pb_site from, pb_site to) {
    if ((live->marks[from] | live->marks[to]) & PB_MARK_CHANGED)
        return false;
    uint32_t link = pb_live_find_link(live, from, to);
    if (link && live->links[link].cost > live->links[link].original)
        return false;
    unsigned direction = baked_direction(live, from, to);
    if (direction == PB_DIRECTIONS)
        return true;
    uint32_t across = (uint32_t)pb_direction_x(direction);
    return (live->map.directions[from] >> direction & 1) &&
           !(pb_is_diagonal(direction) && pb_sides_are_priced(&live->map.rules) &&
             (live->marks[from + across] | live->marks[to - across]) & PB_MARK_CHANGED);
}

uint32_t pb_live_intact_sites(const pb_live_searcher *searcher, uint32_t first) {
    const pb_site *path = searcher->path;
    const uint8_t *marks = searcher->live->marks;
    /* A link may lead from afar to a cell that has changed. */
    for (uint32_t i = first + 1; i < searcher->length; i++)
        if (((marks[path[i - 1]] & PB_MARK_DISTURBED) | (marks[path[i]] & PB_MARK_CHANGED)) &&
            !move_is_intact(searcher->live, path[i - 1], path[i]))
            return i;
    return searcher->length;
}

pb_outcome pb_live_baked_path(pb_live_searcher *searcher, pb_site from, uint32_t *intact) {
    const pb_live *live = searcher->live;
    pb_answer answer =
        pb_table_path(live->table, from, searcher->goal, searcher->path, searcher->path_capacity);
    if (answer.length > searcher->path_capacity) {
        if (!pb_live_reserve_path(searcher, answer.length))
            return PB_BAD_TABLE;
        answer = pb_table_path(live->table, from, searcher->goal, searcher->path, answer.length);
    }
    searcher->length = answer.length;
    searcher->cost = answer.cost;
    const pb_site *path = searcher->path;
    pb_site highest = 0;
    for (uint32_t i = 0; i < answer.length; i++)
        highest = path[i] > highest ? path[i] : highest;
    if (highest >= live->map.layout.sites)
        return PB_BAD_TABLE;
    *intact = pb_live_intact_sites(searcher, 0);
    return answer.outcome;
}

static pb_weight in_live_units(const pb_live *live, pb_weight weight) {
    int shift = live->costs.shift;
    return shift < 62 && weight < PB_WEIGHT_FAR >> shift ? weight << shift : PB_WEIGHT_FAR;
}

pb_weight pb_live_baked_weight(const pb_live *live, pb_site from, pb_site to) {
    const pb_view *view = pb_view_of(live->table);
    pb_ends ends;
    if (pb_find_ends(view, from, to, &ends) != PB_FOUND)
        return PB_WEIGHT_FAR;
    return from == to ? 0 : in_live_units(live, view->reader->weight(view, &ends));
}

pb_weight pb_live_baked_move_weight(const pb_live *live, pb_site from, pb_site to) {
    const pb_view *view = pb_view_of(live->table);
    uint32_t link = pb_live_find_link(live, from, to);
    pb_weight least = link ? live->links[link].baked : PB_WEIGHT_FAR;
    unsigned direction = baked_direction(live, from, to);
    if (direction < PB_DIRECTIONS) {
        pb_weight step = pb_table_step_weight(view, from, pb_cell_node(view, from), direction,
                                              pb_cell_node(view, to));
        least = step < least ? step : least;
    }
    return in_live_units(live, least);
}
