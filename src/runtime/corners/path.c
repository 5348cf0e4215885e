/* Writes out a route: follows each half up its hub's tree, and fills in the cells of each leg. */
#include "runtime/corners/route.h"

#ifdef PB_MODERN
#include <immintrin.h>
#endif

enum {
    CORNER_TURNS = 128, /* of each half, that are gathered at once */
    CORNER_LANES = 8,
    CORNER_BURST = 32, /* cells that are written without asking how long the leg is */
};

/* Marks the place at which a link arrives. */
#define BY_LINK (UINT32_C(1) << 31)

typedef struct hub_tree {
    const uint8_t *nodes;
    bool wide;
} hub_tree;

/* Where the path has got to. */
typedef struct leg_writer {
    const pb_leg_grid *grid;
    pb_path_writer *path;
    pb_leg_cell at;
} leg_writer;

static bool find_hub_tree(const pb_corners_view *corners, const pb_corner_route *route,
                          unsigned half, hub_tree *tree) {
    if (route->hub >= corners->hub_count)
        return false;
    size_t index = route->hub + (half && corners->one_way ? (size_t)corners->hub_count : 0);
    uint32_t first = pb_get32(corners->tree_first + index * 4);
    if ((uint64_t)first + route->nodes[half] >= corners->node_count)
        return false;
    tree->nodes = corners->trees + first * pb_corner_node_bytes(corners->wide);
    tree->wide = corners->wide;
    return true;
}

/* Moves to the node's parent, and returns the node's place, with BY_LINK if a link joins the two.
 * A parent's number is lower than its child's, so even a damaged tree leads to the hub. */
PB_SPECIALISED uint32_t climb_tree(hub_tree tree, uint32_t *node) {
    const uint8_t *at = tree.nodes + *node * pb_corner_node_bytes(tree.wide);
    uint32_t up = pb_corner_number(at + 4, tree.wide);
    *node = up / 2 < *node ? up / 2 : 0;
    return (pb_get32(at) & ~BY_LINK) | up << 31;
}

/* The goal's half is stored as the way from the goal, so its legs are taken tail first. */
static bool write_turns(leg_writer *writer, const uint32_t *places, size_t count, bool tail_first) {
    const pb_leg_grid *grid = writer->grid;
    for (size_t i = 0; i < count && !pb_path_is_enough(writer->path); i++) {
        pb_leg_cell to = pb_cell_of_place(grid, places[i]);
        if (!pb_cell_is_inside(grid, to))
            return false;
        pb_leg leg = pb_leg_between(grid->diagonals, writer->at, to);
        writer->at = to;
        if (places[i] & BY_LINK) {
            pb_write_move(writer->path, pb_site_of_cell(grid, to));
        } else if (tail_first) {
            pb_write_steps(writer->path, leg.tail, leg.tail_steps);
            pb_write_steps(writer->path, leg.lead, leg.lead_steps);
        } else {
            pb_write_steps(writer->path, leg.lead, leg.lead_steps);
            pb_write_steps(writer->path, leg.tail, leg.tail_steps);
        }
    }
    return true;
}

static bool write_up(leg_writer *writer, hub_tree tree, uint32_t node) {
    for (uint32_t link = 0; !pb_path_is_enough(writer->path);) {
        bool at_hub = node == 0;
        uint32_t marked = climb_tree(tree, &node), place = (marked & ~BY_LINK) | link;
        if (!write_turns(writer, &place, 1, false))
            return false;
        if (at_hub)
            break;
        link = marked & BY_LINK;
    }
    return true;
}

/* Writes the last `count` nodes of the way down to `node`. */
static bool write_down(leg_writer *writer, hub_tree tree, uint32_t node, size_t count,
                       uint32_t places[CORNER_TURNS]) {
    for (; count > CORNER_TURNS; count /= 2) {
        uint32_t middle = node;
        for (size_t i = 0; i < count / 2; i++)
            climb_tree(tree, &middle);
        if (!write_down(writer, tree, middle, count - count / 2, places))
            return false;
    }
    for (size_t i = count; i-- > 0;)
        places[i] = climb_tree(tree, &node);
    return write_turns(writer, places, count, true);
}

