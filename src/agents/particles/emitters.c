/* Emitters, which take turns to make particles. */
#include <inttypes.h>
#include <string.h>

#include "agents/particles/state.h"
#include "base/array.h"
#include "base/error.h"

static void place(const pb_particles *particles, pb_emitter *emitter, pb_site site) {
    emitter->site = site;
    emitter->ways = particles->cells ? pb_network_ways(&particles->network, site) : 0;
}

pb_status pb_emitter_join(pb_particles *particles, pb_site site, uint32_t type, uint32_t *id,
                          pb_error *error) {
    pb_emitters *emitters = &particles->emitters;
    pb_status status = pb_network_check_site(&particles->network, site, "an emitter", error);
    if (status != PB_OK)
        return status;
    if (emitters->next_id == UINT32_MAX)
        return pb_fail(error, PB_ERR_LIMIT, "every emitter's id has been used");
    if (!PB_RESERVE(emitters->all, emitters->capacity, emitters->count + 1))
        return pb_fail_memory(error);
    if (id)
        *id = emitters->next_id;
    emitters->all[emitters->count] = (pb_emitter){.id = emitters->next_id++, .type = type};
    place(particles, &emitters->all[emitters->count++], site);
    return PB_OK;
}

static pb_status find(const pb_emitters *emitters, uint32_t id, uint32_t *index, pb_error *error) {
    for (uint32_t low = 0, high = emitters->count; low < high;) {
        *index = low + (high - low) / 2;
        if (emitters->all[*index].id == id)
            return PB_OK;
        if (emitters->all[*index].id < id)
            low = *index + 1;
        else
            high = *index;
    }
    return pb_fail(error, PB_ERR_ARGUMENT, "there is no emitter %" PRIu32, id);
}

pb_status pb_emitter_move(pb_particles *particles, uint32_t id, pb_site site, pb_error *error) {
    uint32_t index;
    pb_status status = find(&particles->emitters, id, &index, error);
    if (status == PB_OK)
        status = pb_network_check_site(&particles->network, site, "an emitter", error);
    if (status == PB_OK)
        place(particles, &particles->emitters.all[index], site);
    return status;
}

pb_status pb_emitter_leave(pb_particles *particles, uint32_t id, pb_error *error) {
    pb_emitters *emitters = &particles->emitters;
    uint32_t index;
    pb_status status = find(emitters, id, &index, error);
    if (status != PB_OK)
        return status;
    emitters->count--;
    memmove(emitters->all + index, emitters->all + index + 1,
            (emitters->count - index) * sizeof *emitters->all);
    emitters->turn -= index < emitters->turn;
    return PB_OK;
}

static void emit_one(const pb_particles *particles, const pb_emitter *emitter, uint32_t slot) {
    const pb_particle_ring *ring = &particles->ring;
    ring->sites[slot] = ring->previous[slot] = emitter->site;
    ring->origins[slot] =
        (pb_particle_origin){emitter->type, emitter->id, (uint32_t)particles->ticks};
    ring->headings[slot] = PB_NO_HEADING;
    ring->ways[slot] = emitter->ways;
    pb_lay_scent(particles, emitter->site, emitter->type, 0);
}

void pb_particles_emit(pb_particles *particles) {
    pb_emitters *emitters = &particles->emitters;
    if (emitters->count == 0)
        return;
    particles->particles_due += particles->options.rate;
    uint32_t due = (uint32_t)particles->particles_due;
    particles->particles_due -= due;
    pb_particle_ring *ring = &particles->ring;
    if (due > ring->count)
        due = ring->count;
    uint32_t turn = emitters->turn, slot = ring->next;
    for (uint32_t made = 0; made < due; made++) {
        if (turn >= emitters->count)
            turn = 0;
        emit_one(particles, &emitters->all[turn++], slot);
        slot = slot + 1 < ring->count ? slot + 1 : 0;
    }
    emitters->turn = turn;
    ring->next = slot;
    ring->live = ring->live + due < ring->count ? ring->live + due : ring->count;
}
