/* Turns SIGINT and SIGTERM into a prompt exit that leaves no half-written file. */
#include "signals.h"

#include <stdatomic.h>
#include <unistd.h>

#include "messages.h"
#include "progress.h"

/* For stages that can't be cancelled, such as a read from a silent pipe. */
enum { GRACE_SECONDS = 1 };

static atomic_bool interrupted;
static _Atomic(pb_engine *) engine_to_cancel;
static atomic_int handlers_running;

void pb_cli_exit_interrupted(void) {
    static const char message[] = "pathbake: interrupted\n";
    pb_bar_clear();
    if (!pb_cli_is_quiet())
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(PB_EXIT_INTERRUPTED);
}

static void on_signal(int number) {
    (void)number;
    atomic_fetch_add(&handlers_running, 1);
    pb_engine *engine = atomic_load(&engine_to_cancel);
    if (atomic_exchange(&interrupted, true) || !engine)
        pb_cli_exit_interrupted();
    pb_engine_cancel(engine);
    atomic_fetch_sub(&handlers_running, 1);
    pb_system_interrupt_after(GRACE_SECONDS);
}

void pb_signals_install(void) {
    pb_system_on_interrupt(on_signal);
}

void pb_signals_cancel_engine(pb_engine *engine) {
    atomic_store(&engine_to_cancel, engine);
    while (atomic_load(&handlers_running) > 0)
        continue; /* a handler on another thread may still hold the old engine */
    if (engine && pb_cli_interrupted())
        pb_engine_cancel(engine);
}

bool pb_cli_interrupted(void) {
    return atomic_load(&interrupted);
}
