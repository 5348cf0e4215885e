/* The chase: agents step down one flood that follows a wandering goal. */
#include <pathbake/chase.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "agents/kinds.h"
#include "agents/wanderer.h"
#include "base/error.h"
#include "base/sized.h"

enum { CHASE_BYTES_PER_SITE = 88, AGENTS_PER_TASK = 16384, SITES_BETWEEN_CHECKS = 1 << 16 };

typedef struct chaser {
    pb_site site;
    bool arrived;
} chaser;

typedef struct chase_state {
    pb_chase *chase;
    pb_wanderer wanderer;
    uint64_t budget;
    chaser *chasers;
    _Atomic uint32_t arrived;
} chase_state;

static pb_status relax(pb_worker *worker, pb_chase *chase, uint64_t budget) {
    pb_status status = PB_OK;
    for (bool exact = false; status == PB_OK && budget && !exact;) {
        uint64_t part = budget < SITES_BETWEEN_CHECKS ? budget : SITES_BETWEEN_CHECKS;
        exact = pb_chase_relax(chase, part);
        budget -= part;
        status = pb_advance(worker, 0);
    }
    return status;
}

static pb_status relax_fully(pb_worker *worker, void *chase) {
    return relax(worker, chase, UINT64_MAX);
}

static pb_status start(pb_engine *engine, pb_simulation *simulation, const void *kind_options,
                       pb_error *error) {
    const pb_chase_simulation_options *options = kind_options;
    const pb_map *map = simulation->map;
    chase_state *state = simulation->state;
    state->budget = options->budget ? options->budget : map->nodes / 8 + 1;
    size_t bytes =
        (size_t)map->layout.sites * CHASE_BYTES_PER_SITE + simulation->agents * sizeof(chaser);
    pb_status status =
        pb_wanderer_start(engine, simulation, options->goal_speed, &state->wanderer, error);
    if (status == PB_OK)
        status = pb_simulation_claim(engine, simulation, bytes, error);
    if (status == PB_OK)
        status = pb_chase_create(map, &state->chase, error);
    if (status == PB_OK)
        status = pb_chase_move_goal(state->chase, simulation->goal, NULL, error);
    if (status != PB_OK)
        return status;
    state->chasers = malloc(simulation->agents * sizeof *state->chasers);
    if (!state->chasers)
        return pb_fail_memory(error);
    for (uint32_t i = 0; i < simulation->agents; i++) {
        state->chasers[i] =
            (chaser){simulation->starts[i], simulation->starts[i] == simulation->goal};
        simulation->arrived += state->chasers[i].arrived;
    }
    atomic_init(&state->arrived, simulation->arrived);
    return pb_engine_run(engine, 1, relax_fully, state->chase, error);
}

static pb_status step_chasers(pb_worker *worker, size_t begin, size_t end, void *context) {
    const pb_simulation *simulation = context;
    chase_state *state = simulation->state;
    uint32_t arrivals = 0;
    for (chaser *agent = state->chasers + begin; agent < state->chasers + end; agent++) {
        pb_site next = pb_chase_step(state->chase, agent->site);
        if (next != PB_NO_SITE)
            agent->site = next;
        if (agent->site == simulation->goal && !agent->arrived) {
            agent->arrived = true;
            arrivals++;
        }
    }
    atomic_fetch_add_explicit(&state->arrived, arrivals, memory_order_relaxed);
    return pb_advance(worker, end - begin);
}

static pb_status relax_and_step(pb_worker *worker, void *context) {
    pb_simulation *simulation = context;
    chase_state *state = simulation->state;
    pb_begin_stage(worker, "chasing", simulation->agents);
    pb_status status = relax(worker, state->chase, state->budget);
    if (status == PB_OK)
        status = pb_for(worker, simulation->agents, AGENTS_PER_TASK, step_chasers, simulation);
    simulation->arrived = atomic_load(&state->arrived);
    return status;
}

static pb_status tick(pb_engine *engine, pb_simulation *simulation, pb_error *error) {
    chase_state *state = simulation->state;
    pb_status status = PB_OK;
    if (pb_wander(&state->wanderer, simulation))
        status = pb_chase_move_goal(state->chase, simulation->goal, NULL, error);
    return status == PB_OK ? pb_engine_run(engine, 0, relax_and_step, simulation, error) : status;
}

static void read_poses(const pb_simulation *simulation, pb_pose *poses) {
    const chaser *chasers = ((const chase_state *)simulation->state)->chasers;
    for (uint32_t i = 0; i < simulation->agents; i++)
        poses[i] =
            pb_pose_at(simulation, chasers[i].site, chasers[i].arrived ? PB_POSE_ARRIVED : 0);
}

static void stop(pb_simulation *simulation) {
    chase_state *state = simulation->state;
    pb_chase_destroy(state->chase);
    pb_wanderer_stop(&state->wanderer);
    free(state->chasers);
}

void pb_chase_simulation_options_default(pb_chase_simulation_options *options, size_t size) {
    const pb_chase_simulation_options defaults = {.size = sizeof defaults, .goal_speed = 0.5};
    pb_fill_defaults(options, size, &defaults);
}

pb_status pb_simulate_chase(pb_engine *engine, const pb_map *map,
                            const pb_simulation_options *options,
                            const pb_chase_simulation_options *chase, pb_simulation **simulation,
                            pb_error *error) {
    static const pb_simulation_kind kind = {.name = "chase",
                                            .state_size = sizeof(chase_state),
                                            .start = start,
                                            .tick = tick,
                                            .read_poses = read_poses,
                                            .stop = stop};
    pb_chase_simulation_options chosen;
    pb_chase_simulation_options_default(&chosen, sizeof chosen);
    pb_copy_sized(&chosen, chase);
    return pb_simulation_create(engine, map, options, &kind, &chosen, simulation, error);
}
