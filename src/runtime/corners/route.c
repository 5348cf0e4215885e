/* Finds the shape of a shortest path: lists both ends' jump points, and merges their labels. */
#include "runtime/corners/route.h"

/* Functions that take `wide` are compiled once for each width of table. */

enum {
    CORNER_LISTS = 4,     /* of a cell: one for each leading direction */
    CORNER_SOURCES = 96,  /* the jump points of one end that are merged at once */
    CORNER_WINDOW = 1024, /* the hubs that are merged at once */
};

#define ALL_BANDS ((UINT64_C(1) << PB_HUB_BANDS) - 1)

/* How far the lists of one end have been read. */
typedef struct corner_lists {
    pb_leg_cell at;
    const uint8_t *jump_points; /* with the labels of this end's way */
    unsigned current, count;
    uint32_t next[CORNER_LISTS], end[CORNER_LISTS];
} corner_lists;

/* A jump point whose label takes part in a merge. */
typedef struct corner_source {
    const uint8_t *listed, *jump_point; /* they differ if the first forwards to the second */
    const uint8_t *first, *next, *end;  /* of its label */
    pb_weight lead;                     /* from the path's end to it */
} corner_source;

typedef struct corner_sources {
    const uint8_t *listed[CORNER_SOURCES];
    corner_source sources[2 * CORNER_SOURCES];
    const uint8_t *jump_points; /* as in the lists */
    unsigned listed_count, count;
    uint64_t bands; /* of all that are listed */
} corner_sources;

PB_SPECIALISED pb_leg_cell jump_place(const pb_leg_grid *grid, const uint8_t *jump_point) {
    return pb_cell_of_place(grid, pb_get32(jump_point + PB_JUMP_PLACE));
}

PB_SPECIALISED bool start_lists(const pb_corners_view *corners, pb_site site, bool is_goal,
                                bool wide, corner_lists *lists) {
    unsigned orders = pb_lead_orders(&corners->grid);
    lists->at = pb_cell_of_site(&corners->grid, site);
    lists->jump_points = corners->jump_points;
    if (is_goal && corners->one_way)
        lists->jump_points += (size_t)corners->jump_count * PB_JUMP_BYTES;
    lists->current = 0;
    lists->count = orders * orders;
    for (unsigned order = 0; order < orders; order++) {
        uint32_t run = pb_run_at(&corners->grid.leads[order], site);
        if (run >= corners->run_count)
            return false;
        for (unsigned back = 0; back < orders; back++) {
            const uint8_t *first = corners->list_first + ((size_t)run * orders + back) * 4;
            unsigned list = order + 2 * back;
            lists->next[list] = pb_get32(first);
            lists->end[list] = pb_get32(first + 4);
            if (lists->next[list] > lists->end[list] || lists->end[list] > corners->list_items)
                return false;
            PB_PREFETCH(corners->lists + (size_t)lists->next[list] * pb_corner_number_bytes(wide));
        }
    }
    return true;
}

/* Whether a jump point of the list for diagonal 4 + `list` is not yet behind the cell. Of the two
 * straight directions beside that diagonal, the list takes the one before it. */
PB_SPECIALISED bool is_ahead(unsigned list, int32_t east, int32_t south) {
    int32_t along = list == 0 ? east : list == 1 ? south : list == 2 ? -east : -south;
    int32_t aside = list == 0 ? south : list == 1 ? -east : list == 2 ? -south : east;
    return (aside | (along - (aside != 0))) >= 0;
}

