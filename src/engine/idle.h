/* For steps that can be shared out only at the price of more work. */
#ifndef PB_ENGINE_IDLE_H
#define PB_ENGINE_IDLE_H

#include <pathbake/engine.h>

/* Whether a task that has this `part` of a `whole` is likely to have idle workers beside it. It
 * depends on the workers, so it must not decide a result. */
bool pb_has_idle_workers(const pb_worker *worker, size_t part, size_t whole);

#endif
