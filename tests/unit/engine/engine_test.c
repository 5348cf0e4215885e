#include <criterion/criterion.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/state.h"

/* Tests wait for other threads without a deadline of their own. */
TestSuite(engine, .timeout = 120);

static const unsigned thread_counts[] = {1, 2, 3, 8, 33};
#define THREAD_COUNTS (sizeof thread_counts / sizeof *thread_counts)

static pb_engine *create_reporting(unsigned threads, pb_progress_fn progress, void *context) {
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = threads;
    options.progress = progress;
    options.progress_context = context;
    pb_engine *engine;
    if (pb_engine_create(&options, &engine, NULL) != PB_OK)
        abort();
    return engine;
}

static pb_engine *create(unsigned threads) {
    return create_reporting(threads, NULL, NULL);
}

typedef struct loop {
    size_t count, grain;
    pb_range_fn body;
    void *context;
} loop;

static pb_status run_loop(pb_worker *worker, void *context) {
    const loop *plan = context;
    pb_begin_stage(worker, "looping", plan->count);
    return pb_for(worker, plan->count, plan->grain, plan->body, plan->context);
}

static pb_status do_nothing(pb_worker *worker, void *context) {
    (void)worker;
    (void)context;
    return PB_OK;
}

/* A loop whose items all wait for each other, so that each needs a worker of its own. */
typedef struct meeting {
    unsigned expected;
    atomic_uint arrived;
    _Atomic uint64_t workers, blocking_interrupts; /* a bit for each index */
} meeting;

static pb_status attend(pb_worker *worker, size_t begin, size_t end, void *context) {
    meeting *room = context;
    uint64_t bit = UINT64_C(1) << pb_worker_index(worker);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    room->blocking_interrupts |= sigismember(&blocked, SIGINT) ? bit : 0;
    room->workers |= bit;
    room->arrived += (unsigned)(end - begin);
    while (room->arrived < room->expected)
        usleep(200);
    return PB_OK;
}

static bool all_meet(pb_engine *engine, unsigned workers) {
    meeting room = {.expected = workers};
    uint64_t all = (UINT64_C(1) << workers) - 1;
    return pb_engine_run(engine, workers, run_loop, &(loop){workers, 1, attend, &room}, NULL) ==
               PB_OK &&
           room.workers == all && room.blocking_interrupts == all - 1;
}

static pb_engine_stats stats_of(pb_engine *engine) {
    pb_engine_stats stats = {.size = sizeof stats};
    pb_engine_read_stats(engine, &stats);
    return stats;
}

Test(engine, options_are_checked_and_resolved) {
    pb_engine *engine;
    pb_error error;
    cr_assert_eq(pb_engine_create(NULL, &engine, &error), PB_OK);
    cr_assert(pb_engine_threads(engine) >= 1 && pb_engine_isa(engine) != PB_ISA_AUTO);
    cr_assert_eq(pb_engine_run(engine, 0, NULL, NULL, &error), PB_ERR_ARGUMENT);
    pb_engine_destroy(engine);

    pb_engine_options options = {.size = sizeof options, .threads = PB_MAX_THREADS + 1};
    cr_assert_eq(pb_engine_create(&options, &engine, &error), PB_ERR_ARGUMENT);
    cr_assert(!engine && strstr(error.message, "1024"));
    options.threads = 1;
    options.isa = pb_isa_available(PB_ISA_NEON) ? PB_ISA_AVX2 : PB_ISA_NEON;
    cr_assert_eq(pb_engine_create(&options, &engine, &error), PB_ERR_ARGUMENT);
    cr_assert_not_null(strstr(error.message, pb_isa_name(options.isa)));
    options.isa = (pb_isa)7;
    cr_assert_eq(pb_engine_create(&options, &engine, &error), PB_ERR_ARGUMENT);
}

Test(engine, the_default_thread_count_follows_the_affinity_mask) {
    pb_cpu_set one = {0};
    pb_cpu_set_add(&one, pb_current_cpu());
    pb_set_affinity(&one);
    pb_engine *engine = create(0);
    cr_assert_eq(pb_engine_threads(engine), 1);
    pb_engine_destroy(engine);
}

typedef struct coverage {
    size_t grain;
    unsigned char visits[10007];
} coverage;