/* Reads as much of a list as fits. True if that was all of it. */
PB_SPECIALISED bool read_list(const pb_corners_view *corners, corner_lists *lists, unsigned list,
                              bool wide, corner_sources *into) {
    uint32_t next = lists->next[list], end = lists->end[list];
    unsigned count = into->listed_count;
    uint64_t bands = into->bands;
    uint32_t stop = end - next < CORNER_SOURCES - count ? end : next + CORNER_SOURCES - count;
    for (; next < stop; next++) {
        uint32_t number =
            pb_corner_number(corners->lists + (size_t)next * pb_corner_number_bytes(wide), wide);
        if (number >= corners->jump_count)
            break;
        const uint8_t *point = lists->jump_points + (size_t)number * PB_JUMP_BYTES;
        pb_leg_cell at = jump_place(&corners->grid, point);
        if (corners->grid.diagonals && !is_ahead(list, at.x - lists->at.x, at.y - lists->at.y))
            break;
        into->listed[count++] = point;
        bands |= pb_get64(point + PB_JUMP_BANDS);
    }
    into->listed_count = count;
    into->bands = bands;
    lists->next[list] = next;
    if (next == stop && stop < end)
        return false;
    lists->current++;
    return true;
}

PB_SPECIALISED void read_lists(const pb_corners_view *corners, corner_lists *lists, bool wide,
                               corner_sources *into) {
    into->jump_points = lists->jump_points;
    into->listed_count = 0;
    into->bands = 0;
    if (lists->current == 0 && (!read_list(corners, lists, 0, wide, into) || lists->count == 1))
        return;
    if (lists->current == 1 && !read_list(corners, lists, 1, wide, into))
        return;
    if (lists->current == 2 && !read_list(corners, lists, 2, wide, into))
        return;
    read_list(corners, lists, 3, wide, into);
}

PB_SPECIALISED pb_weight corner_entry_weight(const uint8_t *entry, bool wide) {
    return wide ? pb_get64(entry + 8) : pb_get32(entry + 4);
}

PB_SPECIALISED uint32_t corner_entry_node(const uint8_t *entry, bool wide) {
    return pb_corner_number(entry + pb_corner_number_bytes(wide), wide);
}

PB_SPECIALISED void start_source(const pb_corners_view *corners, const uint8_t *jump_point,
                                 pb_weight lead, bool wide, corner_source *source) {
    uint32_t first = pb_get32(jump_point + PB_JUMP_LABEL);
    uint32_t end = pb_get32(jump_point + PB_JUMP_BYTES + PB_JUMP_LABEL);
    end = end < corners->entry_count ? end : corners->entry_count;
    first = first < end ? first : end;
    source->jump_point = jump_point;
    source->first = source->next = corners->labels + first * pb_corner_entry_bytes(wide);
    source->end = corners->labels + end * pb_corner_entry_bytes(wide);
    source->lead = lead;
    for (size_t line = 0; line < 3; line++)
        PB_PREFETCH(source->first + 64 * line);
}

/* Keeps the jump points that have a hub in these bands, which drops those of dead ends. */
PB_SPECIALISED void pick_sources(const pb_corners_view *corners, pb_leg_cell from, uint64_t bands,
                                 bool wide, corner_sources *all) {
    unsigned picked = 0;
    for (unsigned i = 0; i < all->listed_count; i++) {
        all->sources[picked].listed = all->listed[i];
        picked += (pb_get64(all->listed[i] + PB_JUMP_BANDS) & bands) != 0;
    }
    unsigned count = picked;
    for (corner_source *source = all->sources; source < all->sources + picked; source++) {
        const uint8_t *point = source->listed;
        pb_weight lead = pb_leg_weight(&corners->grid, from, jump_place(&corners->grid, point));
        start_source(corners, point, lead, wide, source);
        if (!(pb_get32(point + PB_JUMP_PLACE) & PB_JUMP_FORWARDS) || source->first == source->end)
            continue;
        const uint8_t *entry = source->first;
        source->first = source->next += pb_corner_entry_bytes(wide);
        if (corner_entry_node(entry, wide) >= corners->jump_count)
            continue;
        all->sources[count].listed = point;
        start_source(corners,
                     all->jump_points + (size_t)corner_entry_node(entry, wide) * PB_JUMP_BYTES,
                     lead + corner_entry_weight(entry, wide), wide, &all->sources[count++]);
    }
    all->count = count;
}

