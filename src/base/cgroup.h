/* The limits that a container or a batch job puts on the process, through Linux's control groups
 * (versions 1 and 2). Each is the tightest on the process's own group and those around it.
 * `root` is put before /proc and /sys: "" for the system's own. */
#ifndef PB_BASE_CGROUP_H
#define PB_BASE_CGROUP_H

#include <stdint.h>

/* In CPUs, rounded up; UINT_MAX if there is none. */
unsigned pb_cpu_quota(const char *root);

/* In bytes; UINT64_MAX if there is none. */
uint64_t pb_memory_quota(const char *root);

#endif
