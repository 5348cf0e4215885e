/* How much a disk, or the machine's memory, has room for. */
#ifndef PB_BASE_FREE_SPACE_H
#define PB_BASE_FREE_SPACE_H

#include <stdint.h>

/* The bytes that a new file at `path` could take. UINT64_MAX if that is unknown, as for a pipe. */
uint64_t pb_free_space(const char *path);

/* The bytes of memory that the machine has. UINT64_MAX if that is unknown. */
uint64_t pb_physical_memory(void);

#endif
