/* An engine's life: its creation, its runs and their totals. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/pages.h"
#include "base/sized.h"
#include "engine/budget.h"
#include "engine/state.h"
#include "kernels/isa.h"

enum { CHANGING_PROCESS = 0 };

void pb_engine_options_default(pb_engine_options *options, size_t size) {
    const pb_engine_options defaults = {.size = sizeof defaults};
    pb_fill_defaults(options, size, &defaults);
}

static unsigned default_threads(void) {
    unsigned threads = pb_usable_cpus();
    return threads < PB_MAX_THREADS ? threads : PB_MAX_THREADS;
}

static pb_status check_options(const pb_engine_options *options, pb_error *error) {
    if (options->threads > PB_MAX_THREADS)
        return pb_fail(error, PB_ERR_ARGUMENT, "%u threads are too many; the limit is %d",
                       options->threads, PB_MAX_THREADS);
    if (!pb_isa_name(options->isa))
        return pb_fail(error, PB_ERR_ARGUMENT, "there is no instruction set %d", (int)options->isa);
    if (!pb_isa_available(options->isa))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the instruction set %s is not available on this CPU; its best is %s",
                       pb_isa_name(options->isa), pb_isa_name(pb_fastest_isa()));
    return PB_OK;
}

/* The workers follow the engine in one block. */
static size_t engine_bytes(unsigned threads) {
    return sizeof(pb_engine) + threads * sizeof(pb_worker);
}

/* Sets up all that is tied to a process's threads, whatever was there before. */
static void reset_threading(pb_engine *engine) {
    pb_mutex_init(&engine->turn);
    pb_mutex_init(&engine->stage.mutex);
    engine->team = (pb_team){0};
    pb_event_init(&engine->team.ready);
    atomic_store(&engine->sleepers, 0);
    for (unsigned i = 0; i < engine->options.threads; i++) {
        pb_worker *worker = &engine->workers[i];
        worker->engine = engine;
        worker->run = &engine->run;
        worker->index = worker->next_victim = i;
        worker->depth = 0;
        worker->placed = false;
        atomic_store(&worker->deque.top, 0);
        atomic_store(&worker->deque.bottom, 0);
        atomic_store(&worker->wake_depth, 0);
        atomic_store(&worker->thread, 0);
        pb_event_init(&worker->wake);
    }
    atomic_store(&engine->process, pb_process_id());
}

/* A forked child has the engine's memory but none of its threads. */
static void adopt_after_fork(pb_engine *engine) {
    long self = pb_process_id();
    for (long owner; (owner = atomic_load(&engine->process)) != self; pb_thread_yield()) {
        if (owner == CHANGING_PROCESS ||
            !atomic_compare_exchange_strong(&engine->process, &owner, CHANGING_PROCESS))
            continue;
        /* If a run was under way, an arena may be half changed, and is not safe even to free. */
        if (atomic_load(&engine->workers[0].thread))
            for (unsigned i = 0; i < engine->options.threads; i++)
                engine->workers[i].arena = (pb_arena){0};
        free(atomic_load(&engine->team.topology));
        reset_threading(engine);
    }
}

pb_status pb_engine_create(const pb_engine_options *options, pb_engine **engine, pb_error *error) {
    if (!engine)
        return pb_fail(error, PB_ERR_ARGUMENT, "pb_engine_create needs a place for the engine");
    *engine = NULL;
    pb_engine_options chosen;
    pb_engine_options_default(&chosen, sizeof chosen);
    pb_copy_sized(&chosen, options);
    pb_status status = check_options(&chosen, error);
    if (status != PB_OK)
        return status;

    pb_cpu_set usable = {0};
    if (chosen.threads != 1)
        pb_team_usable_cpus(&usable);
    if (chosen.threads == 0)
        chosen.threads = default_threads();
    if (chosen.isa == PB_ISA_AUTO)
        chosen.isa = pb_fastest_isa();

    pb_engine *created = pb_pages_alloc(engine_bytes(chosen.threads));
    if (!created)
        return pb_fail_memory(error);
    created->options = chosen;
    created->budget = chosen.max_memory;
    created->usable = usable;
    created->workers = (pb_worker *)(created + 1);
    created->stats.size = sizeof created->stats;
    reset_threading(created);
    *engine = created;
    return PB_OK;
}