/* The least weight from the start to each hub of a window, and one more for all other hubs. */
typedef union corner_window {
    uint32_t narrow[CORNER_WINDOW + 1];
    uint64_t wide[CORNER_WINDOW / 2 + 1];
} corner_window;

PB_SPECIALISED pb_weight window_weight(const corner_window *window, uint32_t slot, bool wide) {
    return wide ? window->wide[slot] : window->narrow[slot];
}

/* Above every weight that a table of that width holds. */
PB_SPECIALISED void clear_window(corner_window *window, uint32_t first, uint32_t count, bool wide) {
    if (wide)
        memset(window->wide + first, 0x3f, count * sizeof *window->wide);
    else
        memset(window->narrow + first, 0xff, count * sizeof *window->narrow);
}

PB_SPECIALISED uint32_t window_slot(uint32_t hub, uint32_t first, uint32_t count) {
    return hub - first < count ? hub - first : count;
}

PB_SPECIALISED void fill_window(corner_window *window, uint32_t first, uint32_t count,
                                corner_sources *start, bool wide) {
    clear_window(window, 0, count + 1, wide);
    for (corner_source *source = start->sources; source < start->sources + start->count; source++) {
        const uint8_t *entry = source->next, *end = source->end;
        pb_weight lead = source->lead;
        for (; entry < end && pb_corner_number(entry, wide) < first + count;
             entry += pb_corner_entry_bytes(wide)) {
            uint32_t slot = window_slot(pb_corner_number(entry, wide), first, count);
            pb_weight weight = lead + corner_entry_weight(entry, wide);
            pb_weight old = window_weight(window, slot, wide);
            weight = weight < old ? weight : old;
            if (wide)
                window->wide[slot] = weight;
            else
                window->narrow[slot] = (uint32_t)weight;
        }
        source->next = entry;
    }
    clear_window(window, count, 1, wide);
}

/* Notes where one half of the best route so far leaves its jump point. */
PB_SPECIALISED void note_half(const pb_corners_view *corners, const corner_source *source,
                              const uint8_t *entry, unsigned half, bool wide,
                              pb_corner_route *route) {
    route->jump_points[half] = jump_place(&corners->grid, source->listed);
    route->seconds[half] = jump_place(&corners->grid, source->jump_point);
    route->nodes[half] = corner_entry_node(entry, wide);
}

/* Finds the entry of the start's sources that gave a hub its weight. */
PB_SPECIALISED void note_start(const pb_corners_view *corners, const corner_sources *start,
                               pb_weight weight, bool wide, pb_corner_route *route) {
    size_t bytes = pb_corner_entry_bytes(wide);
    route->nodes[0] = UINT32_MAX;
    for (unsigned i = 0; i < start->count; i++) {
        const corner_source *source = &start->sources[i];
        const uint8_t *entry = source->first;
        if (entry == source->next)
            continue;
        for (size_t count = (size_t)(source->next - entry) / bytes; count > 1; count -= count / 2) {
            const uint8_t *middle = entry + count / 2 * bytes;
            entry = PB_COIN_TOSS(pb_corner_number(middle, wide) <= route->hub) ? middle : entry;
        }
        if (!((pb_corner_number(entry, wide) ^ route->hub) |
              ((source->lead + corner_entry_weight(entry, wide)) ^ weight))) {
            note_half(corners, source, entry, 0, wide, route);
            return;
        }
    }
}

/* Merges over `count` hubs from `first` on. */
PB_SPECIALISED void merge_window(const pb_corners_view *corners, uint32_t first, uint32_t count,
                                 corner_sources both[2], bool whole, bool wide,
                                 pb_corner_route *route) {
    corner_window window;
    fill_window(&window, first, count, &both[0], wide);
    pb_weight best = route->weight;
    const uint8_t *best_entry = NULL;
    corner_source *best_source = NULL, *sources = both[1].sources;
    for (corner_source *source = sources; source < sources + both[1].count; source++) {
        const uint8_t *entry = source->next, *end = source->end, *before = best_entry;
        pb_weight lead = source->lead;
        for (; entry < end && pb_corner_number(entry, wide) < first + count;
             entry += pb_corner_entry_bytes(wide)) {
            uint32_t slot = window_slot(pb_corner_number(entry, wide), first, count);
            pb_weight weight =
                lead + corner_entry_weight(entry, wide) + window_weight(&window, slot, wide);
            best_entry = PB_COIN_TOSS(weight < best) ? entry : best_entry;
            best = weight < best ? weight : best;
        }
        source->next = entry;
        best_source = PB_COIN_TOSS(best_entry != before) ? source : best_source;
    }
    route->weight = best;
    if (!whole || !best_source)
        return;
    route->shape = PB_THROUGH_HUB;
    route->hub = pb_corner_number(best_entry, wide);
    note_half(corners, best_source, best_entry, 1, wide, route);
    note_start(corners, &both[0],
               window_weight(&window, window_slot(route->hub, first, count), wide), wide, route);
}

PB_SPECIALISED unsigned lowest_band(uint64_t bands) {
#ifdef __GNUC__
    return (unsigned)__builtin_ctzll(bands);
#else
    uint64_t below = (bands & (0 - bands)) - 1;
    return pb_count_bits((uint32_t)below) + pb_count_bits((uint32_t)(below >> 32));
#endif
}

PB_SPECIALISED uint32_t band_start(const pb_corners_view *corners, unsigned band) {
    return pb_get32(corners->bands + (size_t)band * 8);
}

/* Covers the bands that both ends have hubs in with as few windows as will do. */
PB_SPECIALISED void merge_sources(const pb_corners_view *corners, corner_sources both[2],
                                  bool whole, bool wide, pb_corner_route *route) {
    uint32_t most = wide ? CORNER_WINDOW / 2 : CORNER_WINDOW, done = 0;
    uint64_t bands = both[0].bands & both[1].bands & ALL_BANDS;
    pick_sources(corners, route->ends[0], bands, wide, &both[0]);
    pick_sources(corners, route->ends[1], bands, wide, &both[1]);
    while (bands) {
        uint32_t first = band_start(corners, lowest_band(bands));
        first = first > done ? first : done;
        done = first + most;
        for (; bands && band_start(corners, lowest_band(bands) + 1) - first <= most;
             bands &= bands - 1)
            done = band_start(corners, lowest_band(bands) + 1);
        merge_window(corners, first, done - first, both, whole, wide, route);
    }
}

/* The direction in which the leg from `goal` to `turn` is left when it is walked backwards. */
PB_SPECIALISED unsigned exit_towards(bool diagonals, pb_leg_cell turn, pb_leg_cell goal) {
    /* Four bits each, by whether the goal is west, north, more across than down, and less. */
    const uint64_t exits = UINT64_C(0x331120206754);
    uint32_t across = pb_apart(turn.x, goal.x), down = pb_apart(turn.y, goal.y);
    unsigned index = (uint32_t)(goal.x - turn.x) >> 31 | (uint32_t)(goal.y - turn.y) >> 31 << 1;
    index += diagonals ? (down - across) >> 31 << 2 | (across - down) >> 31 << 3 : across ? 4U : 8U;
    return exits >> 4 * index & 7;
}

/* Tries the jump points that the goal reaches by a leg that does not stop at them. This spoils the
 * start's list. */
PB_SPECIALISED void try_two_legs(const pb_leg_grid *grid, corner_sources *start,
                                 pb_corner_route *route) {
    unsigned count = 0;
    for (unsigned i = 0; i < start->listed_count; i++) {
        const uint8_t *point = start->listed[count] = start->listed[i];
        pb_leg_cell turn = jump_place(grid, point);
        count += point[PB_JUMP_EXITS] >> exit_towards(grid->diagonals, turn, route->ends[1]) & 1;
    }
    for (unsigned i = 0; i < count; i++) {
        pb_leg_cell turn = jump_place(grid, start->listed[i]);
        pb_weight weight =
            pb_leg_weight(grid, route->ends[0], turn) + pb_leg_weight(grid, turn, route->ends[1]);
        if (weight < route->weight && pb_cell_is_inside(grid, turn) &&
            pb_leg_is_clear(grid, route->ends[1], turn)) {
            route->weight = weight;
            route->shape = PB_TWO_LEGS;
            route->jump_points[0] = turn;
        }
    }
}

