/* An agent that follows particles, or their scent, back to an emitter. */
#include <math.h>
#include <stdlib.h>

#include "agents/particles/state.h"
#include "base/error.h"

#define NO_AGE UINT32_MAX
#define PATIENCE 32U /* steps that a follower waits in silence before it wanders */

struct pb_follower {
    pb_particles *particles;
    pb_site site, previous;
    uint32_t type;
    uint32_t listener; /* unless it goes by scent */
    uint64_t random;
    pb_particle youngest; /* since its last step */
    /* A young particle has come a short way, so its last move says most about where its source is.
     * The follower holds out for one as young as the last that it followed, and then for less. */
    double oldest_trusted;
    uint32_t patience_left;
};

static bool goes_by_scent(const pb_follower *follower) {
    return follower->type < follower->particles->options.scent_types;
}

static void hear(uint32_t listener, const pb_particle *heard, size_t count, void *context) {
    (void)listener;
    pb_follower *follower = context;
    for (size_t i = 0; i < count; i++)
        if (heard[i].type == follower->type && heard[i].age < follower->youngest.age &&
            heard[i].site == follower->site) /* another listener may just have moved it */
            follower->youngest = heard[i];
}

static void forget(pb_follower *follower) {
    follower->previous = PB_NO_SITE;
    follower->youngest.age = NO_AGE;
    follower->oldest_trusted = INFINITY;
    follower->patience_left = 0;
}

pb_status pb_follower_create(pb_particles *particles, pb_site site, uint32_t type,
                             pb_follower **follower, pb_error *error) {
    if (follower)
        *follower = NULL;
    if (!particles || !follower)
        return pb_fail(error, PB_ERR_ARGUMENT, "the particles and follower must not be NULL");
    pb_status status = pb_network_check_site(&particles->network, site, "a follower", error);
    if (status != PB_OK)
        return status;
    pb_follower *made = malloc(sizeof *made);
    if (!made)
        return pb_fail_memory(error);
    *made = (pb_follower){.particles = particles, .site = site, .type = type};
    forget(made);
    if (!goes_by_scent(made))
        status = pb_listener_join(particles, site, hear, made, &made->listener, error);
    if (status != PB_OK) {
        free(made);
        return status;
    }
    /* Ticks number their streams upwards from 1, and followers downwards from the top. */
    made->random = pb_particle_stream(particles->options.seed, ~particles->followers_made++);
    *follower = made;
    return PB_OK;
}

void pb_follower_destroy(pb_follower *follower) {
    if (follower && !goes_by_scent(follower))
        pb_listener_leave(follower->particles, follower->listener, NULL);
    free(follower);
}

pb_site pb_follower_site(const pb_follower *follower) {
    return follower->site;
}

static void go_to(pb_follower *follower, pb_site site) {
    if (site == follower->site)
        return;
    follower->previous = follower->site;
    follower->site = site;
    if (!goes_by_scent(follower))
        pb_listener_move(follower->particles, follower->listener, site, NULL);
}

pb_status pb_follower_move(pb_follower *follower, pb_site site, pb_error *error) {
    pb_status status =
        pb_network_check_site(&follower->particles->network, site, "a follower", error);
    if (status == PB_OK) {
        go_to(follower, site);
        forget(follower);
    }
    return status;
}

static bool is_neighbour(const pb_particle_network *network, pb_site site, pb_way way,
                         pb_site other) {
    for (uint32_t i = pb_network_degree(network, site, way); i-- > 0;)
        if (pb_network_neighbour(network, site, way, i) == other)
            return true;
    return false;
}

/* A random neighbour, and not the last one if it can help it. It takes no one-way move, which might
 * lead where no emitter can be reached from. */
static pb_site wander(pb_follower *follower) {
    const pb_particle_network *network = &follower->particles->network;
    pb_site site = follower->site, choice = site;
    uint32_t degree = pb_network_degree(network, site, PB_WAY_OUT), choices = 0;
    for (uint32_t i = 0; i < degree; i++) {
        pb_site to = pb_network_neighbour(network, site, PB_WAY_OUT, i);
        bool all_two_way = network->map && network->map->symmetric;
        if (to >= network->sites || !(all_two_way || is_neighbour(network, to, PB_WAY_OUT, site)))
            continue;
        if (to == follower->previous ? choices == 0
                                     : pb_random_below(&follower->random, ++choices) == 0)
            choice = to;
    }
    return choice;
}

typedef struct sniff {
    double here;  /* the staleness at the follower's site */
    double worth; /* of the best move so far */
    pb_site best;
} sniff;

/* Prefers the move that gains the most freshness for its cost. Any gain rules out loops. */
static void sniff_at(const pb_follower *follower, sniff *nose, pb_site to, pb_weight weight) {
    double there = pb_particles_scent(follower->particles, to, follower->type);
    if (there >= nose->here)
        return;
    double worth = isinf(nose->here) ? -there : (nose->here - there) / ((double)weight + 1);
    if (worth > nose->worth) {
        nose->worth = worth;
        nose->best = to;
    }
}

static pb_site follow_scent(pb_follower *follower) {
    const pb_particle_network *network = &follower->particles->network;
    pb_site site = follower->site;
    sniff nose = {pb_particles_scent(follower->particles, site, follower->type), -INFINITY, site};
    if (network->map) {
        for (pb_move_cursor move = pb_moves_from(network->map, site);
             pb_next_move(network->map, &move);)
            sniff_at(follower, &nose, move.to, move.weight);
    } else {
        uint32_t degree = pb_network_degree(network, site, PB_WAY_OUT);
        for (uint32_t i = 0; i < degree; i++)
            sniff_at(follower, &nose, pb_network_neighbour(network, site, PB_WAY_OUT, i), 0);
    }
    return nose.best == site && isinf(nose.here) ? wander(follower) : nose.best;
}

static pb_site follow_particles(pb_follower *follower) {
    const pb_particle_network *network = &follower->particles->network;
    pb_particle heard = follower->youngest;
    follower->youngest.age = NO_AGE;
    if (heard.age != NO_AGE) {
        follower->patience_left = PATIENCE;
        /* The user's network may have changed since the particle came. */
        if (heard.age <= follower->oldest_trusted &&
            (network->map || is_neighbour(network, heard.site, PB_WAY_OUT, heard.previous))) {
            follower->oldest_trusted = heard.age;
            return heard.previous;
        }
    }
    follower->oldest_trusted += follower->oldest_trusted / 4 + 1;
    if (follower->patience_left == 0)
        return wander(follower);
    follower->patience_left--;
    return follower->site;
}

pb_site pb_follower_step(pb_follower *follower) {
    go_to(follower, goes_by_scent(follower) ? follow_scent(follower) : follow_particles(follower));
    return follower->site;
}
