/* Which CPUs share a cache or a NUMA node. */
#ifndef PB_ENGINE_TOPOLOGY_H
#define PB_ENGINE_TOPOLOGY_H

#include <stdint.h>

#include "base/cpus.h"

typedef enum pb_distance { PB_SAME_CACHE, PB_SAME_NODE, PB_REMOTE } pb_distance;

typedef struct pb_topology {
    unsigned cpu_count;  /* of the usable CPUs, */
    unsigned node_count; /* and of the nodes that have any */
    bool is_this_machine;
    struct {
        uint16_t cache, node; /* numbered from 1; 0 for a CPU that is not usable */
    } cpus[PB_MAX_CPUS];
} pb_topology;

/* NULL if hwloc is missing or fails, or there is no memory. The caller frees it. */
pb_topology *pb_topology_load(const pb_cpu_set *usable);

static inline pb_distance pb_topology_distance(const pb_topology *topology, unsigned from_cpu,
                                               unsigned to_cpu) {
    if (topology->cpus[from_cpu].cache == topology->cpus[to_cpu].cache)
        return PB_SAME_CACHE;
    return topology->cpus[from_cpu].node == topology->cpus[to_cpu].node ? PB_SAME_NODE : PB_REMOTE;
}

/* The CPUs of the node that worker `index` of `workers` should keep to. False if the system's
 * scheduler should choose. */
bool pb_topology_home(const pb_topology *topology, unsigned index, unsigned workers,
                      pb_cpu_set *home);

#endif
