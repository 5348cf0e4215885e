/* What a worker does without a task of its own: steal, spin for a moment, then sleep.
 *
 * A worker that waits at a join takes only jobs that are forked deeper than its own task. Depths
 * therefore rise along every stack, so stacks and arenas nest no deeper than on one thread. All
 * that the awaited job forks is deep enough. */
#include "base/clock.h"
#include "engine/state.h"

#define SPIN_SECONDS 50e-6 /* about the cost of a sleep and a wake */
/* Within a run: sleepers wake each other in a chain, which costs a short loop more than its work.
 */
#define RUN_SPIN_SECONDS 250e-6
#define JOIN_NAP_SECONDS 0.025 /* so that progress is reported during a long wait */

enum { PAUSES_PER_SEARCH = 16 };

bool pb_wake(pb_worker *worker) {
    if (!atomic_load(&worker->wake_depth) || !atomic_exchange(&worker->wake_depth, 0))
        return false;
    atomic_fetch_sub(&worker->engine->sleepers, 1);
    pb_event_raise(&worker->wake);
    return true;
}

static unsigned next_index(unsigned index, unsigned count) {
    return index + 1 < count ? index + 1 : 0;
}

void pb_announce(pb_worker *owner) {
    pb_engine *engine = owner->engine;
    pb_offer offer;
    if (!atomic_load(&engine->sleepers) || !pb_deque_peek(&owner->deque, &offer))
        return;
    unsigned active = atomic_load(&engine->active);
    unsigned index = owner->index;
    for (unsigned i = 1; i < active; i++) {
        index = next_index(index, active);
        pb_worker *sleeper = &engine->workers[index];
        if (atomic_load(&sleeper->wake_depth) <= offer.depth && pb_wake(sleeper))
            return;
    }
}

static pb_distance distance_between(pb_worker *from, pb_worker *to) {
    const pb_topology *topology = atomic_load(&from->engine->team.topology);
    if (!topology)
        return PB_SAME_CACHE;
    return pb_topology_distance(topology, atomic_load_explicit(&from->cpu, memory_order_relaxed),
                                atomic_load_explicit(&to->cpu, memory_order_relaxed));
}

pb_worker *pb_find_victim(pb_worker *thief, pb_offer *offer) {
    pb_engine *engine = thief->engine;
    unsigned active = atomic_load(&engine->active);
    if (thief->index >= active)
        return NULL;
    pb_worker *nearest = NULL;
    unsigned least = PB_REMOTE + 1;
    unsigned index = thief->next_victim = next_index(thief->next_victim, active);
    for (unsigned i = 0; i < active && least > PB_SAME_CACHE; i++) {
        index = next_index(index, active);
        pb_worker *victim = &engine->workers[index];
        pb_distance distance = distance_between(thief, victim);
        pb_offer seen;
        if (distance < least && pb_deque_peek(&victim->deque, &seen) && seen.depth > thief->depth) {
            nearest = victim;
            least = distance;
            *offer = seen;
        }
    }
    /* The job may belong to a later run than the one whose limit was read above. */
    return thief->index < atomic_load(&engine->active) ? nearest : NULL;
}

static bool steal_and_run(pb_worker *thief) {
    pb_offer offer;
    pb_worker *victim = pb_find_victim(thief, &offer);
    if (!victim || !pb_deque_claim(&victim->deque, &offer))
        return false;
    pb_announce(victim);
    thief->steals++;
    pb_run_job(thief, offer.job, offer.depth);
    atomic_store(&offer.job->done, true);
    pb_wake(victim);
    return true;
}

/* The sleeper shows itself and then looks again; a waker makes its change and then looks for
 * sleepers. So one of them sees the other. */
static void sleep_until_needed(pb_worker *worker, const atomic_bool *flag) {
    pb_engine *engine = worker->engine;
    atomic_fetch_add(&engine->sleepers, 1);
    atomic_store(&worker->wake_depth, worker->depth + 1);
    pb_offer offer;
    if (!atomic_load(flag) && !pb_find_victim(worker, &offer))
        pb_event_wait(&worker->wake, flag == &engine->team.stopping ? 0 : JOIN_NAP_SECONDS);
    if (atomic_exchange(&worker->wake_depth, 0))
        atomic_fetch_sub(&engine->sleepers, 1);
}

/* False if the flag stayed down and no job turned up. */
static bool spin_for_work(pb_worker *worker, const atomic_bool *flag) {
    const pb_worker *caller = worker->engine->workers;
    bool in_run = atomic_load_explicit(&caller->thread, memory_order_relaxed) &&
                  worker->index < atomic_load(&worker->engine->active);
    double deadline = pb_now() + (in_run ? RUN_SPIN_SECONDS : SPIN_SECONDS);
    while (!atomic_load(flag) && !steal_and_run(worker)) {
        if (pb_now() > deadline)
            return false;
        for (int i = 0; i < PAUSES_PER_SEARCH; i++)
            pb_spin_pause();
    }
    return true;
}

void pb_help_until(pb_worker *worker, const atomic_bool *flag) {
    while (!atomic_load(flag)) {
        pb_report_progress(worker);
        if (!spin_for_work(worker, flag))
            sleep_until_needed(worker, flag);
    }
}
