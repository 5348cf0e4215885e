/* Memory of the caller's own, for the parts of pathbake that a game ships. */
#ifndef PATHBAKE_ALLOCATOR_H
#define PATHBAKE_ALLOCATOR_H

#include <stddef.h>

/* All zero means malloc and free. `allocate` returns a block aligned to 8 bytes, or NULL. Neither
 * function is given 0 bytes or a NULL block. Each thread that queries may call them. */
typedef struct pb_allocator {
    void *(*allocate)(void *context, size_t bytes);
    void (*release)(void *context, void *block);
    void *context;
} pb_allocator;

#endif
