/* Boils hwloc's picture of the machine down to a cache and a node for each CPU. */
#include "engine/topology.h"

#include <stdlib.h>

#ifdef PB_WITHOUT_HWLOC
pb_topology *pb_topology_load(const pb_cpu_set *usable) {
    (void)usable;
    return NULL;
}
#else
#include <hwloc.h>

static bool discover(hwloc_topology_t machine) {
    static const char *const unneeded[] = {"x86", "pci", "opencl", "gl", "cuda", "nvml", "rsmi"};
    for (size_t i = 0; i < sizeof unneeded / sizeof *unneeded; i++)
        hwloc_topology_set_components(machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST,
                                      unneeded[i]);
#if HWLOC_API_VERSION >= 0x00020800
    hwloc_topology_set_flags(machine, HWLOC_TOPOLOGY_FLAG_NO_DISTANCES |
                                          HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS |
                                          HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS);
#endif
    hwloc_topology_set_type_filter(machine, HWLOC_OBJ_L1CACHE, HWLOC_TYPE_FILTER_KEEP_NONE);
    return hwloc_topology_load(machine) == 0;
}

/* The nearest object above `cpu` that has memory of its own. */
static hwloc_obj_t node_of(hwloc_obj_t cpu) {
    hwloc_obj_t node = cpu;
    while (node->parent && !node->memory_arity)
        node = node->parent;
    return node;
}

/* The outermost cache within the CPU's node, or else the node. */
static hwloc_obj_t cache_of(hwloc_obj_t cpu, hwloc_obj_t node) {
    hwloc_obj_t cache = node;
    for (hwloc_obj_t above = cpu; above != node; above = above->parent)
        if (hwloc_obj_type_is_dcache(above->type))
            cache = above;
    return hwloc_obj_type_is_dcache(node->type) ? node : cache;
}

/* hwloc lists CPUs depth first, so those of one cache or node come together. */
static void number_cpus(hwloc_topology_t machine, const pb_cpu_set *usable, pb_topology *topology) {
    hwloc_obj_t cpu = NULL, last_node = NULL, last_cache = NULL;
    unsigned cache_count = 0;
    while ((cpu = hwloc_get_next_obj_by_type(machine, HWLOC_OBJ_PU, cpu))) {
        if (!pb_cpu_set_has(usable, cpu->os_index))
            continue;
        hwloc_obj_t node = node_of(cpu);
        hwloc_obj_t cache = cache_of(cpu, node);
        topology->cpu_count++;
        topology->node_count += node != last_node;
        cache_count += cache != last_cache;
        topology->cpus[cpu->os_index].node = (uint16_t)topology->node_count;
        topology->cpus[cpu->os_index].cache = (uint16_t)cache_count;
        last_node = node;
        last_cache = cache;
    }
}

pb_topology *pb_topology_load(const pb_cpu_set *usable) {
    hwloc_topology_t machine;
    if (hwloc_topology_init(&machine) != 0)
        return NULL;
    pb_topology *topology = discover(machine) ? calloc(1, sizeof *topology) : NULL;
    if (topology) {
        topology->is_this_machine = hwloc_topology_is_thissystem(machine);
        number_cpus(machine, usable, topology);
    }
    hwloc_topology_destroy(machine);
    return topology;
}
#endif

/* Deals workers to the nodes in turn, one for each CPU, so that the first few are spread too. */
static unsigned node_for(const pb_topology *topology, unsigned index) {
    uint16_t sizes[PB_MAX_CPUS + 1] = {0};
    for (unsigned cpu = 0; cpu < PB_MAX_CPUS; cpu++)
        sizes[topology->cpus[cpu].node]++;
    unsigned left = index % topology->cpu_count;
    for (unsigned round = 0;; round++)
        for (unsigned node = 1; node <= topology->node_count; node++)
            if (round < sizes[node] && left-- == 0)
                return node;
}

bool pb_topology_home(const pb_topology *topology, unsigned index, unsigned workers,
                      pb_cpu_set *home) {
    /* Only a team that fills the machine is bound. It loads all nodes evenly, whatever else runs,
     * whereas the small teams of several processes would all crowd the same nodes. */
    if (topology->node_count < 2 || workers < topology->cpu_count)
        return false;
    unsigned node = node_for(topology, index);
    *home = (pb_cpu_set){0};
    for (unsigned cpu = 0; cpu < PB_MAX_CPUS; cpu++)
        if (topology->cpus[cpu].node == node)
            pb_cpu_set_add(home, cpu);
    return true;
}
