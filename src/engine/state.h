/* The state of an engine and its workers, and the calls between the engine's files. */
#ifndef PB_ENGINE_STATE_H
#define PB_ENGINE_STATE_H

#include <pathbake/engine.h>

#include "base/threads.h"
#include "engine/arena.h"
#include "engine/deque.h"
#include "engine/stats.h"
#include "engine/topology.h"

/* What the tasks of one call of pb_engine_run share. */
typedef struct pb_run {
    _Atomic pb_status status;
    unsigned max_offers; /* a range is not split while its worker has this many jobs on offer */
    bool allows_nesting;
    struct pb_run *outer; /* NULL unless it is nested */
    pb_error error;       /* written by whoever set the status */
} pb_run;

/* A task on offer. It lives on the stack of the worker that forked it. */
struct pb_job {
    pb_task_fn task;
    void *context;
    pb_run *run;
    atomic_bool done; /* set by a thief */
};

struct pb_worker {
    pb_deque deque;

    /* Read by the other workers, and seldom written. */
    PB_OWN_LINE atomic_uint wake_depth; /* 0 if awake; else the shallowest job that it would take */
    atomic_uint cpu;                    /* where it last began to work */
    atomic_uintptr_t thread;            /* 0 while it has none */
    pb_event wake;

    /* Its own. Between runs, the holder of the engine's turn may use the totals and the arena. */
    PB_OWN_LINE pb_engine *engine;
    pb_run *run; /* of the task that it runs, or else the engine's own */
    unsigned index;
    unsigned depth;       /* how many forks enclose the task that it runs */
    unsigned next_victim; /* where its next search starts */
    bool placed;
    double busy_since, busy_seconds;
    uint64_t steals;
    pb_arena arena;
};

/* The threads of all workers but the first. */
typedef struct pb_team {
    enum { PB_TEAM_NONE, PB_TEAM_STARTING, PB_TEAM_READY, PB_TEAM_REFUSED } state;
    pb_thread leader;
    pb_event ready;
    atomic_bool stopping;
    bool defers_topology;            /* a new worker loads it */
    _Atomic(pb_topology *) topology; /* NULL until it is loaded, or if it is of no use */
} pb_team;

typedef struct pb_stage {
    PB_OWN_LINE _Atomic uint64_t done;
    pb_mutex mutex; /* guards the name and the total */
    const char *name;
    uint64_t total;
    double next_report; /* the first worker's own */
} pb_stage;

struct pb_engine { /* NOLINT(clang-analyzer-optin.performance.Padding): it parts cache lines */
    pb_engine_options options; /* with the threads and the instruction set resolved */
    size_t budget;
    pb_worker *workers;
    pb_cpu_set usable;
    atomic_bool cancelled;
    atomic_long process; /* that the locks and the team belong to */
    pb_team team;

    /* The run. */
    pb_mutex turn;
    atomic_uint active; /* workers from this index on sit it out */
    pb_run run;
    pb_engine_stats stats;

    PB_OWN_LINE atomic_uint sleepers;
    pb_stage stage;
};

/* progress.c */

/* PB_OK while the run should go on. */
static inline pb_status pb_run_status(pb_worker *worker) {
    pb_run *run = worker->run;
    if (atomic_load_explicit(&worker->engine->cancelled, memory_order_relaxed) ||
        (run->outer && atomic_load_explicit(&run->outer->status, memory_order_relaxed) != PB_OK))
        pb_worker_fail(worker, PB_ERR_CANCELLED, NULL);
    return atomic_load_explicit(&run->status, memory_order_relaxed);
}

/* Calls the progress callback, if this is the caller's worker and a report is due. */
void pb_report_progress(pb_worker *worker);

/* tasks.c */

/* Runs a task that was not forked on this worker, `depth` forks down, and times it. */
void pb_run_job(pb_worker *worker, const pb_job *job, unsigned depth);

/* pb_engine_run, inside a task that this worker is running. */
pb_status pb_run_nested(pb_worker *worker, unsigned max_workers, pb_task_fn task, void *context,
                        pb_error *error);

/* stealing.c */

/* Wakes a sleeper that would take the oldest job of `owner`. */
void pb_announce(pb_worker *owner);

/* Runs other workers' jobs, or sleeps, until `flag` is set. Whoever sets it calls pb_wake. */
void pb_help_until(pb_worker *worker, const atomic_bool *flag);

/* False if the worker was not asleep. */
bool pb_wake(pb_worker *worker);

/* The nearest worker with a job for `thief`, or NULL. */
pb_worker *pb_find_victim(pb_worker *thief, pb_offer *offer);

/* team.c */

void pb_team_usable_cpus(pb_cpu_set *usable);

/* Returns at once; the workers join in as they arrive. Fails the run if there is no room for them.
 */
void pb_team_start(pb_engine *engine);

/* Waits for a start to be complete. */
void pb_team_settle(pb_engine *engine);

void pb_team_stop(pb_engine *engine);

/* Notes where the worker's thread is, after moving it home if it has yet to go there. */
void pb_team_locate(pb_worker *worker);

#endif
