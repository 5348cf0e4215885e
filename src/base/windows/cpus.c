/* The CPUs that the process may use, on Windows. Its scheduler places the threads. */
#include "base/cpus.h"

#include "base/windows/win32.h"

void pb_get_affinity(pb_cpu_set *set) {
    *set = (pb_cpu_set){0};
    DWORD_PTR own = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    /* A mask covers one group of up to 64, so it counts only if it has been narrowed. */
    bool narrowed = own && own != all;
    unsigned count =
        narrowed ? sizeof own * CHAR_BIT : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    for (unsigned cpu = 0; cpu == 0 || cpu < count; cpu++)
        if (!narrowed || own >> cpu & 1)
            pb_cpu_set_add(set, cpu);
}

void pb_set_affinity(const pb_cpu_set *set) {
    (void)set;
}

unsigned pb_current_cpu(void) {
    return GetCurrentProcessorNumber();
}
