/* Typed arrays from a worker's arena. */
#ifndef PB_ENGINE_SCRATCH_H
#define PB_ENGINE_SCRATCH_H

#include <pathbake/engine.h>
#include <string.h>

static inline void *pb_scratch_zeroed(pb_worker *worker, size_t count, size_t item_size) {
    void *items = pb_scratch(worker, count, item_size);
    return items ? memset(items, 0, count * item_size) : NULL;
}

#define PB_TAKE(worker, type, count) ((type *)pb_scratch(worker, count, sizeof(type)))
#define PB_TAKE_ZEROED(worker, type, count) ((type *)pb_scratch_zeroed(worker, count, sizeof(type)))

#endif
