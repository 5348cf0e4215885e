/* The particles' part of the instruction-set check. */
#ifndef TESTS_ISA_PARTICLE_PART_H
#define TESTS_ISA_PARTICLE_PART_H

#include <pathbake/particles.h>

#include "base/crc32c.h"

static bool hash_particles(pb_engine *engine, const pb_map *map, uint32_t *hash) {
    uint32_t sites = pb_map_layout(map)->sites;
    pb_particle_options options;
    pb_particle_options_default(&options, sizeof options);
    options.count = 700;
    options.rate = 45;
    options.momentum = sites % 3 * 0.45;
    pb_particles *particles;
    bool ran = pb_particles_create(engine, map, &options, &particles, NULL) == PB_OK;
    for (pb_site site = 0; ran && site < sites; site += 5)
        ran =
            !pb_map_is_open(map, site) || pb_emitter_join(particles, site, 0, NULL, NULL) == PB_OK;
    ran = ran && pb_particles_tick(particles, 20, NULL) == PB_OK;
    for (uint32_t i = 0; ran && i < options.count; i++) {
        pb_particle particle = pb_particles_get(particles, i);
        *hash = pb_crc32c(*hash, &particle, sizeof particle);
    }
    pb_particles_destroy(particles);
    return ran;
}

#endif
