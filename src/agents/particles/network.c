/* Checks the sites that emitters, listeners and followers are given. */
#include "agents/particles/network.h"

#include <inttypes.h>

#include "base/error.h"

pb_status pb_network_check_site(const pb_particle_network *network, pb_site site, const char *who,
                                pb_error *error) {
    if (site >= network->sites)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "%s cannot stand on site %" PRIu32 ": there are only %" PRIu32 " sites", who,
                       site, network->sites);
    const pb_map *map = network->map;
    if (map && !pb_site_is_open(map, site))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "%s cannot stand on cell %" PRIu32 ",%" PRIu32 ", which is blocked", who,
                       pb_site_x(&map->layout, site), pb_site_y(&map->layout, site));
    return PB_OK;
}
