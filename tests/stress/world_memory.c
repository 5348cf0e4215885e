/* Fails each allocation of generating, rasterising and searching worlds in turn, and shows that a
 * repeated query makes none. AddressSanitizer finds what then leaks. */
#include <pathbake/generate.h>
#include <pathbake/hybrid.h>
#include <pathbake/world_file.h>

#include "stress/allocator.h"

/* Between the first and last open cells. */
static pb_status cross(pb_engine *engine, const pb_world *world, const pb_map *map) {
    uint32_t width = pb_map_layout(map)->width;
    pb_site first = 0, last = pb_map_layout(map)->sites;
    while (!pb_map_is_open(map, first))
        first++;
    while (!pb_map_is_open(map, last))
        last--;
    uint32_t top = first / width, bottom = last / width;
    pb_route_query query = {{first % width + 0.5, top + 0.5, 0},
                            {last % width + 0.5, bottom + 0.5, 0}};
    pb_router *router;
    pb_route route;
    pb_route_trace trace = {.size = sizeof trace};
    pb_status status = pb_router_from_world(engine, world, NULL, &router, NULL);
    if (status == PB_OK)
        status = pb_route_traced(router, &query, &route, &trace, NULL);
    long before = allocations;
    if (status == PB_OK)
        require(pb_route_one(router, &query, &route, NULL) == PB_OK && route.outcome == PB_FOUND,
                "no path");
    require(allocations == before, "a repeated query allocated");
    pb_router_destroy(router);
    return status;
}

static pb_status play(pb_engine *engine, pb_world_kind kind) {
    pb_generate_options options = {sizeof options, kind, 50, 40, 0, 1};
    pb_world *world;
    pb_map *map = NULL;
    pb_status status = pb_generate(&options, &world, NULL);
    if (status == PB_OK)
        status = pb_map_from_world(world, NULL, &map, NULL);
    if (status == PB_OK)
        status = cross(engine, world, map);
    pb_map_destroy(map);
    pb_world_destroy(world);
    return status;
}

int main(void) {
    pb_engine *engine;
    require(pb_engine_create(NULL, &engine, NULL) == PB_OK, "no engine");
    for (pb_world_kind kind = 0; pb_world_kind_name(kind); kind++) {
        allocations = failing_allocation = 0;
        require(play(engine, kind) == PB_OK, "the first try failed");
        long count = allocations;
        require(count > 0, "the allocator is not being watched");
        for (failing_allocation = 1; failing_allocation <= count; failing_allocation++) {
            allocations = 0;
            require(play(engine, kind) == PB_ERR_MEMORY, "a failure went unreported");
        }
    }
    failing_allocation = 0;
    pb_engine_destroy(engine);
    return 0;
}
