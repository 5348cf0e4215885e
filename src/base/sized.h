/* Structs that start with their size, which a caller built against another release may make
 * shorter or longer than ours. */
#ifndef PB_BASE_SIZED_H
#define PB_BASE_SIZED_H

#include <stddef.h>
#include <string.h>

/* Copies the fields that both structs have. Each keeps its own size. A NULL is skipped. */
static inline void pb_copy_sized(void *to, const void *from) {
    if (!to || !from)
        return;
    size_t to_size, from_size;
    memcpy(&to_size, to, sizeof to_size);
    memcpy(&from_size, from, sizeof from_size);
    size_t shared = to_size < from_size ? to_size : from_size;
    if (shared > sizeof shared)
        memcpy((char *)to + sizeof shared, (const char *)from + sizeof shared,
               shared - sizeof shared);
}

/* The body of every `_default` function: gives the caller's `size` bytes our defaults. */
static inline void pb_fill_defaults(void *options, size_t size, const void *defaults) {
    if (!options || size < sizeof size)
        return;
    memset(options, 0, size);
    memcpy(options, &size, sizeof size);
    pb_copy_sized(options, defaults);
}

#endif
