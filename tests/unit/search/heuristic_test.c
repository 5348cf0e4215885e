#include "search/heuristic.h"

#include <criterion/criterion.h>

#include "search/verifier.h"
#include "support/random.h"
#include "support/sample_map.h"
#include "support/seeds.h"

enum { SIDE = 12, CELLS = SIDE * SIDE };

/* With a bound of 0 at the goals, this implies that it is admissible. */
static bool is_consistent(const pb_heuristic *heuristic, const pb_site *goals, uint32_t count) {
    const pb_map *map = heuristic->map;
    pb_aim aim;
    pb_heuristic_aim(heuristic, goals, count, &aim);
    for (uint32_t i = 0; i < count; i++)
        if (pb_heuristic_bound(heuristic, &aim, goals[i]) != 0)
            return false;
    for (pb_site site = 0; site < map->layout.sites; site++) {
        pb_weight bound = pb_heuristic_bound(heuristic, &aim, site);
        for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);)
            if (bound > move.weight + pb_heuristic_bound(heuristic, &aim, move.to))
                return false;
    }
    return true;
}

Test(heuristic, is_consistent_on_every_kind_of_map) {
    for (uint64_t seed = 0; seed < TRIED(900); seed++) {
        sample_map *sample = sample_map_random(seed, 16);
        pb_heuristic heuristic;
        pb_heuristic_init(&heuristic, sample->map);
        pb_site goals[30];
        uint64_t random = seed;
        for (size_t i = 0; i < 30; i++)
            goals[i] = random_below(&random, sample->sites);
        if (!is_consistent(&heuristic, goals, 1) || !is_consistent(&heuristic, goals, 3) ||
            !is_consistent(&heuristic, goals, 30))
            cr_assert_fail("%s", sample->description);
        sample_map_destroy(sample);
    }
}

static pb_map *open_grid(pb_moves moves, double diagonal, const pb_arc *links, size_t link_count) {
    double costs[CELLS];
    for (size_t i = 0; i < CELLS; i++)
        costs[i] = 0.25;
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.moves = moves;
    options.rules.diagonal = diagonal;
    options.links = links;
    options.link_count = link_count;
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(SIDE, SIDE, costs, &options, &map, NULL), PB_OK);
    return map;
}

/* Destroys the map. */
static void assert_bounds_reach(pb_map *map, double share) {
    pb_heuristic heuristic;
    pb_heuristic_init(&heuristic, map);
    pb_verifier *verifier;
    cr_assert_eq(pb_verifier_create(map, &verifier, NULL), PB_OK);
    pb_weight weights[CELLS], scratch[CELLS + 1];
    for (pb_site to = 0; to < map->layout.sites; to += 7) {
        cr_assert(is_consistent(&heuristic, &to, 1));
        pb_verifier_flood(verifier, to, true, weights, scratch);
        for (pb_site from = 0; from < map->layout.sites; from++)
            if ((double)pb_heuristic_between(&heuristic, from, to) < share * (double)weights[from])
                cr_assert_fail("moves %d: weak from %u to %u", map->rules.moves, from, to);
    }
    pb_verifier_destroy(verifier);
    pb_map_destroy(map);
}

Test(heuristic, is_exact_on_open_grids_with_a_few_portals) {
    const pb_arc portals[] = {{0, 143, 0}, {142, 11, 0.25}, {60, 70, 100}, {23, 132, 0.5}};
    for (pb_moves moves = PB_MOVES_8; moves <= PB_MOVES_HEX_EVEN_Q; moves++) {
        assert_bounds_reach(open_grid(moves, M_SQRT2, NULL, 0), 1);
        assert_bounds_reach(open_grid(moves, M_SQRT2, portals, 4), 1);
    }
    assert_bounds_reach(open_grid(PB_MOVES_8, 2.5, NULL, 0), 1);
    assert_bounds_reach(open_grid(PB_MOVES_8, 0.75, NULL, 0), 0.75);
}

Test(heuristic, stays_useful_with_many_mild_shortcuts) {
    pb_arc roads[CELLS - SIDE];
    for (pb_site site = 0; site < CELLS - SIDE; site++)
        roads[site] = (pb_arc){site, site + SIDE, 0.2};
    assert_bounds_reach(open_grid(PB_MOVES_8, M_SQRT2, roads, CELLS - SIDE), 0.75);
}

Test(heuristic, follows_a_graphs_coordinates_at_any_scale) {
    const pb_arc arcs[] = {{0, 1, 5001}, {1, 0, 5001}, {1, 2, 5003}, {2, 1, 5003}};
    const double units[] = {1, 1e-200, 1e200};
    for (size_t i = 0; i < 3; i++) {
        double unit = units[i];
        double coordinates[] = {-3 * unit, -4 * unit, 0, 0, 3 * unit, 4 * unit};
        pb_map_options options;
        pb_map_options_default(&options, sizeof options);
        options.coordinates = coordinates;
        pb_map *map;
        cr_assert_eq(pb_map_from_arcs(3, arcs, 4, &options, &map, NULL), PB_OK);
        assert_bounds_reach(map, 0.999);
    }
}
