/* Turns SIGINT and SIGTERM into a prompt exit that leaves no half-written file. */
#include "cli/signals.h"

#include <stdatomic.h>
#include <unistd.h>

#include "cli/messages.h"
#include "cli/progress.h"

enum {
    GRACE_SECONDS = 1, /* for stages that can't be cancelled, such as a read from a silent pipe */
    SAVING_SECONDS = 60,
    /* `timeout` and job launchers signal a process and then its group: that is one interrupt. */
    ECHO_MILLISECONDS = 500,
};

static atomic_llong interrupted_at; /* in milliseconds; 0 if it has not been */
static atomic_uint grace_seconds = GRACE_SECONDS;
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
    long long now = (long long)(pb_cli_now() * 1000) + 1, earlier = 0;
    bool is_first = atomic_compare_exchange_strong(&interrupted_at, &earlier, now);
    if (!engine || (!is_first && now - earlier > ECHO_MILLISECONDS))
        pb_cli_exit_interrupted();
    pb_engine_cancel(engine);
    atomic_fetch_sub(&handlers_running, 1);
    if (is_first)
        pb_system_interrupt_after(atomic_load(&grace_seconds));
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

void pb_signals_wait_for_checkpoint(bool wait) {
    atomic_store(&grace_seconds, wait ? SAVING_SECONDS : GRACE_SECONDS);
}

bool pb_cli_interrupted(void) {
    return atomic_load(&interrupted_at) != 0;
}
