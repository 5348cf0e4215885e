/* The sites that one site reaches, or that reach it, found a few at a time by breadth-first search.
 *
 * Keeping a map's components would make some edits slow. Instead a searcher finds regions when a
 * search drags on, and keeps them until the next edit. */
#ifndef PB_LIVE_REGION_H
#define PB_LIVE_REGION_H

#include "live/state.h"

typedef struct pb_live_region {
    const pb_live *live;
    bool backwards;
    uint64_t revision; /* of the map, or 0 if it says nothing about the map as it is */
    pb_area wall;      /* places that count as blocked; all zero for none */
    uint8_t *bits;     /* by site */
    pb_site *sites;    /* in the order found, from the seed on */
    size_t count, capacity;
    size_t expanded;
} pb_live_region;

/* Each of these three is false when out of memory. Free the region also then. */
bool pb_region_init(pb_live_region *region, const pb_live *live, bool backwards);
void pb_region_free(pb_live_region *region);

/* Starts again from an open site. `wall` may be NULL. */
bool pb_region_start(pb_live_region *region, pb_site seed, const pb_area *wall);

/* Expands up to so many sites. It stops once it has `wanted`, which may be PB_NO_SITE. */
bool pb_region_grow(pb_live_region *region, size_t most, pb_site wanted);

static inline bool pb_region_has(const pb_live_region *region, pb_site site) {
    return region->bits[site / 8] >> site % 8 & 1;
}

static inline bool pb_region_is_whole(const pb_live_region *region) {
    return region->expanded == region->count;
}

/* Whether it has the site, and is true of the map as it is. */
static inline bool pb_region_covers(const pb_live_region *region, pb_site site) {
    return region->revision == region->live->revision && pb_region_has(region, site);
}

/* Whether it proves that no path leads from `inside` to `outside`, or if backwards the reverse. */
static inline bool pb_region_parts(const pb_live_region *region, pb_site inside, pb_site outside) {
    return pb_region_covers(region, inside) && pb_region_is_whole(region) &&
           !pb_region_has(region, outside);
}

static inline bool pb_area_has(const pb_area *area, int64_t x, int64_t y) {
    return x >= area->low_x && x < area->high_x && y >= area->low_y && y < area->high_y;
}

static inline bool pb_area_has_site(const pb_area *area, const pb_layout *layout, pb_site site) {
    return pb_area_has(area, pb_site_x(layout, site), pb_site_y(layout, site));
}

/* Whether every move has a reverse, so that all sites of a region have that same region. */
static inline bool pb_live_is_two_way(const pb_live *live) {
    return !live->links_on && !live->forbidden;
}

#endif
