/* Runs inside runs, so that several whole jobs can share an engine. */
#ifndef PB_ENGINE_NESTING_H
#define PB_ENGINE_NESTING_H

#include <pathbake/engine.h>

/* Lets the tasks of the worker's run call pb_engine_run; call it before the run forks. A nested run
 * fails alone, and reports no progress of its own. If it limits its workers, it gets one. */
void pb_allow_nested_runs(pb_worker *worker);

#endif
