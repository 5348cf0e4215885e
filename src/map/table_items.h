/* Reads a table's costs for a map or a live map, which then trusts them. */
#ifndef PB_MAP_TABLE_ITEMS_H
#define PB_MAP_TABLE_ITEMS_H

#include <math.h>

#include "runtime/view.h"

/* Reads a terrain, counting from 0. The one before `terrain` is the last that was read, or all
 * zero. False if it is damaged: searches take the first terrain's prices for the lowest, and
 * smoothing takes costs for prices. */
static inline bool pb_read_terrain(const pb_view *view, uint32_t index, pb_terrain *terrain) {
    const double tolerance = 2e-6; /* relative; twice what any scale may round by */
    const pb_terrain *cheaper = terrain - 1;
    double slack = view->map.move_error > 0; /* a whole unit, where residue was rounded up */
    uint64_t item = (uint64_t)index * view->price_items + PB_PRICE_COST;
    terrain->cost = pb_double_item(view, PB_SECTION_PRICES, item) * view->cost_factor;
    for (unsigned kind = 0; kind < PB_STEP_KINDS; kind++) {
        pb_weight price = terrain->price[kind] = pb_price_item(view, index, kind);
        double length = pb_step_length(&view->map.rules, kind);
        double exact = terrain->cost * view->map.scale * length;
        bool agrees = fabs(exact - (double)price) <= tolerance * (double)price + slack;
        if (!agrees || price == 0 || price > PB_WEIGHT_FAR || price < cheaper->price[kind] ||
            (length == 1 && price != terrain->price[PB_STEP_ACROSS]))
            return false;
    }
    return terrain->cost > cheaper->cost;
}

/* A cost in one of the sections that edits need: finite, and PB_WATER or 0 or more; or else NaN. */
static inline double pb_origin_cost(const pb_view *view, const pb_section *section,
                                    uint64_t index) {
    if (section->width != 8 || index >= section->count)
        return NAN;
    double cost = pb_get_double(section->bytes + index * 8);
    if (cost == PB_WATER)
        return cost;
    cost *= view->cost_factor;
    return isfinite(cost) && cost >= 0 ? cost : NAN;
}

#endif
