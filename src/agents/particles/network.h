/* What particles move on: a map or the user's callbacks, behind one set of questions. */
#ifndef PB_AGENTS_PARTICLES_NETWORK_H
#define PB_AGENTS_PARTICLES_NETWORK_H

#include <pathbake/particles.h>

#include "flood/moves.h"

typedef struct pb_particle_network {
    uint32_t sites;
    const pb_map *map; /* NULL on the user's network */
    pb_reverse_arcs reverse;
    void *reverse_memory;
    pb_network user;
} pb_particle_network;

static inline bool pb_network_is_grid(const pb_particle_network *network) {
    return network->map && network->map->directions;
}

/* How many arcs end at a site of a map. */
static inline uint32_t pb_network_arcs_in(const pb_particle_network *network, pb_site site) {
    const uint32_t *first = network->reverse.first;
    return first ? first[site + 1] - first[site] : 0;
}

static inline uint32_t pb_network_degree(const pb_particle_network *network, pb_site site,
                                         pb_way way) {
    const pb_map *map = network->map;
    if (!map)
        return network->user.degree(site, way, network->user.context);
    if (way == PB_WAY_OUT)
        return pb_move_count(map, site);
    return pb_network_arcs_in(network, site) +
           (map->directions ? pb_count_bits(pb_directions_into(map, site)) : 0);
}

/* `index` is below the degree. The user's network may give any number: check it against `sites`. */
static inline pb_site pb_network_neighbour(const pb_particle_network *network, pb_site site,
                                           pb_way way, uint32_t index) {
    const pb_map *map = network->map;
    if (!map)
        return network->user.neighbour(site, way, index, network->user.context);
    if (map->directions) {
        unsigned ways = way == PB_WAY_OUT ? map->directions[site] : pb_directions_into(map, site);
        for (; ways; ways &= ways - 1)
            if (index-- == 0)
                return site + pb_direction_offset((unsigned)__builtin_ctz(ways), map->layout.width);
    }
    return way == PB_WAY_OUT ? map->arc_head[map->first_arc[site] + index]
                             : network->reverse.tail[network->reverse.first[site] + index];
}

/* The directions in which the kernel may move a particle from a cell. None where a link ends, since
 * it knows nothing of links. */
static inline uint8_t pb_network_ways(const pb_particle_network *network, pb_site site) {
    return pb_network_arcs_in(network, site) ? 0 : (uint8_t)pb_directions_into(network->map, site);
}

/* Fails, naming the place, unless `who` (such as "an emitter") can stand there. */
pb_status pb_network_check_site(const pb_particle_network *network, pb_site site, const char *who,
                                pb_error *error);

#endif
