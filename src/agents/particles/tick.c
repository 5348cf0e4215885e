/* A tick: moves the particles in batches on the engine, and notes which arrive at listeners. */
#include <inttypes.h>
#include <string.h>

#include "agents/particles/state.h"
#include "base/error.h"

/* Fewer particles are moved sooner than another thread wakes. */
#define FEWEST_TO_SHARE (3 * PB_PARTICLE_BATCH)

typedef struct tick {
    pb_particles *particles;
    pb_particle_step step;
} tick;

typedef struct batch {
    pb_worker *worker;
    const tick *tick;
    uint32_t begin, end;
    uint32_t arrivals;
} batch;

static pb_status refuse_neighbour(pb_worker *worker, pb_site from, pb_site to, uint32_t sites) {
    pb_error error;
    pb_set_error(&error, PB_ERR_ARGUMENT,
                 "the network gives site %" PRIu32 " the neighbour %" PRIu32
                 ", but it has only %" PRIu32 " sites",
                 from, to, sites);
    return pb_worker_fail(worker, error.status, error.message);
}

/* The step for any network. Nothing lies straight ahead here, so momentum only keeps a particle
 * from turning back. */
static inline pb_status step_anywhere(const batch *work, uint32_t slot) {
    const pb_particles *particles = work->tick->particles;
    const pb_particle_network *network = &particles->network;
    const pb_particle_ring *ring = &particles->ring;
    pb_site from = ring->sites[slot], to = from;
    uint32_t degree = pb_network_degree(network, from, PB_WAY_IN);
    if (degree) {
        uint64_t random = pb_particle_stream(work->tick->step.key, slot);
        uint32_t index = pb_random_below(&random, degree);
        to = pb_network_neighbour(network, from, PB_WAY_IN, index);
        if (particles->momentum && to == ring->previous[slot] && degree > 1 &&
            pb_random_below(&random, PB_PARTICLE_UNIT) < work->tick->step.onward_below) {
            uint32_t other = pb_random_below(&random, degree - 1);
            to = pb_network_neighbour(network, from, PB_WAY_IN, other + (other >= index));
        }
    }
    if (to >= network->sites)
        return refuse_neighbour(work->worker, from, to, network->sites);
    ring->previous[slot] = from;
    ring->sites[slot] = to;
    return PB_OK;
}

static inline void note_arrival(batch *work, uint32_t slot) {
    const pb_particles *particles = work->tick->particles;
    if (!particles->listeners.first_on_site[particles->ring.sites[slot]])
        return;
    pb_particle particle = pb_particle_in(particles, slot);
    if (particle.previous != particle.site)
        particles->ring.arrivals[work->begin + work->arrivals++] = particle;
}

static pb_status move_on_network(batch *work) {
    for (uint32_t slot = work->begin; slot < work->end; slot++) {
        pb_status status = step_anywhere(work, slot);
        if (status != PB_OK)
            return status;
        note_arrival(work, slot);
    }
    return PB_OK;
}

/* The kernel leaves a particle without ways if it could not move it, or if it has brought it to a
 * listener, a link or a dead end. */
static pb_status move_on_grid(batch *work) {
    const pb_particles *particles = work->tick->particles;
    const pb_particle_ring *ring = &particles->ring;
    pb_step_particles_for(pb_worker_isa(work->worker))(&work->tick->step, work->begin, work->end);
    const uint8_t *end = ring->ways + work->end;
    for (uint8_t *ways = ring->ways + work->begin; (ways = memchr(ways, 0, (size_t)(end - ways)));
         ways++) {
        uint32_t slot = (uint32_t)(ways - ring->ways);
        pb_status status =
            ring->headings[slot] == PB_NO_HEADING ? step_anywhere(work, slot) : PB_OK;
        if (status != PB_OK)
            return status;
        *ways = pb_network_ways(&particles->network, ring->sites[slot]);
        if (!*ways) /* its next step is not the kernel's, and will find no heading */
            ring->previous[slot] = pb_particle_previous(particles, slot);
        note_arrival(work, slot);
    }
    return PB_OK;
}

static void lay_scent(const pb_particles *shared, uint32_t begin, uint32_t end) {
    const pb_particles particles = *shared; /* a copy, which need not be read again after a store */
    const pb_particle_ring *ring = &particles.ring;
    for (uint32_t slot = begin; slot < end; slot++)
        pb_lay_scent(&particles, ring->sites[slot], ring->origins[slot].type,
                     pb_particle_age(&particles, slot));
}

static pb_status move_batch(pb_worker *worker, size_t begin, size_t end, void *context) {
    batch work = {worker, context, (uint32_t)begin, (uint32_t)end, 0};
    const pb_particles *particles = work.tick->particles;
    pb_status status = particles->cells ? move_on_grid(&work) : move_on_network(&work);
    particles->ring.arrival_counts[begin / PB_PARTICLE_BATCH] = work.arrivals;
    if (particles->options.scent_types)
        lay_scent(particles, work.begin, work.end);
    return status;
}

static pb_status emit_and_move(pb_worker *worker, void *context) {
    pb_particles *particles = context;
    const pb_particle_ring *ring = &particles->ring;
    pb_particles_emit(particles);
    particles->ticks++;
    uint32_t slack = PB_PARTICLE_UNIT - particles->momentum;
    tick now = {particles,
                {.sites = ring->sites,
                 .headings = ring->headings,
                 .ways = ring->ways,
                 .cells = particles->cells,
                 .straight_below = particles->momentum,
                 .onward_below = PB_PARTICLE_UNIT - slack * slack / PB_PARTICLE_UNIT,
                 .key = pb_particle_stream(particles->options.seed, particles->ticks)}};
    for (unsigned direction = 0; particles->cells && direction < PB_DIRECTIONS; direction++)
        now.step.offsets[direction] =
            pb_direction_offset(direction, particles->network.map->layout.width);
    return pb_for(worker, ring->live, PB_PARTICLE_BATCH, move_batch, &now);
}

pb_status pb_particles_tick(pb_particles *particles, uint64_t ticks, pb_error *error) {
    pb_status status = pb_particles_check_idle(particles, "tick", error);
    for (uint64_t done = 0; done < ticks && status == PB_OK; done++) {
        unsigned max_workers = particles->ring.live < FEWEST_TO_SHARE ? 1 : 0;
        status = pb_engine_run(particles->engine, max_workers, emit_and_move, particles, error);
        if (status == PB_OK)
            pb_particles_notify(particles);
    }
    return status;
}

pb_status pb_particles_advance(pb_particles *particles, double seconds, pb_error *error) {
    if (!(seconds >= 0 && seconds <= 1e9))
        return pb_fail(error, PB_ERR_ARGUMENT, "the seconds must be from 0 to 1e9, not %g",
                       seconds);
    pb_status status = pb_particles_check_idle(particles, "tick", error);
    if (status != PB_OK)
        return status;
    particles->ticks_due += seconds * particles->options.tick_rate;
    /* The allowance keeps sums such as ten tenths from falling just short of a tick. */
    uint64_t due = (uint64_t)(particles->ticks_due + 1e-9);
    particles->ticks_due -= (double)due;
    return pb_particles_tick(particles, due, error);
}
