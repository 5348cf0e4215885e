/* Maps, their components and the verifier, against the oracle on random maps. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "map/components.h"
#include "search/verifier.h"
#include "support/oracle.h"
#include "support/seeds.h"

enum { MAX_SIDE = 20, MAX_SITES = MAX_SIDE * MAX_SIDE };

/* Criterion's own assertions are too slow for the inner loops. */
#define require(condition, sample)                                                                 \
    do {                                                                                           \
        if (!(condition))                                                                          \
            cr_assert_fail("%s: %s", (sample)->description, #condition);                           \
    } while (0)

static void for_samples(uint64_t seeds, uint32_t max_side,
                        void (*check)(const sample_map *, const oracle *)) {
    for (uint64_t seed = 0; seed < seeds; seed++) {
        sample_map *sample = sample_map_random(seed, max_side);
        if (seed % 4 == 1)
            sample_map_add_water(sample, seed);
        if (seed % 5 == 1)
            sample_map_reshape_cells(sample, seed);
        if (seed % 4 == 2)
            sample_map_measure(sample, seed);
        oracle truth = oracle_make(sample);
        check(sample, &truth);
        oracle_free(&truth);
        sample_map_destroy(sample);
    }
}

static bool agrees(const pb_map *map, pb_weight weight, double cost) {
    if (weight == PB_WEIGHT_FAR || isinf(cost))
        return weight == PB_WEIGHT_FAR && isinf(cost);
    return fabs((double)weight / map->scale - cost) <= 1e-6 * cost;
}

static void check_costs(const sample_map *sample, const oracle *truth) {
    pb_verifier *verifier;
    cr_assert_eq(pb_verifier_create(sample->map, &verifier, NULL), PB_OK);
    void *scratch = malloc(pb_verifier_scratch_bytes(verifier));
    double costs[MAX_SITES];
    pb_weight outward[MAX_SITES], inward[MAX_SITES];
    pb_site goal = truth->sites / 2;
    pb_verifier_flood(verifier, goal, true, inward, scratch);
    for (pb_site from = 0; from < truth->sites; from += 1 + truth->sites / 8) {
        oracle_costs(truth, from, costs);
        pb_verifier_flood(verifier, from, false, outward, scratch);
        for (pb_site to = 0; to < truth->sites; to++)
            require(agrees(sample->map, outward[to], costs[to]), sample);
        require(inward[from] == outward[goal], sample);
    }
    free(scratch);
    pb_verifier_destroy(verifier);
}

Test(map_oracle, shortest_paths_agree) {
    for_samples(900, MAX_SIDE, check_costs);
    for_samples(300, 2, check_costs);
}

static void check_moves(const sample_map *sample, const oracle *truth) {
    const pb_map *map = sample->map;
    pb_verifier *verifier;
    cr_assert_eq(pb_verifier_create(map, &verifier, NULL), PB_OK);
    uint32_t nodes = 0;
    bool symmetric = true;
    for (pb_site from = 0; from < truth->sites; from++) {
        require(pb_map_is_open(map, from) == truth->open[from], sample);
        nodes += truth->open[from];
        double cheapest[MAX_SITES];
        for (pb_site to = 0; to < truth->sites; to++)
            cheapest[to] = INFINITY;
        for (size_t i = truth->first_move[from]; i < truth->first_move[from + 1]; i++)
            if (truth->moves[i].to != from)
                cheapest[truth->moves[i].to] =
                    fmin(cheapest[truth->moves[i].to], truth->moves[i].cost);
        for (pb_site to = 0; to < truth->sites; to++) {
            pb_weight step = pb_verifier_step(verifier, from, to);
            require(agrees(map, step, cheapest[to]), sample);
            symmetric &= step == PB_WEIGHT_FAR || step == pb_verifier_step(verifier, to, from);
        }
    }
    require(map->nodes == nodes, sample);
    require(map->symmetric == pb_map_is_symmetric(map), sample);
    /* A link beside a step can lack a reverse without being the cheapest way. */
    bool has_parallel_moves = map->directions && map->arc_count;
    require(map->symmetric == symmetric || (symmetric && has_parallel_moves), sample);
    pb_verifier_destroy(verifier);
}

Test(map_oracle, every_move_agrees) {
    for_samples(900, 11, check_moves);
}

static bool reaches(const pb_reach *reach, uint32_t from, uint32_t to) {
    if (!reach->intervals)
        return from == to;
    for (uint64_t i = reach->first_interval[from]; i < reach->first_interval[from + 1]; i++)
        if (reach->intervals[i].first <= to && to <= reach->intervals[i].last)
            return true;
    return false;
}

static void check_reach(const sample_map *sample, const oracle *truth, const pb_components *found) {
    pb_reach reach;
    cr_assert_eq(pb_reach_find(sample->map, found, &reach, NULL), PB_OK);
    bool crosses = false;
    for (pb_site from = 0; from < truth->sites; from++) {
        double costs[MAX_SITES];
        oracle_costs(truth, from, costs);
        for (pb_site to = 0; truth->open[from] && to < truth->sites; to++) {
            uint32_t here = found->strong[from], there = found->strong[to];
            require(isfinite(costs[to]) == reaches(&reach, here, there), sample);
            require(isinf(costs[to]) || there <= here, sample);
            crosses |= isfinite(costs[to]) && there != here;
        }
    }
    require(crosses == (reach.intervals != NULL), sample);
    for (uint32_t c = 0; reach.intervals && c < found->strong_count; c++)
        for (uint64_t i = reach.first_interval[c] + 1; i < reach.first_interval[c + 1]; i++)
            require(reach.intervals[i].first > reach.intervals[i - 1].last + 1, sample);
    pb_reach_free(&reach);
}

/* Spreads the least site along the moves, both ways, and counts those that keep their own. */
static uint32_t count_weak(const oracle *truth) {
    pb_site least[MAX_SITES];
    for (pb_site site = 0; site < MAX_SITES; site++)
        least[site] = site;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < truth->move_count; i++) {
            pb_site *a = &least[truth->moves[i].from], *b = &least[truth->moves[i].to];
            changed |= *a != *b;
            *a = *b = *a < *b ? *a : *b;
        }
    }
    uint32_t count = 0;
    for (pb_site site = 0; site < truth->sites; site++)
        count += truth->open[site] && least[site] == site;
    return count;
}

