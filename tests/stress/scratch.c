/* Counts the calls to the workers' arenas as allocations too, so that one of them can fail. */
#include <pathbake/engine.h>

#include "stress/allocator.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void *__real_pb_scratch(pb_worker *worker, size_t count, size_t item_size);

void *__wrap_pb_scratch(pb_worker *worker, size_t count, size_t item_size) {
    return allocation_allowed() ? __real_pb_scratch(worker, count, item_size) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */
