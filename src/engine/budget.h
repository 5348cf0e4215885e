/* The memory that an engine's jobs plan on, which pb_engine_max_memory returns. It starts as the
 * option `max_memory`. */
#ifndef PB_ENGINE_BUDGET_H
#define PB_ENGINE_BUDGET_H

#include <pathbake/engine.h>

/* Only between runs. 0 for no limit. */
void pb_engine_set_budget(pb_engine *engine, size_t bytes);

/* The option, whatever the budget has become. */
size_t pb_engine_memory_option(const pb_engine *engine);

#endif
