/* The flock: agents steer along the flow field to the goal. */
#include "agents/flock/simulation.h"

#include <stdlib.h>

#include "agents/flock/flock.h"
#include "agents/kinds.h"
#include "base/error.h"
#include "base/random.h"
#include "base/sized.h"

enum { COURSE_BYTES_PER_SITE = sizeof(pb_signpost) + sizeof(pb_site) + 1 };

typedef struct flock_state {
    pb_course *course;
    pb_flock *flock;
} flock_state;

/* From -0.25 to 0.25, which is inside a hex too. */
static double scatter(uint64_t *random) {
    return pb_random_below(random, 1 << 16) * 0x1p-17 - 0.25;
}

static pb_status add_agents(pb_simulation *simulation, const pb_flock_simulation_options *options,
                            pb_error *error) {
    flock_state *state = simulation->state;
    if (!pb_flock_reserve(state->flock, simulation->agents))
        return pb_fail_memory(error);
    pb_status status = PB_OK;
    for (uint32_t i = 0; status == PB_OK && i < simulation->agents; i++) {
        pb_pose middle = pb_pose_at(simulation, simulation->starts[i], 0);
        pb_boid boid = {.radius = options->radius,
                        .speed = options->speed,
                        .course = state->course,
                        .state =
                            middle.site == simulation->goal ? PB_BOID_ARRIVED : PB_BOID_MOVING};
        boid.x = middle.x + scatter(&simulation->random);
        boid.y = middle.y + scatter(&simulation->random);
        status = pb_flock_add(state->flock, &boid, 1, error);
    }
    simulation->arrived = pb_flock_arrived(state->flock);
    return status;
}

static pb_status start(pb_engine *engine, pb_simulation *simulation, const void *kind_options,
                       pb_error *error) {
    const pb_flock_simulation_options *options = kind_options;
    const pb_map *map = simulation->map;
    flock_state *state = simulation->state;
    simulation->radius = options->radius;
    size_t bytes = pb_flock_memory(map, simulation->agents) +
                   (size_t)map->layout.sites * COURSE_BYTES_PER_SITE;
    pb_status status = pb_simulation_claim(engine, simulation, bytes, error);
    if (status == PB_OK)
        status = pb_flock_create(map, options->steering, &state->flock, error);
    if (status == PB_OK)
        status = pb_course_from_flood(engine, simulation->flood, &state->course, error);
    return status == PB_OK ? add_agents(simulation, options, error) : status;
}

static pb_status tick(pb_engine *engine, pb_simulation *simulation, pb_error *error) {
    flock_state *state = simulation->state;
    pb_status status = pb_flock_tick(engine, state->flock, error);
    simulation->arrived = pb_flock_arrived(state->flock);
    return status;
}

typedef struct pose_list {
    const pb_layout *layout;
    pb_pose *poses;
} pose_list;

static void store_pose(uint32_t number, const pb_boid *boid, void *context) {
    const pose_list *list = context;
    list->poses[number] =
        (pb_pose){boid->x, boid->y, pb_cell_site(list->layout, (int64_t)boid->x, (int64_t)boid->y),
                  boid->state == PB_BOID_ARRIVED ? PB_POSE_ARRIVED : 0};
}

static void read_poses(const pb_simulation *simulation, pb_pose *poses) {
    const flock_state *state = simulation->state;
    pb_flock_visit(state->flock, store_pose, &(pose_list){&simulation->map->layout, poses});
}

static void stop(pb_simulation *simulation) {
    flock_state *state = simulation->state;
    pb_flock_destroy(state->flock);
    pb_course_destroy(state->course);
}

void pb_flock_simulation_options_default(pb_flock_simulation_options *options, size_t size) {
    const pb_flock_simulation_options defaults = {
        .size = sizeof defaults, .radius = 0.25, .speed = 0.5};
    pb_fill_defaults(options, size, &defaults);
}

pb_status pb_simulate_flock(pb_engine *engine, const pb_map *map,
                            const pb_simulation_options *options,
                            const pb_flock_simulation_options *flock, pb_simulation **simulation,
                            pb_error *error) {
    static const pb_simulation_kind kind = {.name = "flock",
                                            .continuous = true,
                                            .state_size = sizeof(flock_state),
                                            .start = start,
                                            .tick = tick,
                                            .read_poses = read_poses,
                                            .stop = stop};
    if (simulation)
        *simulation = NULL;
    pb_flock_simulation_options chosen;
    pb_flock_simulation_options_default(&chosen, sizeof chosen);
    pb_copy_sized(&chosen, flock);
    pb_flock_options steering;
    pb_status status = pb_choose_flock_options(chosen.steering, &steering, error);
    if (status == PB_OK && map)
        status = pb_check_boid_build(map, chosen.radius, chosen.speed, error);
    if (status != PB_OK)
        return status;
    bool on_graph = map && map->layout.kind == PB_MAP_GRAPH;
    return pb_simulation_create(engine, map, options, on_graph ? &pb_convoy_kind : &kind, &chosen,
                                simulation, error);
}
