/* A crowd with one goal, as a simulation. */
#include <math.h>
#include <stdlib.h>

#include "agents/crowd/crowd.h"
#include "agents/kinds.h"
#include "agents/simulation.h"

typedef struct crowd_state {
    pb_map map; /* a view of the simulation's, with coordinates if it is a graph */
    pb_crowd *crowd;
} crowd_state;

static pb_status check_room(const pb_simulation *simulation, pb_error *error) {
    uint32_t room = 0;
    for (pb_site site = 0; site < simulation->map->layout.sites; site++)
        room += site != simulation->goal && isfinite(pb_flood_cost(simulation->flood, site));
    if (simulation->agents <= room || simulation->agents == 1)
        return PB_OK;
    return pb_fail(error, PB_ERR_ARGUMENT,
                   "the number of agents is %" PRIu32 ", but each needs a place of its own, and "
                   "only %" PRIu32 " can reach the goal",
                   simulation->agents, room);
}

static pb_status start(pb_engine *engine, pb_simulation *simulation, const void *options,
                       pb_error *error) {
    crowd_state *state = simulation->state;
    pb_status status = check_room(simulation, error);
    if (status != PB_OK)
        return status;
    state->map = *simulation->map;
    if (simulation->made_coordinates)
        state->map.coordinates = simulation->made_coordinates;
    pb_query *trips = calloc(simulation->agents, sizeof *trips);
    if (!trips)
        return pb_fail_memory(error);
    for (uint32_t i = 0; i < simulation->agents; i++)
        trips[i] = (pb_query){simulation->starts[i], simulation->goal};
    status = pb_crowd_create(engine, &state->map, trips, simulation->agents, options, &state->crowd,
                             error);
    free(trips);
    if (status == PB_OK)
        simulation->arrived = state->crowd->info.arrived;
    return status;
}

static pb_crowd *crowd_of(const pb_simulation *simulation) {
    return ((const crowd_state *)simulation->state)->crowd;
}

static pb_status tick(pb_engine *engine, pb_simulation *simulation, pb_error *error) {
    pb_status status = pb_crowd_tick(engine, crowd_of(simulation), error);
    simulation->arrived = crowd_of(simulation)->info.arrived;
    return status;
}

static void read_poses(const pb_simulation *simulation, pb_pose *poses) {
    const pb_walker *walkers = crowd_of(simulation)->walkers;
    for (uint32_t i = 0; i < simulation->agents; i++)
        poses[i] = pb_pose_at(simulation, walkers[i].site, pb_walker_flags(&walkers[i]));
}

static void stop(pb_simulation *simulation) {
    pb_crowd_destroy(crowd_of(simulation));
}

pb_status pb_simulate_crowd(pb_engine *engine, const pb_map *map,
                            const pb_simulation_options *options, const pb_crowd_options *crowd,
                            pb_simulation **simulation, pb_error *error) {
    static const pb_simulation_kind kind = {.name = "crowd",
                                            .state_size = sizeof(crowd_state),
                                            .start = start,
                                            .tick = tick,
                                            .read_poses = read_poses,
                                            .stop = stop};
    return pb_simulation_create(engine, map, options, &kind, crowd, simulation, error);
}
