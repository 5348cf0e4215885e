/* Seeded flocks, for the tests and the instruction-set check. */
#ifndef TESTS_SUPPORT_SAMPLE_FLOCK_H
#define TESTS_SUPPORT_SAMPLE_FLOCK_H

#include <pathbake/flock.h>

#include "map/map.h"
#include "support/random.h"

static inline double sample_between(uint64_t *seed, double least, double most) {
    return least + (most - least) * random_below(seed, 1001) / 1000;
}

/* An agent of any build, anywhere in the site's cell. One in four is very fast. */
static inline pb_boid sample_boid(uint64_t *seed, const pb_map *map, pb_site site) {
    const pb_layout *layout = &map->layout;
    pb_boid boid = {0};
    boid.x = pb_site_x(layout, site) + sample_between(seed, 0, 0.999);
    boid.y = pb_site_y(layout, site) + sample_between(seed, 0, 0.999);
    boid.velocity_x = sample_between(seed, -20, 20);
    boid.velocity_y = sample_between(seed, -20, 20);
    boid.radius =
        sample_between(seed, 0.01, map->rules.moves >= PB_MOVES_HEX_ODD_R ? 0.2799 : 0.4499);
    boid.speed = sample_between(seed, 0.2, random_chance(seed, 25) ? 16 : 0.5);
    return boid;
}

#endif
