/* Replaces src/engine/topology.c in the cross build, which has no hwloc. The engine then runs as it
 * does when hwloc fails. */
#include "engine/topology.h"

#include <stddef.h>

pb_topology *pb_topology_load(const pb_cpu_set *usable) {
    (void)usable;
    return NULL;
}

bool pb_topology_home(const pb_topology *topology, unsigned index, unsigned workers,
                      pb_cpu_set *home) {
    (void)topology;
    (void)index;
    (void)workers;
    (void)home;
    return false;
}
