/* The workers' threads: where they come from, and where they run.
 *
 * The caller of a run is the first worker. The others are one OpenMP team, which a thread of the
 * engine's own opens at the first fork and keeps until the engine goes. A team opened by the caller
 * would have one thread inside the host's own region, would hang in a forked child, and could
 * change the caller's binding. */
#include <omp.h>
#include <stdlib.h>

#include "base/free_space.h"
#include "base/pages.h"
#include "engine/state.h"

enum { TOPOLOGY_BYTES = 4 << 20, LEAST_THREAD_BYTES = 64 << 10 };

/* With OMP_PROC_BIND or OMP_PLACES, OpenMP narrows the host's thread to one place. The places
 * together are what the process was given. */
static void add_openmp_places(pb_cpu_set *usable) {
    if (omp_get_proc_bind() == omp_proc_bind_false)
        return;
    int cpus[PB_MAX_CPUS];
    for (int place = 0; place < omp_get_num_places(); place++) {
        int count = omp_get_place_num_procs(place);
        if (count > PB_MAX_CPUS)
            continue;
        omp_get_place_proc_ids(place, cpus);
        for (int i = 0; i < count; i++)
            pb_cpu_set_add(usable, (unsigned)cpus[i]);
    }
}

void pb_team_usable_cpus(pb_cpu_set *usable) {
    pb_get_affinity(usable);
    add_openmp_places(usable);
}

void pb_team_locate(pb_worker *worker) {
    pb_engine *engine = worker->engine;
    const pb_topology *topology = atomic_load(&engine->team.topology);
    if (!topology)
        return;
    if (!worker->placed && worker->index != 0 && topology->is_this_machine) {
        pb_cpu_set home;
        if (pb_topology_home(topology, worker->index, engine->options.threads, &home))
            pb_set_affinity(&home);
        worker->placed = true;
    }
    unsigned cpu = pb_current_cpu();
    if (cpu != atomic_load_explicit(&worker->cpu, memory_order_relaxed))
        atomic_store_explicit(&worker->cpu, cpu, memory_order_relaxed);
}

/* Runs while the other workers are at work already. A lone victim needs no ranking. */
static void finish_start(pb_engine *engine, int arrived) {
    if (arrived > 1 && engine->team.defers_topology)
        atomic_store(&engine->team.topology, pb_topology_load(&engine->usable));
    pb_event_raise(&engine->team.ready);
}

static void serve(pb_engine *engine) {
    pb_worker *worker = &engine->workers[omp_get_thread_num() + 1];
    atomic_store(&worker->thread, pb_thread_id());
    pb_set_affinity(&engine->usable);
    if (worker->index == 1)
        finish_start(engine, omp_get_num_threads());
    pb_help_until(worker, &engine->team.stopping);
}

/* The leader included. libgomp ends the process if it can't create a thread, so try them first,
 * and near a limit leave half of the room to the host. Workers that never arrive are not missed:
 * their deques stay empty. */
static unsigned team_size(const pb_engine *engine) {
    unsigned threads = engine->options.threads;
    unsigned limit = (unsigned)omp_get_thread_limit();
    threads = threads < limit ? threads : limit;
    unsigned wanted = threads > 2 ? threads - 2 : 0;
    unsigned possible = pb_threads_possible(wanted);
    return 1 + (possible == wanted ? wanted : possible / 2);
}

static void *lead(void *engine) {
#pragma omp parallel num_threads(team_size(engine))
    serve(engine);
    return NULL;
}

/* hwloc crashes if malloc fails. So under a limit on address space the topology is loaded first,
 * before the threads' stacks and their work can use up the room. False if there is too little. */
static bool load_topology_early(pb_engine *engine) {
    size_t bytes = TOPOLOGY_BYTES + (size_t)engine->options.threads * LEAST_THREAD_BYTES;
    void *room = pb_pages_reserve(bytes);
    pb_pages_unreserve(room, bytes);
    if (room)
        atomic_store(&engine->team.topology, pb_topology_load(&engine->usable));
    return room != NULL;
}

void pb_team_start(pb_engine *engine) {
    unsigned threads = engine->options.threads;
    engine->team.defers_topology = threads <= 2 || !pb_address_space_is_limited();
    if (!engine->team.defers_topology && !load_topology_early(engine)) {
        pb_worker_fail(engine->workers, PB_ERR_MEMORY,
                       "out of memory for starting so many threads");
        engine->team.state = PB_TEAM_REFUSED;
        return;
    }
    bool started =
        omp_get_thread_limit() > 1 && pb_thread_start(&engine->team.leader, lead, engine);
    engine->team.state = started ? PB_TEAM_STARTING : PB_TEAM_REFUSED;
    if (!started)
        free(atomic_exchange(&engine->team.topology, NULL));
}

void pb_team_settle(pb_engine *engine) {
    pb_team *team = &engine->team;
    if (team->state == PB_TEAM_STARTING) {
        /* Once the run returns, the host may fork: no lock of OpenMP or hwloc may be held then. */
        pb_event_wait(&team->ready, 0);
        team->state = PB_TEAM_READY;
    } else if (team->state == PB_TEAM_REFUSED) {
        team->state = PB_TEAM_NONE; /* the next run tries again */
    }
}

void pb_team_stop(pb_engine *engine) {
    if (engine->team.state != PB_TEAM_READY)
        return;
    atomic_store(&engine->team.stopping, true);
    for (unsigned i = 1; i < engine->options.threads; i++)
        pb_wake(&engine->workers[i]);
    pb_thread_join(engine->team.leader);
    free(atomic_load(&engine->team.topology));
}