/* Any route, in any form. */
static bool write_route(const pb_corners_view *corners, const pb_corner_route *route,
                        const hub_tree trees[2], pb_path_writer *path) {
    const pb_leg_grid *grid = &corners->grid;
    leg_writer writer = {grid, path, route->ends[0]};
    uint32_t goal = pb_place_of_cell(grid, route->ends[1]), places[CORNER_TURNS];
    if (route->shape == PB_ONE_LEG)
        return write_turns(&writer, &goal, 1, false);
    places[0] = pb_place_of_cell(grid, route->jump_points[0]);
    if (!write_turns(&writer, places, 1, false))
        return false;
    if (route->shape == PB_THROUGH_HUB) {
        places[0] = pb_place_of_cell(grid, route->seconds[0]);
        if (!write_turns(&writer, places, 1, false) ||
            !write_up(&writer, trees[0], route->nodes[0]))
            return false;
        if (pb_path_is_enough(path))
            return true;
        size_t depth = 0;
        for (uint32_t node = route->nodes[1]; node; depth++)
            climb_tree(trees[1], &node);
        uint32_t last[2] = {pb_place_of_cell(grid, route->seconds[1]),
                            pb_place_of_cell(grid, route->jump_points[1])};
        if (!write_down(&writer, trees[1], route->nodes[1], depth, places) ||
            !write_turns(&writer, last, 2, true))
            return false;
    }
    return write_turns(&writer, &goal, 1, true);
}

/* The usual route, with no link and not too many turns, is worked out as arrays. Leg i is
 * `first[i]` steps of `first_step[i]`, and then steps of `second_step[i]`, `steps[i]` in all. */
typedef struct leg_list {
    size_t count, tail_first; /* the second is the first such leg */
    uint32_t places[2 * CORNER_TURNS + CORNER_LANES + 1];
    int32_t starts[2 * CORNER_TURNS + CORNER_LANES], steps[2 * CORNER_TURNS + CORNER_LANES];
    int32_t first[2 * CORNER_TURNS + CORNER_LANES];
    int32_t first_step[2 * CORNER_TURNS + CORNER_LANES],
        second_step[2 * CORNER_TURNS + CORNER_LANES];
} leg_list;

/* Climbs both trees at once, so that the waits for memory overlap. False if there is no room. */
PB_SPECIALISED bool gather_turns(const pb_leg_grid *grid, const pb_corner_route *route,
                                 const hub_tree trees[2], bool wide, leg_list *legs) {
    uint32_t *places = legs->places, back[CORNER_TURNS];
    size_t count = 0, back_count = 0;
    places[count++] = pb_place_of_cell(grid, route->ends[0]);
    back[back_count++] = pb_place_of_cell(grid, route->ends[1]);
    if (route->shape != PB_ONE_LEG)
        places[count++] = pb_place_of_cell(grid, route->jump_points[0]);
    if (route->shape == PB_THROUGH_HUB) {
        hub_tree up = {trees[0].nodes, wide}, down = {trees[1].nodes, wide};
        back[back_count++] = pb_place_of_cell(grid, route->jump_points[1]);
        places[count] = pb_place_of_cell(grid, route->seconds[0]);
        back[back_count] = pb_place_of_cell(grid, route->seconds[1]);
        count += places[count] != places[count - 1];
        back_count += back[back_count] != back[back_count - 1];
        uint32_t node = route->nodes[0], back_node = route->nodes[1];
        for (size_t turns = 4; node | back_node; turns++) {
            if (turns == CORNER_TURNS)
                return false;
            size_t more = node != 0, more_back = back_node != 0;
            places[count] = climb_tree(up, &node);
            back[back_count] = climb_tree(down, &back_node);
            count += more;
            back_count += more_back;
        }
        places[count++] = climb_tree(up, &node);
    }
    legs->tail_first = route->shape == PB_ONE_LEG ? count : count - 1;
    legs->count = count + back_count - 1;
    for (size_t i = 0; i < back_count; i++)
        places[legs->count - i] = back[i];
    for (size_t i = 1; i <= CORNER_LANES; i++)
        places[legs->count + i] = back[0];
    return true;
}

