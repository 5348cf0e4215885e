/* Fails the baker's allocations in turn, those from its arenas too. A bake must then fail for lack
 * of memory or give the right table, and AddressSanitizer finds what it leaks. */
#include <pathbake/bake.h>
#include <stdlib.h>
#include <string.h>

#include "stress/allocator.h"
#include "support/random.h"

enum { SIDE = 30, SITES = SIDE * SIDE, LINKS = 40, MOST_FAILURES = 150 };

/* A noisy grid. An awkward one has dear cells that need 64-bit lanes, and one-way links from one
 * cell, which need selectors. */
static pb_map *make_map(bool awkward) {
    static double costs[SITES];
    pb_arc links[LINKS];
    uint64_t random = 1;
    for (size_t i = 0; i < SITES; i++)
        costs[i] = random_chance(&random, 25) ? 0 : awkward && i % 7 == 1 ? 1e6 : 1;
    for (uint32_t i = 0; i < LINKS; i++) {
        links[i] = (pb_arc){0, random_below(&random, SITES), i % 3};
        costs[links[i].from] = costs[links[i].to] = 1;
    }
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.links = links;
    options.link_count = awkward ? LINKS : 0;
    pb_map *map;
    require(pb_map_from_costs(SIDE, SIDE, costs, &options, &map, NULL) == PB_OK, "no map");
    return map;
}

static void check_failures(pb_engine *engine, const pb_map *map) {
    void *right, *bytes;
    size_t right_size, size;
    allocations = failing_allocation = 0;
    require(pb_bake_memory(engine, map, NULL, &right, &right_size, NULL, NULL) == PB_OK,
            "no table");
    long all = allocations, failures = 0;
    for (long call = 1; call <= all; call += 1 + all / MOST_FAILURES) {
        pb_error error = {0};
        allocations = 0;
        failing_allocation = call;
        pb_status status = pb_bake_memory(engine, map, NULL, &bytes, &size, NULL, &error);
        if (status == PB_OK)
            require(size == right_size && !memcmp(bytes, right, size), "the table differs");
        else
            require(status == PB_ERR_MEMORY && error.message[0] && !bytes, "a wrong failure");
        failures += status != PB_OK;
        pb_bake_free(bytes);
    }
    require(failures > 0, "the allocator is not being watched");
    failing_allocation = 0;
    pb_bake_free(right);
}

int main(void) {
    for (unsigned threads = 1; threads <= 2; threads++) {
        pb_engine_options options;
        pb_engine_options_default(&options, sizeof options);
        options.threads = threads;
        pb_engine *engine;
        require(pb_engine_create(&options, &engine, NULL) == PB_OK, "no engine");
        pb_map *map = make_map(threads == 1);
        check_failures(engine, map);
        pb_map_destroy(map);
        pb_engine_destroy(engine);
    }
    return 0;
}
