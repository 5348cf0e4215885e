/* Turns SIGINT and SIGTERM into a prompt exit that leaves no half-written file. */
#ifndef PB_CLI_SIGNALS_H
#define PB_CLI_SIGNALS_H

#include <pathbake/engine.h>

enum { PB_EXIT_INTERRUPTED = 130 };

/* From now on an interrupt exits at once. */
void pb_signals_install(void);

/* From now on an interrupt cancels `engine`, which may be NULL, and allows a moment for the command
 * to discard its output. The engine given before may then be destroyed. */
void pb_signals_cancel_engine(pb_engine *engine);

/* Makes that moment long enough for a large bake to stop and save its finished pieces. */
void pb_signals_wait_for_checkpoint(bool wait);

bool pb_cli_interrupted(void);

_Noreturn void pb_cli_exit_interrupted(void);

#endif