/* Returns the steps of all the legs, or UINT32_MAX if one leaves the grid or is a link. Masks
 * rather than branches, so that it vectorises. */
PB_SPECIALISED uint32_t measure_legs(const pb_leg_grid *grid, leg_list *legs) {
    const int32_t width = (int32_t)grid->width, height = (int32_t)grid->height;
    const int32_t diagonals = -(int32_t)grid->diagonals, tail_first = (int32_t)legs->tail_first;
    const unsigned x_bits = grid->x_bits;
    const uint32_t x_mask = (1U << x_bits) - 1;
    uint32_t total = 0, outside = 0;
    int32_t count = (int32_t)(legs->count + CORNER_LANES - 1) / CORNER_LANES * CORNER_LANES;
    for (int32_t i = 0; i < count; i++) {
        uint32_t from = legs->places[i], to = legs->places[i + 1];
        uint32_t x = from & x_mask, y = from >> x_bits;
        outside |= (x >= (uint32_t)width) | (y >= (uint32_t)height);
        int32_t east = (int32_t)((to & x_mask) - x), south = (int16_t)((to >> x_bits) - y);
        int32_t across = east < 0 ? -east : east, down = south < 0 ? -south : south;
        int32_t x_step = east >> 31 | 1, y_step = south < 0 ? -width : width;
        int32_t slant = (across < down ? across : down) & diagonals;
        int32_t steps = across + down - slant, lead = slant | (down & ~diagonals);
        int32_t lead_step = y_step + (x_step & diagonals);
        int32_t tail_step = (down & diagonals) > across ? y_step : x_step;
        legs->starts[i] = (int32_t)(y * (uint32_t)width + x);
        legs->steps[i] = steps;
        legs->first[i] = i < tail_first ? lead : steps - lead;
        legs->first_step[i] = i < tail_first ? lead_step : tail_step;
        legs->second_step[i] = i < tail_first ? tail_step : lead_step;
        total += (uint32_t)steps;
    }
    return outside ? UINT32_MAX : total;
}

PB_SPECIALISED pb_site site_on_leg(const leg_list *legs, size_t leg, int32_t step) {
    int32_t first = step < legs->first[leg] ? step : legs->first[leg];
    return (pb_site)(legs->starts[leg] + first * legs->first_step[leg] +
                     (step - first) * legs->second_step[leg]);
}

#ifdef PB_MODERN
/* Each lane holds a step's number twice in 16 bits, one of them capped at the knee, so that a
 * single multiply-add gives its site. */
PB_MODERN static inline void store_sites_modern(pb_site *to, const leg_list *legs, size_t leg,
                                                int32_t done, int32_t count) {
    uint32_t second = (uint32_t)legs->second_step[leg];
    __m256i factors = _mm256_set1_epi32(
        (int)(((uint32_t)legs->first_step[leg] - second) << 16 | (second & 0xffff)));
    __m256i cap = _mm256_set1_epi32(legs->first[leg] << 16 | 0xffff);
    __m256i start = _mm256_set1_epi32(legs->starts[leg]);
    __m256i steps =
        _mm256_add_epi16(_mm256_setr_epi16(1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8),
                         _mm256_set1_epi16((short)done));
    for (int32_t i = 0; i < count; i += CORNER_LANES) {
        __m256i offsets = _mm256_madd_epi16(_mm256_min_epu16(steps, cap), factors);
        _mm256_storeu_si256((__m256i *)(void *)(to + done + i), _mm256_add_epi32(start, offsets));
        steps = _mm256_add_epi16(steps, _mm256_set1_epi16(CORNER_LANES));
    }
}
#endif

/* Stores `count` sites of a leg, after the first `done`. Those past its end are junk. */
PB_SPECIALISED void store_sites(pb_site *to, const leg_list *legs, size_t leg, int32_t done,
                                int32_t count, bool modern) {
#ifdef PB_MODERN
    if (modern) {
        store_sites_modern(to, legs, leg, done, count);
        return;
    }
#endif
    (void)modern;
    for (int32_t i = done; i < done + count; i++)
        to[i] = site_on_leg(legs, leg, i + 1);
}

/* Each leg overwrites the junk of the one before, and nothing is stored past the path's end. */
PB_SPECIALISED void fill_sites(const leg_list *legs, pb_site *to, int32_t left, bool modern) {
    for (size_t leg = 0; leg < legs->count; leg++) {
        int32_t steps = legs->steps[leg], done = 0;
        if (steps + CORNER_BURST <= left) {
            do
                store_sites(to, legs, leg, done, CORNER_BURST, modern);
            while ((done += CORNER_BURST) < steps);
        } else {
            for (; done < steps && done + CORNER_LANES <= left; done += CORNER_LANES)
                store_sites(to, legs, leg, done, CORNER_LANES, modern);
            for (; done < steps; done++)
                to[done] = site_on_leg(legs, leg, done + 1);
        }
        to += steps;
        left -= steps;
    }
}

/* Returns how many there are, with the start. A line in the last one's direction moves its end. */
PB_SPECIALISED size_t fill_turning_points(const leg_list *legs, pb_site *to) {
    size_t last = 0;
    int32_t heading = 0;
    for (size_t leg = 0; leg < legs->count; leg++) {
        int32_t first = legs->first[leg], step = first ? legs->first_step[leg] : heading;
        last += step != heading;
        to[last] = (pb_site)(legs->starts[leg] + first * step);
        heading = PB_COIN_TOSS(legs->steps[leg] > first) ? legs->second_step[leg] : step;
        last += step != heading;
        to[last] = site_on_leg(legs, leg, legs->steps[leg]);
    }
    return last + 1;
}

/* False, with nothing written, if the route or the form is not of the usual kind. */
PB_SPECIALISED bool write_usual_route(const pb_corners_view *corners, const pb_corner_route *route,
                                      const hub_tree trees[2], bool modern, pb_path_writer *path) {
    leg_list legs;
    if (!(corners->wide ? gather_turns(&corners->grid, route, trees, true, &legs)
                        : gather_turns(&corners->grid, route, trees, false, &legs)))
        return false;
    uint32_t steps = measure_legs(&corners->grid, &legs);
    if (steps == UINT32_MAX)
        return false;
    if (path->form == PB_FORM_TURNS && 2 * legs.count < path->capacity) {
        path->length = fill_turning_points(&legs, path->sites);
    } else if (path->form == PB_FORM_SITES && (steps < path->capacity || !path->capacity)) {
        if (path->capacity)
            fill_sites(&legs, path->sites + 1, (int32_t)steps, modern);
        path->length += steps;
    } else {
        return false;
    }
    path->at = pb_site_of_cell(&corners->grid, route->ends[1]);
    return true;
}

#ifdef PB_MODERN
PB_MODERN __attribute__((flatten)) static bool
write_usual_route_modern(const pb_corners_view *restrict corners, const pb_corner_route *route,
                         const hub_tree trees[2], pb_path_writer *path) {
    return write_usual_route(corners, route, trees, true, path);
}
#endif

static bool try_usual_route(const pb_corners_view *corners, const pb_corner_route *route,
                            const hub_tree trees[2], pb_path_writer *path) {
    /* Steps must fit 16 bits, and differ as their directions do. */
    const pb_leg_grid *grid = &corners->grid;
    if (path->form == PB_FORM_LEGS || grid->width < 3 || grid->width + grid->height > INT16_MAX)
        return false;
#ifdef PB_MODERN
    if (pb_cpu_is_modern())
        return write_usual_route_modern(corners, route, trees, path);
#endif
    return write_usual_route(corners, route, trees, false, path);
}

bool pb_write_corner_route(const pb_corners_view *corners, const pb_corner_route *route,
                           pb_path_writer *writer) {
    hub_tree trees[2] = {{NULL, false}, {NULL, false}};
    if (route->shape == PB_THROUGH_HUB && !(find_hub_tree(corners, route, 0, &trees[0]) &&
                                            find_hub_tree(corners, route, 1, &trees[1])))
        return false;
    return try_usual_route(corners, route, trees, writer) ||
           write_route(corners, route, trees, writer);
}