static pb_status visit(pb_worker *worker, size_t begin, size_t end, void *context) {
    coverage *seen = context;
    if (begin >= end || begin % seen->grain || end - begin > seen->grain)
        return pb_worker_fail(worker, PB_ERR_LIMIT, "bad range");
    for (size_t i = begin; i < end; i++)
        seen->visits[i]++;
    return PB_OK;
}

static bool covers(pb_engine *engine, size_t count, size_t grain) {
    coverage seen = {.grain = grain ? grain : 1};
    bool right =
        pb_engine_run(engine, 0, run_loop, &(loop){count, grain, visit, &seen}, NULL) == PB_OK;
    for (size_t i = 0; i < sizeof seen.visits; i++)
        right &= seen.visits[i] == (i < count);
    return right;
}

Test(engine, a_loop_visits_each_item_once) {
    static const size_t counts[] = {0, 1, 2, 63, 64, 65, 10007}, grains[] = {0, 1, 7, 64, SIZE_MAX};
    for (size_t t = 0; t < THREAD_COUNTS; t++) {
        pb_engine *engine = create(thread_counts[t]);
        for (size_t c = 0; c < sizeof counts / sizeof *counts; c++)
            for (size_t g = 0; g < sizeof grains / sizeof *grains; g++)
                cr_assert(covers(engine, counts[c], grains[g]), "%u threads, %zu by %zu",
                          thread_counts[t], counts[c], grains[g]);
        pb_engine_destroy(engine);
    }
}

Test(engine, every_worker_steals_and_the_caller_is_left_as_it_was) {
    pb_cpu_set before, after;
    pb_get_affinity(&before);
    for (size_t t = 0; t < THREAD_COUNTS; t++) {
        unsigned threads = thread_counts[t];
        pb_engine *engine = create(threads);
        cr_assert(all_meet(engine, threads));
        cr_assert_geq(stats_of(engine).steals, threads - 1);
        while (atomic_load(&engine->sleepers) < threads - 1)
            usleep(200);
        cr_assert(all_meet(engine, (threads + 1) / 2), "only the first workers wake");
        cr_assert(all_meet(engine, threads));
        pb_engine_destroy(engine);
    }
    pb_get_affinity(&after);
    cr_assert_arr_eq(&before, &after, sizeof before);
}

static pb_status count_down(pb_worker *worker, void *context) {
    unsigned *levels = context;
    if (*levels == 0)
        return PB_OK;
    --*levels;
    return pb_fork(worker, count_down, levels, do_nothing, NULL);
}

Test(engine, forks_nest_deeper_than_a_deque_holds) {
    pb_engine *engine = create(2);
    unsigned levels = 8 * PB_DEQUE_SLOTS;
    cr_assert_eq(pb_engine_run(engine, 0, count_down, &levels, NULL), PB_OK);
    cr_assert_eq(levels, 0);
    pb_engine_destroy(engine);
}

static pb_status fail_first_item(pb_worker *worker, size_t begin, size_t end, void *context) {
    *(atomic_size_t *)context += end - begin;
    if (begin == 0) {
        pb_worker_fail(worker, PB_ERR_FORMAT, "100% wrong");
        return pb_worker_fail(worker, PB_ERR_LIMIT, "too late");
    }
    while (pb_advance(worker, 0) == PB_OK)
        usleep(200);
    return PB_OK;
}

static pb_status take_too_much(pb_worker *worker, void *context) {
    (void)context;
    return pb_scratch(worker, SIZE_MAX / 2, 4) ? PB_OK : PB_ERR_MEMORY;
}

Test(engine, the_first_failure_ends_the_run_and_not_the_next) {
    for (size_t t = 0; t < THREAD_COUNTS; t++) {
        pb_engine *engine = create(thread_counts[t]);
        atomic_size_t begun = 0;
        pb_error error;
        loop plan = {SIZE_MAX, 1, fail_first_item, &begun};
        cr_assert_eq(pb_engine_run(engine, 0, run_loop, &plan, &error), PB_ERR_FORMAT);
        cr_assert_str_eq(error.message, "100% wrong");
        cr_assert_leq(begun, thread_counts[t]);
        cr_assert_eq(pb_engine_run(engine, 0, take_too_much, NULL, &error), PB_ERR_MEMORY);
        cr_assert_str_eq(error.message, "out of memory");
        cr_assert(covers(engine, 1000, 3));
        pb_engine_destroy(engine);
    }
}

