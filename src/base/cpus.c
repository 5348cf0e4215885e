/* Affinity masks, on Linux. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for affinity */
#include "base/cpus.h"

#include <sched.h>
#include <unistd.h>

void pb_get_affinity(pb_cpu_set *set) {
    *set = (pb_cpu_set){0};
    if (sched_getaffinity(0, sizeof *set, (cpu_set_t *)set) == 0)
        return;
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    for (long cpu = 0; cpu == 0 || cpu < online; cpu++)
        pb_cpu_set_add(set, (unsigned)cpu);
}

void pb_set_affinity(const pb_cpu_set *set) {
    sched_setaffinity(0, sizeof *set, (const cpu_set_t *)set);
}

unsigned pb_current_cpu(void) {
    int cpu = sched_getcpu();
    return cpu >= 0 && cpu < PB_MAX_CPUS ? (unsigned)cpu : 0;
}
