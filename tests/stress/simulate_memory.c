/* Fails each allocation of a chase and a flock in turn, on a grid and on a graph, with their
 * recordings. AddressSanitizer finds what then leaks. */
#include <pathbake/simulate.h>

#include "stress/allocator.h"

enum { SIDE = 5, SITES = SIDE * SIDE, AGENTS = 30, TICKS = 3 };

static pb_status simulate(pb_engine *engine, const pb_map *map, bool flocks, pb_error *error) {
    pb_simulation_options options;
    pb_simulation_options_default(&options, sizeof options);
    options.goal = 0;
    options.agents = AGENTS;
    pb_simulation *simulation;
    pb_recording *recording = NULL;
    pb_status status = flocks ? pb_simulate_flock(engine, map, &options, NULL, &simulation, error)
                              : pb_simulate_chase(engine, map, &options, NULL, &simulation, error);
    if (status == PB_OK)
        status = pb_recording_open("never-committed.html", simulation, NULL, &recording, error);
    for (int tick = 0; status == PB_OK && tick < TICKS; tick++) {
        status = pb_simulation_tick(engine, simulation, error);
        if (status == PB_OK)
            status = pb_recording_add(recording, error);
    }
    pb_recording_discard(recording);
    pb_simulation_destroy(simulation);
    return status;
}

static void check(pb_engine *engine, const pb_map *map, bool flocks) {
    allocations = 0;
    require(simulate(engine, map, flocks, NULL) == PB_OK, "the first try failed");
    long count = allocations, failures = 0;
    for (failing_allocation = 1; failing_allocation <= count; failing_allocation++) {
        pb_error error = {0};
        allocations = 0;
        pb_status status = simulate(engine, map, flocks, &error);
        require(status == PB_OK || (status == PB_ERR_MEMORY && error.message[0]), error.message);
        failures += status != PB_OK;
    }
    require(failures > 0, "the allocator is not being watched");
    failing_allocation = 0;
}

int main(void) {
    double costs[SITES];
    pb_arc arcs[SITES];
    for (pb_site site = 0; site < SITES; site++) {
        costs[site] = site % 7 != 2;
        arcs[site] = (pb_arc){site, (site + 1) % SITES, site % 3};
    }
    pb_map_options linked;
    pb_map_options_default(&linked, sizeof linked);
    linked.links = &(pb_arc){SITES - 1, 1, 1};
    linked.link_count = 1;
    pb_engine *engine;
    pb_map *maps[2];
    require(pb_engine_create(NULL, &engine, NULL) == PB_OK, "no engine");
    require(pb_map_from_costs(SIDE, SIDE, costs, &linked, &maps[0], NULL) == PB_OK, "no grid");
    require(pb_map_from_arcs(SITES, arcs, SITES, NULL, &maps[1], NULL) == PB_OK, "no graph");
    for (int i = 0; i < 2; i++) {
        check(engine, maps[i], false);
        check(engine, maps[i], true);
        pb_map_destroy(maps[i]);
    }
    pb_engine_destroy(engine);
    return 0;
}
