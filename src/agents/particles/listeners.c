/* Listeners, and telling them of a tick's arrivals. */
#include <inttypes.h>

#include "agents/particles/state.h"
#include "base/array.h"
#include "base/error.h"

static void enter_site(pb_particles *particles, uint32_t id, pb_site site) {
    pb_listeners *listeners = &particles->listeners;
    pb_listener *listener = &listeners->all[id];
    listener->site = site;
    listener->before = 0;
    listener->after = listeners->first_on_site[site];
    if (listener->after)
        listeners->all[listener->after - 1].before = id + 1;
    listeners->first_on_site[site] = id + 1;
    if (particles->cells)
        particles->cells[site] = 0;
}

static void leave_site(pb_particles *particles, uint32_t id) {
    pb_listeners *listeners = &particles->listeners;
    const pb_listener *listener = &listeners->all[id];
    if (listener->after)
        listeners->all[listener->after - 1].before = listener->before;
    if (listener->before)
        listeners->all[listener->before - 1].after = listener->after;
    else
        listeners->first_on_site[listener->site] = listener->after;
    if (particles->cells && !listeners->first_on_site[listener->site])
        particles->cells[listener->site] = pb_network_ways(&particles->network, listener->site);
}

pb_status pb_listener_join(pb_particles *particles, pb_site site, pb_hear_fn hear, void *context,
                           uint32_t *id, pb_error *error) {
    pb_listeners *listeners = &particles->listeners;
    if (!hear)
        return pb_fail(error, PB_ERR_ARGUMENT, "a listener's function must not be NULL");
    pb_status status = pb_network_check_site(&particles->network, site, "a listener", error);
    if (status != PB_OK)
        return status;
    if (!listeners->first_unused) {
        if (listeners->count == UINT32_MAX ||
            !PB_RESERVE(listeners->all, listeners->capacity, listeners->count + 1))
            return pb_fail_memory(error);
        listeners->all[listeners->count++] = (pb_listener){0};
        listeners->first_unused = listeners->count;
    }
    uint32_t taken = listeners->first_unused - 1;
    listeners->first_unused = listeners->all[taken].after;
    listeners->all[taken].hear = hear;
    listeners->all[taken].context = context;
    enter_site(particles, taken, site);
    if (id)
        *id = taken;
    return PB_OK;
}

static pb_status check_id(const pb_listeners *listeners, uint32_t id, pb_error *error) {
    if (id < listeners->count && listeners->all[id].hear)
        return PB_OK;
    return pb_fail(error, PB_ERR_ARGUMENT, "there is no listener %" PRIu32, id);
}

pb_status pb_listener_move(pb_particles *particles, uint32_t id, pb_site site, pb_error *error) {
    pb_status status = check_id(&particles->listeners, id, error);
    if (status == PB_OK)
        status = pb_network_check_site(&particles->network, site, "a listener", error);
    if (status != PB_OK)
        return status;
    leave_site(particles, id);
    enter_site(particles, id, site);
    return PB_OK;
}

pb_status pb_listener_leave(pb_particles *particles, uint32_t id, pb_error *error) {
    pb_listeners *listeners = &particles->listeners;
    pb_status status = check_id(listeners, id, error);
    if (status != PB_OK)
        return status;
    leave_site(particles, id);
    /* `next_to_hear` stays, since a callback may be calling this. */
    listeners->all[id].hear = NULL;
    listeners->all[id].heard_count = 0;
    listeners->all[id].after = listeners->first_unused;
    listeners->first_unused = id + 1;
    return PB_OK;
}

pb_status pb_particles_check_idle(const pb_particles *particles, const char *action,
                                  pb_error *error) {
    if (!particles->listeners.hearing)
        return PB_OK;
    return pb_fail(error, PB_ERR_ARGUMENT, "a listener cannot %s while it hears", action);
}

/* The next three are a counting sort of the arrivals by site, in which a site's first listener
 * keeps the counts. This one returns a list of those listeners. */
static uint32_t count_arrivals(pb_listeners *listeners, const pb_particle_ring *ring) {
    uint32_t list = 0;
    for (uint32_t slot = 0; slot < ring->live; slot += PB_PARTICLE_BATCH) {
        for (uint32_t i = 0; i < ring->arrival_counts[slot / PB_PARTICLE_BATCH]; i++) {
            uint32_t link = listeners->first_on_site[ring->arrivals[slot + i].site];
            if (listeners->all[link - 1].heard_count++ == 0) {
                listeners->all[link - 1].next_to_hear = list;
                list = link;
            }
        }
    }
    return list;
}

/* Gives each site a part of `heard`, and adds its other listeners to the list, sharing that. */
static void share_out(pb_listeners *listeners, uint32_t list) {
    for (uint32_t used = 0; list;) {
        pb_listener *first = &listeners->all[list - 1], *last = first;
        list = first->next_to_hear;
        first->first_heard = used;
        while (last->after) {
            last->next_to_hear = last->after;
            last = &listeners->all[last->after - 1];
            last->first_heard = used;
            last->heard_count = first->heard_count;
        }
        last->next_to_hear = list;
        used += first->heard_count;
        first->heard_count = 0;
    }
}

static void place_arrivals(pb_listeners *listeners, const pb_particle_ring *ring) {
    for (uint32_t slot = 0; slot < ring->live; slot += PB_PARTICLE_BATCH) {
        for (uint32_t i = 0; i < ring->arrival_counts[slot / PB_PARTICLE_BATCH]; i++) {
            const pb_particle *arrival = &ring->arrivals[slot + i];
            pb_listener *first = &listeners->all[listeners->first_on_site[arrival->site] - 1];
            ring->heard[first->first_heard + first->heard_count++] = *arrival;
        }
    }
}

void pb_particles_notify(pb_particles *particles) {
    pb_listeners *listeners = &particles->listeners;
    uint32_t list = count_arrivals(listeners, &particles->ring);
    share_out(listeners, list);
    place_arrivals(listeners, &particles->ring);
    listeners->hearing = true;
    while (list) {
        pb_listener listener = listeners->all[list - 1]; /* a callback may move the array */
        listeners->all[list - 1].heard_count = 0;
        if (listener.heard_count)
            listener.hear(list - 1, particles->ring.heard + listener.first_heard,
                          listener.heard_count, listener.context);
        list = listener.next_to_hear;
    }
    listeners->hearing = false;
}
