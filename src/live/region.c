/* Grows a region, perhaps round a wall that is only imagined. */
#include "live/region.h"

#include "map/step_rules.h"

bool pb_region_init(pb_live_region *region, const pb_live *live, bool backwards) {
    memset(region, 0, sizeof *region);
    region->live = live;
    region->backwards = backwards;
    region->bits = PB_ALLOCATE(&live->allocator, uint8_t, live->map.layout.sites / 8 + 1);
    return region->bits != NULL;
}

void pb_region_free(pb_live_region *region) {
    if (!region->live)
        return;
    pb_deallocate(&region->live->allocator, region->bits);
    pb_deallocate(&region->live->allocator, region->sites);
}

static inline bool add_to_region(pb_live_region *region, pb_site site) {
    if (!PB_RESERVE_IN(&region->live->allocator, region->sites, region->capacity,
                       region->count + 1)) {
        region->revision = 0;
        return false;
    }
    region->sites[region->count++] = site;
    region->bits[site / 8] |= (uint8_t)(1U << site % 8);
    return true;
}

bool pb_region_start(pb_live_region *region, pb_site seed, const pb_area *wall) {
    while (region->count)
        region->bits[region->sites[--region->count] / 8] = 0;
    pb_area none = {0, 0, 0, 0};
    region->expanded = 0;
    region->wall = wall ? *wall : none;
    region->revision = wall ? 0 : region->live->revision;
    return add_to_region(region, seed);
}

/* The steps between a cell and its neighbours that the wall would leave. */
static unsigned steps_beside_wall(const pb_live_region *region, pb_site site) {
    const pb_map *map = &region->live->map;
    uint32_t x = pb_site_x(&map->layout, site), y = pb_site_y(&map->layout, site);
    pb_area around = pb_widen_area(&map->layout, region->wall, 1, 1);
    if (!pb_area_has(&around, x, y))
        return UINT8_MAX;
    bool open[PB_BLOCK_CELLS];
    for (int64_t i = 0; i < PB_BLOCK_CELLS; i++) {
        pb_site cell = pb_cell_site(&map->layout, x + i % 3 - 1, y + i / 3 - 1);
        open[i] = cell != PB_NO_SITE && pb_medium_at(map, cell) == pb_medium_at(map, site) &&
                  !pb_area_has(&region->wall, x + i % 3 - 1, y + i / 3 - 1);
    }
    return pb_steps_among(&map->rules, x, y, open);
}

bool pb_region_grow(pb_live_region *region, size_t most, pb_site wanted) {
    const pb_live *live = region->live;
    const pb_layout *layout = &live->map.layout;
    bool has_wall = region->wall.high_x != 0;
    for (; most && !pb_region_is_whole(region); most--) {
        if (wanted != PB_NO_SITE && pb_region_has(region, wanted))
            break;
        pb_site site = region->sites[region->expanded++];
        pb_live_move move = pb_live_moves(live, site, region->backwards);
        if (has_wall)
            move.steps_left &= steps_beside_wall(region, site);
        while (pb_live_next_move(live, &move))
            if (!pb_region_has(region, move.other) &&
                !(has_wall && pb_area_has_site(&region->wall, layout, move.other)) &&
                !add_to_region(region, move.other))
                return false;
    }
    return true;
}