static pb_status cancel_midway(pb_worker *worker, size_t begin, size_t end, void *engine) {
    if (begin == 100)
        pb_engine_cancel(engine);
    return pb_advance(worker, end - begin);
}

Test(engine, cancellation_lasts_until_resumed) {
    for (size_t t = 0; t < THREAD_COUNTS; t++) {
        pb_engine *engine = create(thread_counts[t]);
        loop endless = {SIZE_MAX, 1, cancel_midway, engine};
        cr_assert_eq(pb_engine_run(engine, 0, run_loop, &endless, NULL), PB_ERR_CANCELLED);
        cr_assert_eq(pb_engine_run(engine, 0, take_too_much, NULL, NULL), PB_ERR_CANCELLED);
        pb_engine_resume(engine);
        cr_assert(covers(engine, 1000, 3));
        pb_engine_destroy(engine);
    }
}

typedef struct watcher {
    uintptr_t thread;
    unsigned reports;
    pb_progress last;
} watcher;

static bool cancel_at_third_report(const pb_progress *progress, void *context) {
    watcher *seen = context;
    seen->thread = pb_thread_id();
    seen->last = *progress;
    return ++seen->reports != 3;
}

/* The caller's item ends once the other is stolen, so the caller waits at the join. */
static pb_status outlast_caller(pb_worker *worker, size_t begin, size_t end, void *room) {
    pb_status status = begin == 1 ? pb_advance(worker, 1) : PB_OK;
    attend(worker, begin, end, room);
    while (begin == 1 && (status = pb_advance(worker, 0)) == PB_OK)
        usleep(200);
    return status;
}

Test(engine, a_waiting_caller_reports_progress_and_is_not_counted_busy) {
    watcher seen = {0};
    pb_engine *engine = create_reporting(2, cancel_at_third_report, &seen);
    loop plan = {2, 1, outlast_caller, &(meeting){.expected = 2}};
    cr_assert_eq(pb_engine_run(engine, 0, run_loop, &plan, NULL), PB_ERR_CANCELLED);
    cr_assert(seen.reports == 3 && seen.thread == pb_thread_id());
    cr_assert(seen.last.done == 1 && seen.last.total == 2);
    cr_assert_str_eq(seen.last.stage, "looping");
    /* Two gaps of 50 ms between reports fell within the caller's wait, and the thief's work. */
    pb_engine_stats stats = stats_of(engine);
    cr_assert(stats.busy_seconds > 0.099 && stats.busy_seconds < 2 * stats.run_seconds - 0.099);
    cr_assert(covers(engine, 1000, 3), "a callback cancels one run only");
    pb_engine_destroy(engine);
}

static pb_status run_again(pb_worker *worker, size_t begin, size_t end, void *room) {
    attend(worker, begin, end, room);
    pb_status nested = pb_engine_run(worker->engine, 0, do_nothing, NULL, NULL);
    return nested == PB_ERR_ARGUMENT ? PB_OK : PB_ERR_LIMIT;
}

Test(engine, no_worker_can_start_a_run_on_its_own_engine) {
    pb_engine *engine = create(3);
    loop plan = {3, 1, run_again, &(meeting){.expected = 3}};
    cr_assert_eq(pb_engine_run(engine, 0, run_loop, &plan, NULL), PB_OK);
    pb_engine_destroy(engine);
}

static pb_status take_scratch(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)context;
    bool fresh = pb_scratch_mark(worker) == 0;
    return fresh && pb_scratch(worker, end - begin, 3000000) ? PB_OK : PB_ERR_LIMIT;
}

Test(engine, scratch_ends_with_its_range_and_goes_with_a_trim) {
    pb_engine *engine = create(3);
    cr_assert_eq(pb_engine_run(engine, 0, run_loop, &(loop){500, 1, take_scratch, NULL}, NULL),
                 PB_OK);
    cr_assert_geq(stats_of(engine).scratch_bytes, 3000000);
    pb_engine_trim(engine);
    cr_assert_eq(stats_of(engine).scratch_bytes, 0);
    pb_engine_destroy(engine);
}

static void *use_engines(void *shared) {
    pb_engine *own = create(3);
    bool right = all_meet(own, 3);
    for (int round = 0; round < 20; round++)
        right &= covers(shared, 5000, 16) && covers(own, 5000, 16);
    pb_engine_destroy(own);
    return right ? shared : NULL;
}

