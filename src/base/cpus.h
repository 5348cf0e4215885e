/* Which CPUs a thread may run on, and how much of their time the process may use. */
#ifndef PB_BASE_CPUS_H
#define PB_BASE_CPUS_H

#include <limits.h>
#include <stdbool.h>

#include "base/cgroup.h"

enum { PB_MAX_CPUS = 4096, PB_CPUS_PER_WORD = sizeof(unsigned long) * CHAR_BIT };

/* Hardware threads, by the system's numbers. */
typedef struct pb_cpu_set {
    unsigned long words[PB_MAX_CPUS / PB_CPUS_PER_WORD];
} pb_cpu_set;

static inline void pb_cpu_set_add(pb_cpu_set *set, unsigned cpu) {
    if (cpu < PB_MAX_CPUS)
        set->words[cpu / PB_CPUS_PER_WORD] |= 1UL << cpu % PB_CPUS_PER_WORD;
}

static inline bool pb_cpu_set_has(const pb_cpu_set *set, unsigned cpu) {
    return cpu < PB_MAX_CPUS && (set->words[cpu / PB_CPUS_PER_WORD] >> cpu % PB_CPUS_PER_WORD & 1);
}

static inline unsigned pb_cpu_set_count(const pb_cpu_set *set) {
    unsigned count = 0;
    for (unsigned i = 0; i < sizeof set->words / sizeof *set->words; i++)
        count += (unsigned)__builtin_popcountl(set->words[i]);
    return count;
}

/* The calling thread's affinity mask. Never empty. */
void pb_get_affinity(pb_cpu_set *set);

/* Does nothing if the system refuses. */
void pb_set_affinity(const pb_cpu_set *set);

/* Where the calling thread is now; 0 if that is unknown. Below PB_MAX_CPUS. */
unsigned pb_current_cpu(void);

/* How many CPUs the calling thread's mask and the quota allow. */
static inline unsigned pb_usable_cpus(void) {
    pb_cpu_set usable;
    pb_get_affinity(&usable);
    unsigned cpus = pb_cpu_set_count(&usable), quota = pb_cpu_quota("");
    return cpus < quota ? cpus : quota;
}

#endif