PB_SPECIALISED void find_route(const pb_view *view, const pb_ends *ends, bool whole, bool wide,
                               pb_corner_route *route) {
    const pb_corners_view *corners = &view->as.corners;
    const pb_weight far = wide ? PB_WEIGHT_FAR / 2 : UINT32_MAX;
    corner_lists start, goal;
    route->weight = PB_DAMAGED_WEIGHT;
    if (!start_lists(corners, ends->from, false, wide, &start) ||
        !start_lists(corners, ends->to, true, wide, &goal))
        return;
    route->ends[0] = start.at;
    route->ends[1] = goal.at;
    route->shape = PB_ONE_LEG;
    route->weight = far;
    if (pb_leg_is_clear(&corners->grid, start.at, goal.at)) {
        route->weight = pb_leg_weight(&corners->grid, start.at, goal.at);
        if (!view->map.arcs)
            return;
    }
    corner_sources both[2];
    while (start.current < start.count) {
        read_lists(corners, &start, wide, &both[0]);
        for (corner_lists rest = goal; rest.current < rest.count;) {
            read_lists(corners, &rest, wide, &both[1]);
            merge_sources(corners, both, whole, wide, route);
        }
        try_two_legs(&corners->grid, &both[0], route);
    }
    if (route->weight == far)
        route->weight = PB_DAMAGED_WEIGHT;
}

PB_SPECIALISED void find_route_by_width(const pb_view *view, const pb_ends *ends, bool whole,
                                        pb_corner_route *route) {
    if (view->as.corners.wide)
        find_route(view, ends, whole, true, route);
    else
        find_route(view, ends, whole, false, route);
}

#ifdef PB_MODERN
PB_MODERN __attribute__((flatten)) static void find_route_modern(const pb_view *restrict view,
                                                                 const pb_ends *ends, bool whole,
                                                                 pb_corner_route *restrict route) {
    find_route_by_width(view, ends, whole, route);
}
#endif

void pb_find_corner_route(const pb_view *view, const pb_ends *ends, bool whole,
                          pb_corner_route *route) {
#ifdef PB_MODERN
    if (pb_cpu_is_modern()) {
        find_route_modern(view, ends, whole, route);
        return;
    }
#endif
    find_route_by_width(view, ends, whole, route);
}

static pb_weight map_weight(const pb_view *view, pb_weight weight) {
    pb_weight divisor = view->as.corners.divisor;
    return divisor == 1 || weight == PB_DAMAGED_WEIGHT ? weight : weight / divisor;
}

static pb_weight corner_weight(const pb_view *view, const pb_ends *ends) {
    pb_corner_route route;
    pb_find_corner_route(view, ends, false, &route);
    return map_weight(view, route.weight);
}

static pb_weight corner_path(const pb_view *view, const pb_ends *ends, pb_path_writer *writer) {
    pb_corner_route route;
    pb_find_corner_route(view, ends, true, &route);
    if (route.weight == PB_DAMAGED_WEIGHT ||
        !pb_write_corner_route(&view->as.corners, &route, writer))
        return PB_DAMAGED_WEIGHT;
    return map_weight(view, route.weight);
}

const pb_table_reader pb_corners_reader = {PB_TABLE_CORNERS,
                                           PB_CORNERS_TAGS,
                                           pb_open_corners,
                                           corner_path,
                                           corner_weight,
                                           NULL,
                                           NULL,
                                           NULL,
                                           NULL,
                                           NULL};
