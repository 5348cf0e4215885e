/* How much a disk, or the machine's memory, has room for. */
#ifndef PB_BASE_FREE_SPACE_H
#define PB_BASE_FREE_SPACE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/cgroup.h"

/* The bytes that a new file at `path` could take. UINT64_MAX if that is unknown, as for a pipe. */
uint64_t pb_free_space(const char *path);

/* The bytes of memory that the machine has. UINT64_MAX if that is unknown. */
uint64_t pb_physical_memory(void);

/* The same, or what the process's container or batch job allows if that is less. */
static inline uint64_t pb_usable_memory(void) {
    uint64_t machine = pb_physical_memory(), quota = pb_memory_quota("");
    return quota < machine ? quota : machine;
}

/* Whether the process may map only so much, as under `ulimit -v`. */
bool pb_address_space_is_limited(void);

#endif
