/* Tells whether a wall would cut anyone off, without building it. */
#include "live/searcher.h"

enum { DETOUR_SITES = 2048 }; /* how far a way round the wall is sought before a whole flood */

/* Whether the open cells round the wall would still reach each other. Any path through it could
 * then go round it. */
static bool wall_has_detour(pb_live_searcher *searcher, const pb_area *wall) {
    const pb_live *live = searcher->live;
    pb_live_region *region = &searcher->ahead;
    pb_area around = pb_widen_area(&live->map.layout, *wall, 1, 1);
    size_t most =
        DETOUR_SITES + 8 * ((size_t)around.high_x - around.low_x + around.high_y - around.low_y);
    bool started = false;
    for (uint32_t y = around.low_y; y < around.high_y; y++) {
        for (uint32_t x = around.low_x; x < around.high_x; x++) {
            pb_site site = y * live->map.layout.width + x;
            if (pb_area_has(wall, x, y) || !pb_site_is_open(&live->map, site))
                continue;
            if (!(started || pb_region_start(region, site, wall)) ||
                !pb_region_grow(region, most - region->expanded, site) ||
                !pb_region_has(region, site))
                return false;
            started = true;
        }
    }
    return true;
}

/* Whether a region from the goal comes to have the start. `seed` is that of the region, if it is
 * the right kind, and otherwise PB_NO_SITE. */
static bool region_reaches(pb_live_searcher *searcher, pb_live_region *region, pb_site *seed,
                           pb_query trip, const pb_area *wall) {
    bool serves = *seed == trip.to || (*seed != PB_NO_SITE && pb_live_is_two_way(searcher->live) &&
                                       pb_region_has(region, trip.to));
    if (!serves)
        *seed = trip.to;
    if (!(serves || pb_region_start(region, trip.to, wall)) ||
        !pb_region_grow(region, SIZE_MAX, trip.from)) {
        searcher->out_of_memory = true;
        return false;
    }
    return pb_region_has(region, trip.from);
}

pb_status pb_live_would_cut(pb_live_searcher *searcher, uint32_t x, uint32_t y, uint32_t width,
                            uint32_t height, const pb_query *trips, size_t count, uint8_t *is_cut,
                            size_t *cut, pb_error *error) {
    const pb_live *live = searcher->live;
    const pb_layout *layout = &live->map.layout;
    pb_area wall;
    *cut = 0;
    pb_status status = pb_live_area(live, x, y, width, height, &wall, error);
    if (status != PB_OK)
        return status;
    if (count && !trips)
        return pb_fail(error, PB_ERR_ARGUMENT, "the trips are NULL");
    if (live->lacks_origin && live->map.rules.agent_size > 1)
        return pb_fail(error, PB_ERR_ARGUMENT, "the table can't take edits; bake it again");
    if (is_cut)
        memset(is_cut, 0, count);
    if (!width || !height)
        return PB_OK;
    pb_live_abandon(searcher);
    wall = pb_widen_area(layout, wall, live->map.rules.agent_size - 1, 0);
    bool has_detour = pb_live_is_two_way(live) && wall_has_detour(searcher, &wall);

    /* Both regions grow back from a goal: this one with the wall, and the other without it. */
    pb_live_region *walled = &searcher->ahead;
    pb_site walled_seed = PB_NO_SITE, open_seed = PB_NO_SITE;
    walled->backwards = true;
    for (size_t i = 0; i < count && !searcher->out_of_memory; i++) {
        pb_query trip = trips[i];
        if (pb_plain_outcome(&live->map, trip) != PB_FOUND)
            continue;
        bool stays = !pb_area_has_site(&wall, layout, trip.from) &&
                     !pb_area_has_site(&wall, layout, trip.to) &&
                     (has_detour || region_reaches(searcher, walled, &walled_seed, trip, &wall));
        if (stays || !region_reaches(searcher, &searcher->behind, &open_seed, trip, NULL))
            continue;
        ++*cut;
        if (is_cut)
            is_cut[i] = 1;
    }
    walled->backwards = false;
    return searcher->out_of_memory ? pb_fail_memory(error) : PB_OK;
}
