/* An object with several owners, the last of which destroys it. */
#ifndef PB_BASE_SHARED_H
#define PB_BASE_SHARED_H

#include <stdatomic.h>
#include <stddef.h>

/* The object's first member, so that an owner need not know its type. */
typedef struct pb_shared {
    atomic_size_t owners;
    void (*destroy)(void *object);
} pb_shared;

static inline void pb_shared_init(pb_shared *shared, void (*destroy)(void *object)) {
    atomic_init(&shared->owners, 1);
    shared->destroy = destroy;
}

/* These take NULL too. */

static inline void pb_retain(void *object) {
    if (object)
        atomic_fetch_add(&((pb_shared *)object)->owners, 1);
}

static inline void pb_release(void *object) {
    pb_shared *shared = object;
    if (shared && atomic_fetch_sub(&shared->owners, 1) == 1)
        shared->destroy(object);
}

#endif
