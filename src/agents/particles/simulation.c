/* The simulation in which the goal emits particles, and agents follow them back. */
#include <math.h>
#include <pathbake/particle_simulation.h>
#include <stdlib.h>

#include "agents/particles/state.h"
#include "agents/wanderer.h"
#include "base/error.h"
#include "base/sized.h"

enum { BYTES_PER_FOLLOWER = 192 };

typedef struct seeker {
    pb_follower *follower;
    bool arrived;
} seeker;

typedef struct particle_run {
    pb_particles *particles;
    uint32_t emitter;
    pb_wanderer wanderer;
    seeker *seekers;
} particle_run;

static pb_particle_options choose_options(pb_simulation *simulation,
                                          const pb_particle_simulation_options *given) {
    pb_particle_options options;
    pb_particle_options_default(&options, sizeof options);
    /* A wanderer's distance grows as the root of its age, so the life to cross a map grows with its
     * area. Scent outlasts its particle, so a few old explorers serve; without scent, agents need
     * a steady stream of young particles. */
    double long_life = fmin(fmax(8.0 * simulation->map->nodes, 512), 16384);
    double life = given->scent ? long_life : long_life / 16;
    options.count = given->count == PB_PARTICLES_BY_MAP ? 4 * (uint32_t)long_life : given->count;
    options.rate = given->rate != 0 ? given->rate : options.count / life;
    options.seed = pb_random_next(&simulation->random);
    options.tick_rate = given->tick_rate;
    options.momentum = given->momentum;
    options.scent_types = given->scent;
    options.scent_fade = given->scent_fade;
    options.scent_limit = INFINITY;
    return options;
}

static void note_meeting(pb_simulation *simulation, seeker *agent) {
    if (!agent->arrived && pb_follower_site(agent->follower) == simulation->goal) {
        agent->arrived = true;
        simulation->arrived++;
    }
}

static pb_status add_seekers(pb_simulation *simulation, pb_error *error) {
    particle_run *run = simulation->state;
    run->seekers = calloc(simulation->agents, sizeof *run->seekers);
    if (!run->seekers)
        return pb_fail_memory(error);
    for (uint32_t i = 0; i < simulation->agents; i++) {
        pb_status status = pb_follower_create(run->particles, simulation->starts[i], 0,
                                              &run->seekers[i].follower, error);
        if (status != PB_OK)
            return status;
        note_meeting(simulation, &run->seekers[i]);
    }
    return PB_OK;
}

static pb_status start(pb_engine *engine, pb_simulation *simulation, const void *kind_options,
                       pb_error *error) {
    const pb_particle_simulation_options *given = kind_options;
    particle_run *run = simulation->state;
    pb_particle_options options = choose_options(simulation, given);
    pb_status status =
        pb_check_range("tick rate", given->tick_rate, 0, PB_MAX_PARTICLE_TICK_RATE, error);
    if (status == PB_OK)
        status = pb_wanderer_start(engine, simulation, given->goal_speed, &run->wanderer, error);
    if (status == PB_OK)
        status = pb_particles_create(engine, simulation->map, &options, &run->particles, error);
    if (status == PB_OK)
        status = pb_simulation_claim(engine, simulation,
                                     (size_t)pb_particles_bytes(run->particles, options.count) +
                                         (size_t)simulation->agents * BYTES_PER_FOLLOWER,
                                     error);
    if (status == PB_OK)
        status = pb_emitter_join(run->particles, simulation->goal, 0, &run->emitter, error);
    if (status == PB_OK)
        status = pb_particles_tick(run->particles, given->warm_up, error);
    return status == PB_OK ? add_seekers(simulation, error) : status;
}

static pb_status tick(pb_engine *engine, pb_simulation *simulation, pb_error *error) {
    particle_run *run = simulation->state;
    run->particles->engine = engine; /* a simulation may change engines between ticks */
    pb_status status = PB_OK;
    if (pb_wander(&run->wanderer, simulation))
        status = pb_emitter_move(run->particles, run->emitter, simulation->goal, error);
    if (status == PB_OK)
        status = pb_particles_advance(run->particles, 1, error);
    for (uint32_t i = 0; status == PB_OK && i < simulation->agents; i++) {
        if (pb_follower_site(run->seekers[i].follower) != simulation->goal)
            pb_follower_step(run->seekers[i].follower);
        note_meeting(simulation, &run->seekers[i]);
    }
    return status;
}

static void read_poses(const pb_simulation *simulation, pb_pose *poses) {
    const seeker *seekers = ((const particle_run *)simulation->state)->seekers;
    for (uint32_t i = 0; i < simulation->agents; i++)
        poses[i] = pb_pose_at(simulation, pb_follower_site(seekers[i].follower),
                              seekers[i].arrived ? PB_POSE_ARRIVED : 0);
}

/* Slots at a stride that seldom changes, so that a speck is the same particle from frame to frame.
 */
static size_t read_specks(const pb_simulation *simulation, pb_site *sites, size_t capacity) {
    const pb_particle_ring *ring = &((const particle_run *)simulation->state)->particles->ring;
    size_t count = 0, stride = 1;
    while (capacity && stride * capacity < ring->live)
        stride *= 2;
    for (size_t slot = 0; slot < ring->live && count < capacity; slot += stride)
        sites[count++] = ring->sites[slot];
    return count;
}

static void stop(pb_simulation *simulation) {
    particle_run *run = simulation->state;
    for (uint32_t i = 0; run->seekers && i < simulation->agents; i++)
        pb_follower_destroy(run->seekers[i].follower);
    free(run->seekers);
    pb_particles_destroy(run->particles);
    pb_wanderer_stop(&run->wanderer);
}

void pb_particle_simulation_options_default(pb_particle_simulation_options *options, size_t size) {
    pb_particle_options core;
    pb_particle_options_default(&core, sizeof core);
    const pb_particle_simulation_options defaults = {.size = sizeof defaults,
                                                     .count = PB_PARTICLES_BY_MAP,
                                                     .tick_rate = 16,
                                                     .momentum = 0.9,
                                                     .scent = true,
                                                     .scent_fade = core.scent_fade};
    pb_fill_defaults(options, size, &defaults);
}

pb_status pb_simulate_particles(pb_engine *engine, const pb_map *map,
                                const pb_simulation_options *options,
                                const pb_particle_simulation_options *particles,
                                pb_simulation **simulation, pb_error *error) {
    static const pb_simulation_kind kind = {.name = "particles",
                                            .state_size = sizeof(particle_run),
                                            .start = start,
                                            .tick = tick,
                                            .read_poses = read_poses,
                                            .read_specks = read_specks,
                                            .stop = stop};
    pb_particle_simulation_options chosen;
    pb_particle_simulation_options_default(&chosen, sizeof chosen);
    pb_copy_sized(&chosen, particles);
    return pb_simulation_create(engine, map, options, &kind, &chosen, simulation, error);
}
