#include "support/true_costs.h"

#include <math.h>
#include <stdlib.h>

#include "search/verifier.h"
#include "support/random.h"

double *true_costs(const pb_map *map, const pb_seed *seeds, size_t seed_count,
                   pb_flood_direction direction) {
    pb_verifier *verifier;
    if (pb_verifier_create(map, &verifier, NULL) != PB_OK)
        abort();
    double *costs = calloc(map->layout.sites, sizeof *costs);
    pb_weight *weights = calloc(map->layout.sites, sizeof *weights);
    void *scratch = malloc(pb_verifier_scratch_bytes(verifier));
    if (!costs || !weights || !scratch)
        abort();
    for (pb_site site = 0; site < map->layout.sites; site++)
        costs[site] = INFINITY;
    for (size_t i = 0; i < seed_count; i++) {
        pb_verifier_flood(verifier, seeds[i].site, direction == PB_FLOOD_TO_GOALS, weights,
                          scratch);
        for (pb_site site = 0; site < map->layout.sites; site++)
            if (weights[site] != PB_WEIGHT_FAR)
                costs[site] =
                    fmin(costs[site], seeds[i].start + (double)weights[site] / map->scale);
    }
    free(scratch);
    free(weights);
    pb_verifier_destroy(verifier);
    return costs;
}

bool costs_agree(double a, double b, double slack) {
    return a == b || fabs(a - b) <= 2e-6 * (fmin(fabs(a), fabs(b)) + slack);
}

pb_site random_open_site(const pb_map *map, uint64_t *random) {
    while (map->nodes) {
        pb_site site = random_below(random, map->layout.sites);
        if (pb_site_is_open(map, site))
            return site;
    }
    return PB_NO_SITE;
}

pb_flood *started_flood(const pb_map *map, const pb_seed *seeds, size_t seed_count,
                        pb_flood_direction direction, double max_cost) {
    pb_flood_options options;
    pb_flood_options_default(&options, sizeof options);
    options.direction = direction;
    pb_flood *flood;
    if (pb_flood_create(map, &options, &flood, NULL) != PB_OK ||
        pb_flood_start(flood, seeds, seed_count, max_cost, NULL) != PB_OK)
        abort();
    return flood;
}
