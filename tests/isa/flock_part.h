/* Steering's part of the instruction-set check. */
#ifndef TESTS_ISA_FLOCK_PART_H
#define TESTS_ISA_FLOCK_PART_H

#include "base/crc32c.h"
#include "support/sample_flock.h"

static bool hash_flock(pb_engine *engine, const pb_map *map, uint32_t *hash) {
    enum { TRIES = 300, TICKS = 4 };
    if (map->layout.kind != PB_MAP_GRID)
        return true;
    pb_flock *flock;
    bool ran = pb_flock_create(map, NULL, &flock, NULL) == PB_OK;
    uint64_t seed = map->layout.sites;
    pb_boid boids[TRIES];
    for (size_t i = 0; ran && i < TRIES; i++) {
        pb_site site = random_below(&seed, map->layout.sites);
        boids[i] = sample_boid(&seed, map, site);
        ran = !pb_map_is_open(map, site) || pb_flock_add(flock, &boids[i], 1, NULL) == PB_OK;
    }
    for (int tick = 0; ran && tick < TICKS; tick++)
        ran = pb_flock_tick(engine, flock, NULL) == PB_OK;
    if (ran) {
        pb_flock_read(flock, boids);
        *hash = pb_crc32c(*hash, boids, pb_flock_count(flock) * sizeof *boids);
    }
    pb_flock_destroy(flock);
    return ran;
}

#endif
