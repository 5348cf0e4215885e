/* Finds what an edit changed, whatever it did to the terrains' numbers and the map's scale. */
#include <string.h>

#include "search/bhpa/bhpa.h"

static pb_bhpa_ratio lowest_terms(uint64_t above, uint64_t below) {
    uint64_t divisor = above;
    for (uint64_t rest = below; rest;) {
        uint64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return (pb_bhpa_ratio){above / divisor, below / divisor};
}

pb_bhpa_ratio pb_bhpa_edit_ratio(const pb_map *old, const pb_map *edited) {
    if (old->surface || edited->surface)
        return (pb_bhpa_ratio){1, 1};
    for (uint32_t i = 1, j = 1; i <= old->terrain_count && j <= edited->terrain_count;) {
        const pb_terrain *before = &old->terrains[i], *after = &edited->terrains[j];
        if (before->cost < after->cost)
            i++;
        else if (before->cost > after->cost)
            j++;
        else
            return lowest_terms(after->price[0], before->price[0]);
    }
    return (pb_bhpa_ratio){1, 1};
}

static bool is_in_ratio(pb_weight before, pb_weight after, pb_bhpa_ratio ratio) {
    pb_weight scaled;
    return before % ratio.below == 0 &&
           !__builtin_mul_overflow(before / ratio.below, ratio.above, &scaled) && scaled == after;
}

/* The quick test: equal prices under equal rules make equal steps. */
static bool has_same_cells(const pb_map *old, const pb_map *edited, pb_bhpa_rect rect) {
    if (old->surface || edited->surface || old->rules.step_cost != edited->rules.step_cost ||
        old->rules.moves != edited->rules.moves)
        return false;
    for (uint32_t y = rect.top; y <= rect.bottom; y++) {
        pb_site first = y * old->layout.width + rect.left, end = first + rect.right - rect.left + 1;
        if (memcmp(old->directions + first, edited->directions + first, end - first) != 0)
            return false;
        for (pb_site site = first; site < end; site++) {
            const pb_weight *before = old->terrains[pb_terrain_at(old, site)].price;
            const pb_weight *after = edited->terrains[pb_terrain_at(edited, site)].price;
            if (memcmp(before, after, PB_STEP_KINDS * sizeof *before) != 0)
                return false;
        }
    }
    return true;
}

static bool has_same_steps(const pb_map *old, const pb_map *edited, pb_bhpa_ratio ratio,
                           pb_bhpa_rect rect, uint32_t x, uint32_t y) {
    pb_site site = y * old->layout.width + x;
    unsigned before = old->directions[site], after = edited->directions[site];
    for (unsigned left = before | after; left; left &= left - 1) {
        unsigned direction = (unsigned)__builtin_ctz(left);
        if (!pb_bhpa_holds(rect, x + (uint32_t)pb_direction_x(direction),
                           y + (uint32_t)pb_direction_y(direction)))
            continue;
        if ((before ^ after) >> direction & 1 ||
            !is_in_ratio(pb_grid_step_weight(old, site, direction),
                         pb_grid_step_weight(edited, site, direction), ratio))
            return false;
    }
    return pb_site_is_open(old, site) == pb_site_is_open(edited, site);
}

static bool has_same_link_ends(const pb_bhpa_input *old, const pb_bhpa_input *edited,
                               pb_bhpa_rect rect) {
    if (!old->link_ends && !edited->link_ends)
        return true;
    for (uint32_t y = rect.top; y <= rect.bottom; y++) {
        pb_site row = y * old->map->layout.width;
        for (pb_site site = row + rect.left; site <= row + rect.right; site++)
            if (pb_bhpa_is_link_end(old, site) != pb_bhpa_is_link_end(edited, site))
                return false;
    }
    return true;
}

bool pb_bhpa_is_unedited(const pb_bhpa_input *old, const pb_bhpa_input *edited, pb_bhpa_ratio ratio,
                         pb_bhpa_rect rect) {
    if (!has_same_link_ends(old, edited, rect))
        return false;
    if (ratio.above == ratio.below && has_same_cells(old->map, edited->map, rect))
        return true;
    for (uint32_t y = rect.top; y <= rect.bottom; y++)
        for (uint32_t x = rect.left; x <= rect.right; x++)
            if (!has_same_steps(old->map, edited->map, ratio, rect, x, y))
                return false;
    return true;
}
