/* Makes a system of particles, changes its budget, and reads it. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "agents/particles/state.h"
#include "base/error.h"
#include "base/pages.h"
#include "base/sized.h"
#include "map/surface/surface.h"

void pb_particle_options_default(pb_particle_options *options, size_t size) {
    pb_particle_options defaults = {.size = sizeof defaults,
                                    .count = 16384,
                                    .rate = 16,
                                    .tick_rate = 60,
                                    .scent_fade = 0.125,
                                    .scent_limit = 65536};
    pb_fill_defaults(options, size, &defaults);
}

static pb_status check_options(const pb_particle_options *options, pb_error *error) {
    const double unit = 1.0 / PB_PARTICLE_UNIT;
    const struct {
        const char *name;
        double value, least, most;
    } ranges[] = {
        {"particle count", options->count, 0, PB_MAX_PARTICLES},
        {"particle rate", options->rate, 0, PB_MAX_PARTICLES},
        {"tick rate", options->tick_rate, 0, 1e9},
        {"momentum", options->momentum, 0, 1},
        {"scent's fade", options->scent_fade, unit, 1 - unit},
        {"scent's limit", options->scent_limit, 0, INFINITY},
    };
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        if (!(ranges[i].value >= ranges[i].least && ranges[i].value <= ranges[i].most))
            return pb_fail(error, PB_ERR_ARGUMENT, "the %s must be from %.10g to %.10g, not %.10g",
                           ranges[i].name, ranges[i].least, ranges[i].most, ranges[i].value);
    return PB_OK;
}

/* Rounded up so that every array starts on a cache line. */
static size_t ring_slots(uint32_t count) {
    return ((size_t)count / 64 + 1) * 64;
}

static double ring_bytes(uint32_t count) {
    size_t slot_bytes =
        2 * sizeof(pb_site) + 2 + sizeof(pb_particle_origin) + 2 * sizeof(pb_particle);
    size_t batches = count / PB_PARTICLE_BATCH + 1;
    return (double)ring_slots(count) * (double)slot_bytes + (double)(batches * sizeof(uint32_t));
}

double pb_particles_bytes(const pb_particles *particles, uint32_t count) {
    const pb_particle_network *network = &particles->network;
    double site_bytes = (double)(sizeof(uint32_t) + pb_network_is_grid(network)) +
                        (double)particles->options.scent_types * sizeof(uint64_t);
    return ring_bytes(count) + site_bytes * network->sites +
           (network->map ? (double)pb_reverse_arcs_bytes(network->map) : 0);
}

static pb_status check_memory(const pb_particles *particles, uint32_t count, pb_error *error) {
    double bytes = pb_particles_bytes(particles, count);
    size_t limit = pb_engine_max_memory(particles->engine);
    if (!limit || limit > PTRDIFF_MAX)
        limit = PTRDIFF_MAX;
    if (bytes <= (double)limit)
        return PB_OK;
    return pb_fail(error, PB_ERR_MEMORY,
                   "%" PRIu32 " particles on this map need %.0f bytes, but the limit is %.0f",
                   count, bytes, (double)limit);
}

static bool allocate_ring(pb_particle_ring *ring, uint32_t count) {
    *ring = (pb_particle_ring){.count = count, .bytes = (size_t)ring_bytes(count)};
    ring->memory = pb_pages_alloc(ring->bytes);
    if (!ring->memory)
        return false;
    size_t slots = ring_slots(count);
    ring->sites = ring->memory;
    ring->previous = ring->sites + slots;
    ring->origins = (pb_particle_origin *)(ring->previous + slots);
    ring->headings = (uint8_t *)(ring->origins + slots);
    ring->ways = ring->headings + slots;
    ring->arrivals = (pb_particle *)(ring->ways + slots);
    ring->heard = ring->arrivals + slots;
    ring->arrival_counts = (uint32_t *)(ring->heard + slots);
    return true;
}

static bool allocate(pb_particles *particles) {
    pb_particle_network *network = &particles->network;
    if (network->map) {
        network->reverse_memory = malloc(pb_reverse_arcs_bytes(network->map) + 1);
        if (!network->reverse_memory)
            return false;
        network->reverse = pb_reverse_arcs_build(network->map, network->reverse_memory);
    }
    if (pb_network_is_grid(network)) {
        particles->cells = malloc(network->sites);
        if (!particles->cells)
            return false;
        for (pb_site site = 0; site < network->sites; site++)
            particles->cells[site] = pb_network_ways(network, site);
    }
    particles->listeners.first_on_site = calloc((size_t)network->sites + 1, sizeof(uint32_t));
    particles->scent = calloc((size_t)network->sites * particles->options.scent_types + 1,
                              sizeof *particles->scent);
    return particles->listeners.first_on_site && particles->scent &&
           allocate_ring(&particles->ring, particles->options.count);
}

