/* The work-stealing engine that runs pathbake's bulk work, and yours if you like. */
#ifndef PATHBAKE_ENGINE_H
#define PATHBAKE_ENGINE_H

#include <pathbake/status.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_MAX_THREADS 1024

/* The instruction set of the vector kernels. Results are the same on all of them. */
typedef enum pb_isa {
    PB_ISA_AUTO = 0, /* the fastest that this CPU runs */
    PB_ISA_SCALAR = 1,
    PB_ISA_AVX2 = 2,
    PB_ISA_AVX512 = 3,
    PB_ISA_NEON = 4,
} pb_isa;

/* "auto", "scalar", "avx2", "avx512" or "neon"; NULL past the last. */
PB_API const char *pb_isa_name(pb_isa isa);

/* Whether this build has the kernels and this CPU runs them. */
PB_API bool pb_isa_available(pb_isa isa);

typedef struct pb_progress {
    const char *stage;    /* such as "baking" */
    uint64_t done, total; /* within the stage, in units of its own */
} pb_progress;

/* Called during a run, on the thread that started it, at most about twenty times a second. Return
 * false to cancel that run. It must not start a run. */
typedef bool (*pb_progress_fn)(const pb_progress *progress, void *context);

typedef struct pb_engine_options {
    size_t size;
    unsigned threads; /* 0: one for each core within the affinity mask and the CPU quota */
    pb_isa isa;
    size_t max_memory; /* bytes that a job may plan on; 0 for no limit */
    pb_progress_fn progress;
    void *progress_context;
} pb_engine_options;

typedef struct pb_engine pb_engine;
typedef struct pb_worker pb_worker; /* valid inside the task that received it, on that thread */

PB_API void pb_engine_options_default(pb_engine_options *options, size_t size);

/* NULL options are the defaults. Returns PB_ERR_ARGUMENT for an instruction set that is not
 * available or too many threads, or PB_ERR_MEMORY. */
PB_API pb_status pb_engine_create(const pb_engine_options *options, pb_engine **engine,
                                  pb_error *error);

/* No run may be under way. Takes NULL too. */
PB_API void pb_engine_destroy(pb_engine *engine);

PB_API unsigned pb_engine_threads(const pb_engine *engine);
PB_API pb_isa pb_engine_isa(const pb_engine *engine); /* never PB_ISA_AUTO */
PB_API size_t pb_engine_max_memory(const pb_engine *engine);

/* Makes the current run and all later ones end with PB_ERR_CANCELLED, until pb_engine_resume. Safe
 * from any thread, and from a signal handler. */
PB_API void pb_engine_cancel(pb_engine *engine);
PB_API void pb_engine_resume(pb_engine *engine);

/* Gives the arenas' memory back to the system. Call it between runs. */
PB_API void pb_engine_trim(pb_engine *engine);

/* The first task to return a failure fails the run: tasks not yet begun are skipped. */
typedef pb_status (*pb_task_fn)(pb_worker *worker, void *context);
typedef pb_status (*pb_range_fn)(pb_worker *worker, size_t begin, size_t end, void *context);

/* Runs `task` on the calling thread, with up to `max_workers` workers (0 for all) taking what it
 * forks, and returns the run's first failure when all of that has ended. Any thread may call it;
 * calls on one engine take turns. From inside one of the engine's own tasks it returns
 * PB_ERR_ARGUMENT: fork instead. The caller's CPU binding is left as it was. */
PB_API pb_status pb_engine_run(pb_engine *engine, unsigned max_workers, pb_task_fn task,
                               void *context, pb_error *error);

/* Runs both tasks, perhaps at once, and returns when both have ended. Tasks may fork in turn. A
 * worker that waits runs other tasks meanwhile, so hold no lock across a fork. Returns PB_OK only
 * if both ran and succeeded. */
PB_API pb_status pb_fork(pb_worker *worker, pb_task_fn first, void *first_context,
                         pb_task_fn second, void *second_context);

/* Calls `body` on disjoint ranges of at most `grain` items (at least 1) that cover 0 to `count`,
 * each starting at a multiple of `grain`. Otherwise as pb_fork. */
PB_API pb_status pb_for(pb_worker *worker, size_t count, size_t grain, pb_range_fn body,
                        void *context);

/* From 0 to below pb_engine_threads. No two threads have the same index at once. */
PB_API unsigned pb_worker_index(const pb_worker *worker);

/* That of the worker's engine; never PB_ISA_AUTO. */
PB_API pb_isa pb_worker_isa(const pb_worker *worker);

/* Memory from the worker's arena: aligned to 64 bytes, not cleared, and NULL if there is none. It
 * lasts until the task or range that took it returns, or until a rewind. Tasks forked meanwhile may
 * use it. A warm arena does not call the system's allocator. */
PB_API void *pb_scratch(pb_worker *worker, size_t count, size_t item_size);
PB_API size_t pb_scratch_mark(const pb_worker *worker);
PB_API void pb_scratch_rewind(pb_worker *worker, size_t mark);

/* Starts a stage of `total` units for the progress callback. `stage` must outlive the run. */
PB_API void pb_begin_stage(pb_worker *worker, const char *stage, uint64_t total);

/* Adds `units` (perhaps 0) to the stage's work done. Returns PB_OK to go on, or else the failure or
 * PB_ERR_CANCELLED that the task should return. Long tasks call it every few milliseconds. */
PB_API pb_status pb_advance(pb_worker *worker, uint64_t units);

/* Fails the run with this message, unless it has failed already. Returns `status`. */
PB_API pb_status pb_worker_fail(pb_worker *worker, pb_status status, const char *message);

#ifdef __cplusplus
}
#endif
#endif
