/* Fails each allocation of particles and their followers in turn, and shows that ticks make none.
 * AddressSanitizer finds what then leaks. */
#include <pathbake/particles.h>

#include "stress/allocator.h"

enum { FOLLOWERS = 20 };

static pb_status play(pb_engine *engine, const pb_map *map) {
    pb_particles *particles;
    pb_follower *followers[FOLLOWERS] = {0};
    pb_status status = pb_particles_create(engine, map, NULL, &particles, NULL);
    for (size_t i = 0; status == PB_OK && i < FOLLOWERS; i++) {
        status = pb_emitter_join(particles, 0, 0, NULL, NULL);
        if (status == PB_OK)
            status = pb_follower_create(particles, 3, 0, &followers[i], NULL);
    }
    if (status == PB_OK)
        status = pb_particles_set_count(particles, 100, NULL);
    long before = allocations;
    for (size_t i = 0; status == PB_OK && i < FOLLOWERS; i++) {
        status = pb_particles_tick(particles, 1, NULL);
        pb_follower_step(followers[i]);
    }
    require(allocations == before, "a tick allocated");
    for (size_t i = 0; i < FOLLOWERS; i++)
        pb_follower_destroy(followers[i]);
    pb_particles_destroy(particles);
    return status;
}

int main(void) {
    pb_engine *engine;
    pb_map *map;
    require(pb_engine_create(NULL, &engine, NULL) == PB_OK, "no engine");
    require(pb_map_from_costs(2, 2, (double[]){1, 1, 1, 1}, NULL, &map, NULL) == PB_OK, "no map");
    allocations = 0;
    require(play(engine, map) == PB_OK, "the first try failed");
    long count = allocations;
    require(count > 0, "the allocator is not being watched");
    for (failing_allocation = 1; failing_allocation <= count; failing_allocation++) {
        allocations = 0;
        require(play(engine, map) == PB_ERR_MEMORY, "a failure went unreported");
    }
    failing_allocation = 0;
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    return 0;
}
