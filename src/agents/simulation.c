/* The frame that every kind of simulation runs in: its goal, its agents' starts and its ticks. */
#include "agents/simulation.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/random.h"
#include "base/sized.h"
#include "map/layers/layers.h"
#include "map/surface/surface.h"

void pb_simulation_options_default(pb_simulation_options *options, size_t size) {
    const pb_simulation_options defaults = {
        .size = sizeof defaults, .goal = PB_NO_SITE, .agents = 100, .seed = 1};
    pb_fill_defaults(options, size, &defaults);
}

pb_status pb_simulation_claim(const pb_engine *engine, pb_simulation *simulation, size_t bytes,
                              pb_error *error) {
    size_t limit = pb_engine_max_memory(engine);
    simulation->claimed_bytes += bytes;
    if (limit && simulation->claimed_bytes > limit)
        return pb_fail(error, PB_ERR_MEMORY,
                       "the simulation needs at least %zu bytes, and the memory limit is %zu",
                       simulation->claimed_bytes, limit);
    return PB_OK;
}

pb_pose pb_pose_at(const pb_simulation *simulation, pb_site site, uint32_t flags) {
    const pb_layout *layout = &simulation->map->layout;
    if (layout->kind == PB_MAP_GRID)
        return (pb_pose){pb_site_x(layout, site) + 0.5, pb_site_y(layout, site) + 0.5, site, flags};
    const double *xy = simulation->coordinates + 2 * (size_t)site;
    return (pb_pose){xy[0], xy[1], site, flags};
}

static pb_status flood_to_goal(pb_engine *engine, pb_simulation *simulation, pb_error *error) {
    pb_seed goal = {simulation->goal, 0};
    pb_status status = pb_flood_create(simulation->map, NULL, &simulation->flood, error);
    if (status == PB_OK)
        status = pb_flood_start(simulation->flood, &goal, 1, INFINITY, error);
    return status == PB_OK ? pb_flood_run(engine, simulation->flood, error) : status;
}

/* Deals the sites like cards, and shuffles them again when they run out. */
static pb_status choose_starts(pb_simulation *simulation, pb_error *error) {
    pb_site *deck = malloc(simulation->map->nodes * sizeof *deck);
    simulation->starts = malloc(simulation->agents * sizeof *simulation->starts);
    if (!deck || !simulation->starts) {
        free(deck);
        return pb_fail_memory(error);
    }
    uint32_t count = 0;
    for (pb_site site = 0; site < simulation->map->layout.sites; site++)
        if (site != simulation->goal && isfinite(pb_flood_cost(simulation->flood, site)))
            deck[count++] = site;
    if (!count)
        deck[count++] = simulation->goal;
    for (uint32_t agent = 0; agent < simulation->agents; agent++) {
        uint32_t dealt = agent % count;
        uint32_t drawn = dealt + pb_random_below(&simulation->random, count - dealt);
        simulation->starts[agent] = deck[drawn];
        deck[drawn] = deck[dealt];
        deck[dealt] = simulation->starts[agent];
    }
    free(deck);
    return PB_OK;
}

static pb_status set_up(pb_engine *engine, pb_simulation *simulation, pb_error *error) {
    const pb_map *map = simulation->map;
    bool needs_layout = map->layout.kind == PB_MAP_GRAPH && !map->coordinates;
    size_t node_bytes = sizeof(pb_site) + (needs_layout ? 2 * sizeof(double) : 0);
    size_t agent_bytes = sizeof(pb_site) + sizeof(pb_pose); /* with a recording's share */
    pb_status status = pb_simulation_claim(engine, simulation,
                                           pb_flood_memory(map, NULL) + map->nodes * node_bytes +
                                               simulation->agents * agent_bytes,
                                           error);
    if (status == PB_OK)
        status = flood_to_goal(engine, simulation, error);
    if (status == PB_OK)
        status = choose_starts(simulation, error);
    if (status != PB_OK)
        return status;
    if (needs_layout && !(simulation->made_coordinates = pb_lay_out_graph(map, simulation->goal)))
        return pb_fail_memory(error);
    simulation->coordinates = needs_layout ? simulation->made_coordinates : map->coordinates;
    simulation->state = calloc(1, simulation->kind->state_size);
    return simulation->state ? PB_OK : pb_fail_memory(error);
}

pb_status pb_simulation_create(pb_engine *engine, const pb_map *map,
                               const pb_simulation_options *options, const pb_simulation_kind *kind,
                               const void *kind_options, pb_simulation **simulation,
                               pb_error *error) {
    if (simulation)
        *simulation = NULL;
    if (!engine || !map || !options || !simulation)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the engine, map, options and simulation must not be NULL");
    pb_simulation_options chosen;
    pb_simulation_options_default(&chosen, sizeof chosen);
    pb_copy_sized(&chosen, options);
    pb_status status = pb_check_range("number of agents", chosen.agents, 1, PB_MAX_AGENTS, error);
    if (status == PB_OK)
        status = pb_refuse_layers(&map->layout, "a simulation", error);
    if (status == PB_OK)
        status = pb_refuse_measures(map, "a simulation", error);
    if (status != PB_OK)
        return status;
    pb_simulation *made = malloc(sizeof *made);
    if (!made)
        return pb_fail_memory(error);
    *made = (pb_simulation){.kind = kind,
                            .map = map,
                            .agents = chosen.agents,
                            .goal = chosen.goal,
                            .random = chosen.seed};
    status = set_up(engine, made, error);
    if (status == PB_OK)
        status = kind->start(engine, made, kind_options, error);
    pb_flood_destroy(made->flood);
    made->flood = NULL;
    if (status == PB_OK)
        *simulation = made;
    else
        pb_simulation_destroy(made);
    return status;
}

void pb_simulation_destroy(pb_simulation *simulation) {
    if (!simulation)
        return;
    if (simulation->state)
        simulation->kind->stop(simulation);
    free(simulation->state);
    free(simulation->starts);
    free(simulation->made_coordinates);
    free(simulation);
}

pb_status pb_simulation_tick(pb_engine *engine, pb_simulation *simulation, pb_error *error) {
    if (!engine || !simulation)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine and simulation must not be NULL");
    pb_status status = simulation->kind->tick(engine, simulation, error);
    simulation->ticks += status == PB_OK;
    return status;
}

void pb_simulation_read_state(const pb_simulation *simulation, pb_simulation_state *state) {
    pb_copy_sized(state, &(pb_simulation_state){.size = sizeof *state,
                                                .ticks = simulation->ticks,
                                                .agents = simulation->agents,
                                                .arrived = simulation->arrived,
                                                .goal = simulation->goal});
}

void pb_simulation_read_poses(const pb_simulation *simulation, pb_pose *poses) {
    simulation->kind->read_poses(simulation, poses);
}