static pb_status create(pb_engine *engine, pb_particle_network network,
                        const pb_particle_options *options, pb_particles **particles,
                        pb_error *error) {
    pb_particles plan = {.engine = engine, .network = network};
    pb_particle_options_default(&plan.options, sizeof plan.options);
    pb_copy_sized(&plan.options, options);
    pb_status status = check_options(&plan.options, error);
    if (status == PB_OK)
        status = check_memory(&plan, plan.options.count, error);
    if (status != PB_OK)
        return status;
    plan.momentum = (uint32_t)lround(plan.options.momentum * PB_PARTICLE_UNIT);
    plan.fade = (uint32_t)lround(plan.options.scent_fade * PB_PARTICLE_UNIT);

    pb_particles *made = malloc(sizeof *made);
    if (made)
        *made = plan;
    if (!made || !allocate(made)) {
        pb_particles_destroy(made);
        return pb_fail_memory(error);
    }
    *particles = made;
    return PB_OK;
}

pb_status pb_particles_create(pb_engine *engine, const pb_map *map,
                              const pb_particle_options *options, pb_particles **particles,
                              pb_error *error) {
    if (particles)
        *particles = NULL;
    if (!engine || !map || !particles)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine, map and particles must not be NULL");
    if (map->measures)
        return pb_refuse_measures(map, "particles", error);
    return create(engine, (pb_particle_network){.sites = map->layout.sites, .map = map}, options,
                  particles, error);
}

pb_status pb_particles_create_on_network(pb_engine *engine, const pb_network *network,
                                         const pb_particle_options *options,
                                         pb_particles **particles, pb_error *error) {
    if (particles)
        *particles = NULL;
    if (!engine || !network || !particles)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the engine, network and particles must not be NULL");
    pb_network user = {.size = sizeof user};
    pb_copy_sized(&user, network);
    if (!user.degree || !user.neighbour)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a network needs its size and both of its functions");
    if (user.sites < 1 || user.sites > PB_MAX_SITES)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a network must have 1 to %" PRIu32 " sites, not %" PRIu32, PB_MAX_SITES,
                       user.sites);
    return create(engine, (pb_particle_network){.sites = user.sites, .user = user}, options,
                  particles, error);
}

void pb_particles_destroy(pb_particles *particles) {
    if (!particles)
        return;
    pb_pages_free(particles->ring.memory, particles->ring.bytes);
    free(particles->network.reverse_memory);
    free(particles->emitters.all);
    free(particles->listeners.all);
    free(particles->listeners.first_on_site);
    free(particles->cells);
    free(particles->scent);
    free(particles);
}

/* `index` counts from the youngest. */
static uint32_t slot_of(const pb_particle_ring *ring, uint32_t index) {
    return index < ring->next ? ring->next - 1 - index : ring->next + ring->count - 1 - index;
}

static void keep_youngest(pb_particle_ring *to, const pb_particle_ring *from) {
    to->live = from->live < to->count ? from->live : to->count;
    to->next = to->live < to->count ? to->live : 0;
    for (uint32_t slot = 0; slot < to->live; slot++) {
        uint32_t old = slot_of(from, to->live - 1 - slot);
        to->sites[slot] = from->sites[old];
        to->headings[slot] = from->headings[old];
        to->ways[slot] = from->ways[old];
        to->previous[slot] = from->previous[old];
        to->origins[slot] = from->origins[old];
    }
}

pb_status pb_particles_set_count(pb_particles *particles, uint32_t count, pb_error *error) {
    pb_particle_options options = particles->options;
    options.count = count;
    pb_status status = pb_particles_check_idle(particles, "set the count", error);
    if (status == PB_OK)
        status = check_options(&options, error);
    if (status == PB_OK)
        status = check_memory(particles, count, error);
    if (status != PB_OK || count == particles->ring.count)
        return status;
    pb_particle_ring ring;
    if (!allocate_ring(&ring, count))
        return pb_fail_memory(error);
    keep_youngest(&ring, &particles->ring);
    pb_pages_free(particles->ring.memory, particles->ring.bytes);
    particles->ring = ring;
    particles->options = options;
    return PB_OK;
}

static pb_status adopt(pb_particles *particles, const pb_particle_options *options,
                       pb_error *error) {
    pb_status status = check_options(options, error);
    if (status == PB_OK)
        particles->options = *options;
    return status;
}

pb_status pb_particles_set_rate(pb_particles *particles, double rate, pb_error *error) {
    pb_particle_options options = particles->options;
    options.rate = rate;
    return adopt(particles, &options, error);
}

pb_status pb_particles_set_tick_rate(pb_particles *particles, double tick_rate, pb_error *error) {
    pb_particle_options options = particles->options;
    options.tick_rate = tick_rate;
    return adopt(particles, &options, error);
}

uint64_t pb_particles_ticks(const pb_particles *particles) {
    return particles->ticks;
}

uint32_t pb_particles_live(const pb_particles *particles) {
    return particles->ring.live;
}

pb_particle pb_particles_get(const pb_particles *particles, uint32_t index) {
    if (index >= particles->ring.live)
        return (pb_particle){.site = PB_NO_SITE, .previous = PB_NO_SITE};
    return pb_particle_in(particles, slot_of(&particles->ring, index));
}

double pb_particles_scent(const pb_particles *particles, pb_site site, uint32_t type) {
    if (site >= particles->network.sites || type >= particles->options.scent_types)
        return INFINITY;
    uint64_t strength = particles->scent[(size_t)type * particles->network.sites + site];
    double staleness = (double)(pb_scent_strength(particles, 0) - strength) / PB_PARTICLE_UNIT;
    return strength && staleness <= particles->options.scent_limit ? staleness : INFINITY;
}
