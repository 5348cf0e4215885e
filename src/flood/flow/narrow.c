/* Finds a band's directions in loops without branches, which compilers turn into vector code. */
#include "flood/flow/narrow.h"

#include <string.h>

enum {
    WEIGHT_BITS = 30,
    MOST_STEP = 1 << 28,
    FAR = 3 << 29, /* more than any weight and step together, with room for a step of its own */
    RUN = 64,      /* cells worked on together */
};

/* Each pointer is to the band's first cell. */
typedef struct band {
    const pb_flood_view *view;
    const int32_t *weights;
    const int32_t *prices[2]; /* straight and diagonal; NULL on one terrain */
    const uint8_t *allowed;
} band;

static bool narrow_weights(const pb_weight *wide, size_t count, int32_t *restrict weights) {
    size_t first = 0;
    while (first + 1 < count && wide[first] == PB_WEIGHT_FAR)
        first++;
    pb_weight base = wide[first] - (1U << (WEIGHT_BITS - 1)), excess = 0;
    for (size_t i = 0; i < count; i++) {
        pb_weight reached = ((wide[i] + 1) >> 62) - 1; /* all ones or none */
        pb_weight weight = (wide[i] - base) & reached;
        excess |= weight;
        weights[i] = (int32_t)(weight | (FAR & ~reached));
    }
    return excess >> WEIGHT_BITS == 0;
}

/* False if a step would be rounded before it is multiplied. */
static bool narrow_prices(const pb_flood_view *view, size_t begin, size_t count,
                          int32_t *restrict straight, int32_t *restrict diagonal) {
    const pb_map *map = view->map;
    pb_weight multiplier = view->units.multiplier, odd = 0;
    for (size_t i = 0, site = begin - map->layout.width - 1; i < count; i++, site++) {
        uint32_t terrain = site < map->layout.sites ? pb_terrain_at(map, (pb_site)site) : 0;
        const pb_weight *price = map->terrains[terrain].price;
        straight[i] = (int32_t)(price[0] * multiplier);
        diagonal[i] = (int32_t)(price[1] * multiplier);
        odd |= price[0] | price[1];
    }
    return multiplier == 1 || odd % 2 == 0;
}

static inline uint8_t choose(int too_high, uint8_t allowed, uint8_t code, uint8_t old) {
    uint8_t keep = (uint8_t)((uint8_t)-too_high | (uint8_t) - (allowed == 0));
    return (uint8_t)((old & keep) | (code & ~keep));
}

/* Gives `direction` to the cells of a run for which it leads downhill. */
static inline void try_direction(const band *cells, size_t first, size_t count, unsigned direction,
                                 uint8_t *restrict directions) {
    const pb_map *map = cells->view->map;
    ptrdiff_t offset =
        pb_direction_y(direction) * (ptrdiff_t)map->layout.width + pb_direction_x(direction);
    const int32_t *here = cells->weights + first, *there = here + offset;
    const uint8_t *allowed = cells->allowed + first;
    uint8_t bit = (uint8_t)(1U << direction), code = (uint8_t)direction;
    bool diagonal = pb_is_diagonal(direction);
    if (!cells->prices[0]) {
        int32_t step = (int32_t)(map->terrains[1].price[diagonal] * cells->view->units.multiplier);
        for (size_t i = 0; i < count; i++)
            directions[i] =
                choose(there[i] + step > here[i], allowed[i] & bit, code, directions[i]);
        return;
    }
    const int32_t *one = cells->prices[diagonal] + first, *other = one + offset;
    if (map->rules.step_cost == PB_STEP_ENTER)
        one = other = cells->view->direction == PB_FLOOD_TO_GOALS ? other : one;
    for (size_t i = 0; i < count; i++)
        directions[i] = choose(there[i] + ((one[i] + other[i]) >> 1) > here[i], allowed[i] & bit,
                               code, directions[i]);
}

static inline void fill_run(const band *cells, size_t first, size_t count,
                            uint8_t *restrict directions) {
    const int32_t *weights = cells->weights + first;
    const uint8_t *allowed = cells->allowed + first;
    uint8_t unreached[RUN], all_unreached = PB_FLOW_NONE, used = 0;
    for (size_t i = 0; i < count; i++) {
        unreached[i] = (uint8_t) - (weights[i] == FAR);
        all_unreached &= unreached[i];
        used |= allowed[i];
    }
    memset(directions, PB_FLOW_END, count);
    for (unsigned direction = PB_DIRECTIONS; !all_unreached && direction-- > 0;)
        if (used >> direction & 1)
            try_direction(cells, first, count, direction, directions);
    for (size_t i = 0; i < count; i++)
        directions[i] |= unreached[i];
}

static bool steps_fit(const pb_flood_view *view) {
    const pb_map *map = view->map;
    const pb_weight *dearest = map->terrains[map->terrain_count].price;
    pb_weight most = MOST_STEP / view->units.multiplier;
    return map->terrain_count && !map->surface && pb_cells_are_square(&map->rules) &&
           dearest[0] <= most && dearest[1] <= most &&
           (map->terrain_count == 1 || !pb_sides_are_priced(&map->rules));
}

static const uint8_t *allowed_steps(pb_worker *worker, const pb_flood_view *view, size_t begin,
                                    size_t count) {
    const pb_map *map = view->map;
    if (view->direction == PB_FLOOD_TO_GOALS || (map->symmetric && !map->first_arc))
        return map->directions + begin;
    uint8_t *allowed = pb_scratch(worker, count, 1);
    for (size_t i = 0; allowed && i < count; i++)
        allowed[i] = (uint8_t)pb_directions_into(map, (pb_site)(begin + i));
    return allowed;
}

bool pb_narrow_directions(pb_worker *worker, const pb_flood_view *view, const pb_weight *weights,
                          size_t begin, size_t count, uint8_t *directions) {
    if (!steps_fit(view))
        return false;
    bool priced = view->map->terrain_count > 1;
    size_t margin = (size_t)view->map->layout.width + 1, whole = count + 2 * margin;
    int32_t *room = pb_scratch(worker, whole, (priced ? 3 : 1) * sizeof *room);
    if (!room || !narrow_weights(weights - margin, whole, room) ||
        (priced && !narrow_prices(view, begin, whole, room + whole, room + 2 * whole)))
        return false;
    band cells = {view, room + margin, {NULL, NULL}, allowed_steps(worker, view, begin, count)};
    if (!cells.allowed)
        return false;
    for (size_t kind = 0; priced && kind < 2; kind++)
        cells.prices[kind] = room + (kind + 1) * whole + margin;
    size_t first = 0;
    for (; count - first >= RUN; first += RUN)
        fill_run(&cells, first, RUN, directions + first);
    fill_run(&cells, first, count - first, directions + first);
    return true;
}