Test(engine, host_threads_share_an_engine_and_have_their_own) {
    pb_engine *shared = create(3);
    pthread_t hosts[4];
    for (int i = 0; i < 4; i++)
        cr_assert_eq(pthread_create(&hosts[i], NULL, use_engines, shared), 0);
    for (int i = 0; i < 4; i++) {
        void *result;
        pthread_join(hosts[i], &result);
        cr_assert_not_null(result);
    }
    pb_engine_destroy(shared);
}

Test(engine, teams_are_whole_inside_the_hosts_openmp_region) {
    pb_engine *shared = create(4);
    int right = 0;
#pragma omp parallel num_threads(3) reduction(+ : right)
    right += all_meet(shared, 4) && use_engines(shared);
    cr_assert_eq(right, 3);
    pb_engine_destroy(shared);
}

static bool child_succeeds(pid_t child) {
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

Test(engine, a_forked_child_uses_inherited_and_new_engines) {
    pb_engine *inherited = create(4), *unused = create(4);
    cr_assert(all_meet(inherited, 4) && all_meet(unused, 4));
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        pb_engine_destroy(unused);
        bool right = all_meet(inherited, 4) && use_engines(inherited);
        pb_engine_destroy(inherited);
        _exit(!right);
    }
    cr_assert(child_succeeds(child));
    cr_assert(all_meet(inherited, 4));
    pb_engine_destroy(inherited);
    pb_engine_destroy(unused);
}

Test(engine, a_run_ends_when_the_system_has_no_room_for_its_threads) {
#ifdef PB_CHECK_ADDRESSES
    cr_skip_test("AddressSanitizer needs unlimited address space");
#endif
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        pb_engine *engine = create(PB_MAX_THREADS);
        const struct rlimit limit = {512 << 20, 512 << 20}; /* less than their stacks take */
        _exit(setrlimit(RLIMIT_AS, &limit) != 0 || !covers(engine, 10007, 1));
    }
    cr_assert(child_succeeds(child));
}

/* The first `cpus` of a machine with two nodes, each with two caches of four CPUs. */
static pb_topology *synthetic_topology(unsigned cpus) {
    setenv("HWLOC_SYNTHETIC", "pack:2 numa:1 l3:2 core:2 pu:2", 1);
    pb_cpu_set usable = {0};
    for (unsigned cpu = 0; cpu < cpus; cpu++)
        pb_cpu_set_add(&usable, cpu);
    pb_topology *topology = pb_topology_load(&usable);
    if (!topology)
        abort();
    return topology;
}

Test(engine, victims_are_tried_by_cache_then_node_and_must_be_deeper) {
    pb_engine *engine = create(16);
    pb_topology *topology = synthetic_topology(16);
    engine->team.topology = topology;
    engine->active = 16;
    for (unsigned i = 0; i < 16; i++) {
        engine->workers[i].cpu = i;
        if (i != 9)
            pb_deque_push(&engine->workers[i].deque, NULL, i == 10 ? 1 : 2);
    }
    pb_worker *thief = &engine->workers[9];
    thief->depth = 1;
    pb_offer offer;
    for (unsigned taken = 0; taken < 14; taken++) {
        pb_worker *victim = pb_find_victim(thief, &offer);
        cr_assert(victim && pb_deque_claim(&victim->deque, &offer));
        unsigned cache = victim->index / 4;
        cr_assert(taken < 2 ? cache == 2 : taken < 6 ? cache == 3 : cache < 2, "steal %u", taken);
    }
    cr_assert_null(pb_find_victim(thief, &offer));
    thief->depth = 0;
    cr_assert_eq(pb_find_victim(thief, &offer), &engine->workers[10]);
    pb_engine_destroy(engine);
    free(topology);
}

Test(engine, only_a_team_that_fills_the_machine_is_bound_to_nodes) {
    pb_topology *topology = synthetic_topology(11); /* nodes of 8 and 3 usable CPUs */
    pb_cpu_set home;
    cr_assert_not(pb_topology_home(topology, 1, 10, &home));
    for (unsigned index = 0; index < 22; index++) {
        bool second = index % 11 < 6 && index % 11 % 2;
        cr_assert(pb_topology_home(topology, index, 22, &home));
        cr_assert_eq(home.words[0], second ? 0x700 : 0xff, "worker %u", index);
    }
    free(topology);
}