void pb_engine_destroy(pb_engine *engine) {
    if (!engine)
        return;
    adopt_after_fork(engine);
    pb_team_stop(engine);
    for (unsigned i = 0; i < engine->options.threads; i++) {
        pb_arena_clear(&engine->workers[i].arena);
        pb_event_destroy(&engine->workers[i].wake);
    }
    pb_event_destroy(&engine->team.ready);
    pb_mutex_destroy(&engine->stage.mutex);
    pb_mutex_destroy(&engine->turn);
    pb_pages_free(engine, engine_bytes(engine->options.threads));
}

unsigned pb_engine_threads(const pb_engine *engine) {
    return engine->options.threads;
}

pb_isa pb_engine_isa(const pb_engine *engine) {
    return engine->options.isa;
}

size_t pb_engine_max_memory(const pb_engine *engine) {
    return engine->budget;
}

void pb_engine_set_budget(pb_engine *engine, size_t bytes) {
    engine->budget = bytes;
}

size_t pb_engine_memory_option(const pb_engine *engine) {
    return engine->options.max_memory;
}

/* NULL unless this thread is in one of the engine's own tasks. */
static pb_worker *current_worker(pb_engine *engine) {
    adopt_after_fork(engine);
    uintptr_t self = pb_thread_id();
    for (unsigned i = 0; i < engine->options.threads; i++)
        if (atomic_load_explicit(&engine->workers[i].thread, memory_order_relaxed) == self)
            return &engine->workers[i];
    return NULL;
}

/* False inside one of the engine's own tasks, where the turn would never come. */
static bool take_turn(pb_engine *engine) {
    if (current_worker(engine))
        return false;
    pb_mutex_lock(&engine->turn);
    return true;
}

static void add_up_workers(pb_engine *engine) {
    pb_engine_stats *stats = &engine->stats;
    *stats = (pb_engine_stats){.size = sizeof *stats, .run_seconds = stats->run_seconds};
    for (unsigned i = 0; i < engine->options.threads; i++) {
        const pb_worker *worker = &engine->workers[i];
        stats->busy_seconds += worker->busy_seconds;
        stats->steals += worker->steals;
        stats->scratch_bytes += pb_arena_bytes(&worker->arena);
    }
}

void pb_engine_read_stats(pb_engine *engine, pb_engine_stats *stats) {
    bool between_runs = take_turn(engine);
    pb_copy_sized(stats, &engine->stats);
    if (between_runs)
        pb_mutex_unlock(&engine->turn);
}

void pb_engine_trim(pb_engine *engine) {
    if (!take_turn(engine))
        return;
    for (unsigned i = 0; i < engine->options.threads; i++)
        pb_arena_clear(&engine->workers[i].arena);
    add_up_workers(engine);
    pb_mutex_unlock(&engine->turn);
}

/* Each offer is half of what is left, so this many leave the owner 1 / workers^2 of a range. */
static unsigned offers_for(unsigned workers) {
    unsigned offers = 0;
    for (unsigned reach = 1; reach < workers; reach *= 2)
        offers += 2;
    return offers;
}

static void prepare_run(pb_engine *engine, unsigned max_workers) {
    unsigned threads = engine->options.threads;
    unsigned active = max_workers && max_workers < threads ? max_workers : threads;
    atomic_store(&engine->active, active);
    engine->run.max_offers = offers_for(active);
    engine->run.allows_nesting = false;
    atomic_store(&engine->run.status, PB_OK);
    engine->stage.name = NULL;
    engine->stage.next_report = 0;
}

pb_status pb_engine_run(pb_engine *engine, unsigned max_workers, pb_task_fn task, void *context,
                        pb_error *error) {
    if (!engine || !task)
        return pb_fail(error, PB_ERR_ARGUMENT, "a run needs an engine and a task");
    pb_worker *inside = current_worker(engine);
    if (inside && inside->run->allows_nesting)
        return pb_run_nested(inside, max_workers, task, context, error);
    if (!take_turn(engine))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a task cannot start a run on its own engine; use pb_fork or pb_for");
    double start = pb_now();
    pb_worker *caller = &engine->workers[0];
    atomic_store(&caller->thread, pb_thread_id());
    prepare_run(engine, max_workers);

    pb_run_job(caller, &(pb_job){task, context, &engine->run, false}, 0);
    pb_status status = pb_run_status(caller);
    if (status != PB_OK && error)
        *error = engine->run.error;

    pb_team_settle(engine);
    engine->stats.run_seconds += pb_now() - start;
    add_up_workers(engine);
    atomic_store(&caller->thread, 0);
    pb_mutex_unlock(&engine->turn);
    return status;
}