static void check_components(const sample_map *sample, const oracle *truth) {
    pb_components found;
    cr_assert_eq(pb_components_find(sample->map, &found, NULL), PB_OK);
    bool strong_used[MAX_SITES] = {0}, weak_used[MAX_SITES] = {0};
    for (pb_site site = 0; site < truth->sites; site++) {
        uint32_t strong = found.strong[site];
        require(truth->open[site] ? strong < found.strong_count : strong == PB_NO_COMPONENT,
                sample);
        if (truth->open[site])
            strong_used[strong] = weak_used[found.weak_of_strong[strong]] = true;
    }
    for (uint32_t c = 0; c < found.strong_count; c++)
        require(strong_used[c] && weak_used[c] == (c < found.weak_count), sample);
    require(found.weak_count == count_weak(truth), sample);
    for (size_t i = 0; i < truth->move_count; i++)
        require(found.weak_of_strong[found.strong[truth->moves[i].from]] ==
                    found.weak_of_strong[found.strong[truth->moves[i].to]],
                sample);
    check_reach(sample, truth, &found);
    pb_components_free(&found);
}

Test(map_oracle, components_and_reach_agree) {
    for_samples(900, 10, check_components);
    for_samples(300, 2, check_components);
}

Test(map_oracle, union_find_and_tarjan_agree_on_larger_maps) {
    for (uint64_t seed = 0; seed < TRIED(150); seed++) {
        sample_map *sample = sample_map_random(seed, 80);
        pb_components quick, general;
        cr_assert_eq(pb_components_find(sample->map, &quick, NULL), PB_OK);
        sample->map->symmetric = false;
        cr_assert_eq(pb_components_find(sample->map, &general, NULL), PB_OK);
        require(quick.weak_count == general.weak_count, sample);
        for (pb_site site = 0; site < sample->sites; site++)
            require(quick.strong[site] == general.strong[site], sample);
        pb_components_free(&quick);
        pb_components_free(&general);
        sample_map_destroy(sample);
    }
}

Test(map_oracle, the_samples_include_the_rare_cases) {
    bool many_terrains = false, hub = false, heavy = false, free_link = false;
    for (uint64_t seed = 0; seed < 300; seed++) {
        sample_map *sample = sample_map_random(seed, 32);
        const pb_map *map = sample->map;
        many_terrains |= map->terrain32 != NULL;
        for (pb_site site = 0; site < sample->sites; site++)
            hub |= pb_map_moves(map, site, NULL, 0) > 255;
        for (uint32_t arc = 0; arc < map->arc_count; arc++) {
            heavy |= map->arc_weight[arc] > UINT32_MAX;
            free_link |= map->directions && map->arc_weight[arc] == 0;
        }
        sample_map_destroy(sample);
    }
    cr_expect(many_terrains);
    cr_expect(hub);
    cr_expect(heavy);
    cr_expect(free_link);
}
