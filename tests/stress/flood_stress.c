/* Runs floods on more threads than there are cores, for ThreadSanitizer to watch, and holds them to
 * the weights of one thread. Links cross the map, some floods widen, and some are cancelled.
 *
 * Usage: flood-stress [ROUNDS] */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "flood/state.h"
#include "support/random.h"

enum { DEFAULT_ROUNDS = 4, WIDTH = 1300, HEIGHT = 400, SITES = WIDTH * HEIGHT, LINKS = 2000 };

static void check(bool holds, const char *claim) {
    if (holds)
        return;
    fprintf(stderr, "flood-stress: failed: %s\n", claim);
    abort();
}

static pb_site open_site(const double *costs, uint64_t *random) {
    for (;;) {
        pb_site site = random_below(random, SITES);
        if (isfinite(costs[site]))
            return site;
    }
}

static pb_map *make_map(unsigned round, pb_site *source, uint64_t *random) {
    static double costs[SITES];
    static pb_arc links[LINKS];
    bool widens = round % 2, is_linked = round / 2 % 2;
    for (size_t i = 0; i < SITES; i++)
        costs[i] = random_chance(random, 10) ? INFINITY
                   : widens                  ? 1.0 + random_below(random, 500)
                                             : 1;
    for (size_t i = 0; i < LINKS; i++)
        links[i] = (pb_arc){.from = open_site(costs, random),
                            .to = open_site(costs, random),
                            .cost = (widens ? 500.0 : 1.0) * random_below(random, 900)};
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.links = links;
    options.link_count = is_linked ? LINKS : 0;
    pb_map *map;
    check(pb_map_from_costs(WIDTH, HEIGHT, costs, &options, &map, NULL) == PB_OK, "a map is made");
    *source = open_site(costs, random);
    return map;
}

static bool cancel(const pb_progress *progress, void *reports) {
    (void)progress;
    return ++*(unsigned *)reports % 2;
}

static pb_status flood_in_a_stage(pb_worker *worker, void *flood) {
    pb_begin_stage(worker, "flooding", 1);
    return pb_flood_finish_forking(worker, flood);
}

static void flood_on(unsigned threads, pb_flood *flood, pb_site source, pb_weight *weights) {
    unsigned reports = 0;
    pb_engine_options options = {sizeof options, threads, .progress = cancel,
                                 .progress_context = &reports};
    pb_engine *engine;
    check(pb_engine_create(&options, &engine, NULL) == PB_OK, "the engine is created");
    check(pb_flood_start(flood, &(pb_seed){source, 0}, 1, INFINITY, NULL) == PB_OK, "it starts");
    for (int run = 0; run < 3 && threads > 1; run++)
        pb_engine_run(engine, 0, flood_in_a_stage, flood, NULL);
    check(pb_flood_run(engine, flood, NULL) == PB_OK && pb_flood_is_done(flood), "it ends");
    pb_flood_weights(flood, 0, SITES, weights);
    pb_engine_destroy(engine);
}

int main(int argc, char **argv) {
    static pb_weight expected[SITES], found[SITES];
    unsigned long rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : DEFAULT_ROUNDS;
    uint64_t random = 1;
    for (unsigned round = 0; round < rounds; round++) {
        pb_site source;
        pb_map *map = make_map(round, &source, &random);
        pb_flood *flood;
        check(pb_flood_create(map, NULL, &flood, NULL) == PB_OK, "a flood is created");
        check(flood->wavefront.count > 0, "the map is large enough to share");
        flood_on(1, flood, source, expected);
        size_t reached = pb_flood_reached(flood);
        for (unsigned threads = 2; threads <= 7; threads += 5) {
            flood_on(threads, flood, source, found);
            check(memcmp(found, expected, sizeof found) == 0, "the weights are one thread's");
            check(pb_flood_reached(flood) == reached, "so is their count");
        }
        check(flood->tiles.wide == round % 2, "long sums widen the cells");
        pb_flood_destroy(flood);
        pb_map_destroy(map);
    }
    return 0;
}
