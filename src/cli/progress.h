/* The progress bar, which stderr shows after a second of work if it is a terminal. */
#ifndef PB_CLI_PROGRESS_H
#define PB_CLI_PROGRESS_H

#include <pathbake/engine.h>

#include "cli/system.h"

/* Starts the clock. Returns the engine's callback, or NULL if there is no terminal. */
pb_progress_fn pb_bar_start(void);

bool pb_bar_enabled(void);

/* For work that takes many runs of the engine: until the next call, the runs cover `from` to `to`
 * of the whole, which is 1. Both are negative if the whole is not known. `stage` is copied. */
void pb_bar_span(const char *stage, double from, double to);

/* Wipes the bar, if it shows. Call it before printing. Safe in a signal handler. */
void pb_bar_clear(void);

#endif
