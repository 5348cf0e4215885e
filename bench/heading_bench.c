/* Times floods with four headings, in turn with a plain breadth-first search over the same states,
 * and checks that the two agree.
 *
 *     heading-bench MAP [scalar] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <pathbake/flood.h>
#include <pathbake/map_file.h>

#include "base/clock.h"
#include "baselines/cached_searches.h"

enum { GOALS = 200 };

static bool agree(const pb_map *map, const double *costs, const uint16_t *plain) {
    const uint32_t stride = pb_layer_stride(pb_map_layout(map));
    for (pb_site cell = 0; cell < stride; cell++)
        for (uint32_t heading = 0; heading < 4 && pb_map_is_open(map, cell); heading++, plain++)
            if (costs[heading * stride + cell] != (*plain == UINT16_MAX ? HUGE_VAL : *plain))
                return false;
    return true;
}

static int compare(const pb_map *map, const pb_engine *engine, pb_flood *flood, guide *plain,
                   double *costs) {
    const pb_layout *layout = pb_map_layout(map);
    pb_site goals[GOALS];
    uint64_t random = 1;
    for (size_t i = 0; i < GOALS; i += pb_map_is_open(map, goals[i])) {
        random = random * 6364136223846793005u + 1;
        goals[i] = (pb_site)((random >> 33) % pb_layer_stride(layout));
    }
    double seconds[3];
    for (int contestant = 0; contestant < 3; contestant++) {
        const double start = pb_now();
        for (size_t i = 0; i < GOALS; i++) {
            if (contestant == 0) {
                search_afresh(plain, goals[i]);
                continue;
            }
            pb_flood_start(flood, &(pb_seed){layout->sites + goals[i], 0}, 1, INFINITY, NULL);
            pb_flood_advance(engine, flood, UINT64_MAX);
            if (contestant == 2)
                pb_flood_costs(flood, costs);
        }
        seconds[contestant] = (pb_now() - start) / GOALS;
    }
    printf("{\"plain_seconds\": %g, \"flood_seconds\": %g, \"copied_seconds\": %g}\n", seconds[0],
           seconds[1], seconds[2]);
    if (agree(map, costs, search_afresh(plain, goals[GOALS - 1])))
        return 0;
    fprintf(stderr, "the flood and the search disagree\n");
    return 1;
}

int main(int argc, char **argv) {
    pb_read_options options;
    pb_read_options_default(&options, sizeof options);
    options.rules.moves = PB_MOVES_4;
    options.turn_cost = 1;
    pb_engine_options one = {
        .size = sizeof one, .threads = 1, .isa = argc > 2 ? PB_ISA_SCALAR : PB_ISA_AUTO};
    pb_error error = {.message = "usage: heading-bench MAP [scalar]"};
    pb_map *map;
    pb_engine *engine;
    pb_flood *flood;
    if (argc < 2 || pb_map_read(argv[1], &options, &map, &error) != PB_OK ||
        pb_engine_create(&one, &engine, &error) != PB_OK ||
        pb_flood_create(map, NULL, &flood, &error) != PB_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    guide *plain = guide_open(map, NULL, NULL);
    double *costs = calloc(pb_map_layout(map)->sites, sizeof *costs);
    int status = costs ? compare(map, engine, flood, plain, costs) : 2;
    free(costs);
    guide_close(plain);
    pb_flood_destroy(flood);
    pb_engine_destroy(engine);
    pb_map_destroy(map);
    return status;
}
