/* Fails each allocation of a repair, a curve and a crowd in turn. AddressSanitizer finds what then
 * leaks. */
#include <pathbake/crowd.h>
#include <pathbake/curve.h>
#include <pathbake/path_repair.h>

#include "stress/allocator.h"

enum { SIDE = 6, SITES = SIDE * SIDE, TICKS = 12 };

static pb_status repair_and_fit(const pb_map *map, pb_error *error) {
    const double field[SITES] = {[SITES - 1] = 1};
    const pb_repair_request request = {.size = sizeof request,
                                       .path = (pb_site[]){0, SITES - 1},
                                       .length = 2,
                                       .reach = SIDE,
                                       .edits = &(pb_edit){SIDE, 0, 1},
                                       .edit_count = 1,
                                       .field = field,
                                       .threshold = 1};
    pb_repair_result result = {.size = sizeof result};
    pb_repairer *repairer;
    pb_curve *curve = NULL;
    pb_status status = pb_repairer_create(map, &repairer, error);
    if (status == PB_OK)
        status = pb_repair_path(repairer, &request, &result, error);
    if (status == PB_OK)
        status = pb_curve_create(map, result.path, result.answer.length, NULL, &curve, error);
    pb_curve_destroy(curve);
    pb_repairer_destroy(repairer);
    return status;
}

static pb_status work(pb_engine *engine, const pb_map *map, pb_error *error) {
    const pb_query trips[] = {{0, 5}, {5, 0}, {1, 11}, {11, 6}};
    pb_crowd *crowd;
    pb_status status = pb_crowd_create(engine, map, trips, 4, NULL, &crowd, error);
    for (int tick = 0; status == PB_OK && tick < TICKS; tick++)
        status = pb_crowd_tick(engine, crowd, error);
    pb_crowd_destroy(crowd);
    return status == PB_OK ? repair_and_fit(map, error) : status;
}

int main(void) {
    double costs[SITES];
    for (pb_site site = 0; site < SITES; site++)
        costs[site] = site % SIDE != 3 || site / SIDE == 2;
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = 1;
    pb_engine *engine;
    pb_map *map;
    require(pb_engine_create(&options, &engine, NULL) == PB_OK, "no engine");
    require(pb_map_from_costs(SIDE, SIDE, costs, NULL, &map, NULL) == PB_OK, "no grid");
    allocations = 0;
    require(work(engine, map, NULL) == PB_OK, "the first try failed");
    long count = allocations, failures = 0;
    for (failing_allocation = 1; failing_allocation <= count; failing_allocation++) {
        pb_error error = {0};
        allocations = 0;
        pb_status status = work(engine, map, &error);
        require(status == PB_OK || (status == PB_ERR_MEMORY && error.message[0]), error.message);
        failures += status != PB_OK;
    }
    require(failures > 0, "the allocator is not being watched");
    failing_allocation = 0;
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    return 0;
}
