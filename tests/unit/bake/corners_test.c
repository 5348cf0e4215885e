/* Tables of corner labels against the verifier, and their bytes against themselves. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/view.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_map.h"

typedef struct scene {
    pb_map *map;
    char description[64];
} scene;

/* Walls at any angle make staircases of corners, and many paths of equal cost. */
static void draw_slanted_walls(uint64_t *state, uint32_t width, uint32_t height, double *costs) {
    for (uint32_t i = 0; i < width * height; i++)
        costs[i] = 1;
    for (uint32_t walls = 1 + random_below(state, (width + height) / 4 + 1); walls--;) {
        double cost = random_chance(state, 10) ? PB_WATER : 0;
        int64_t x = random_below(state, width), y = random_below(state, height);
        int64_t dx = (int64_t)random_below(state, 17) - 8,
                dy = (int64_t)random_below(state, 17) - 8;
        int64_t length = random_below(state, width + height), thick = random_below(state, 4);
        for (int64_t step = 0; step <= length; step++)
            for (int64_t part = 0; part <= thick; part++) {
                int64_t at_x = x + step * dx / 16 + part % 2, at_y = y + step * dy / 16 + part / 2;
                if (at_x >= 0 && at_x < width && at_y >= 0 && at_y < height)
                    costs[at_y * width + at_x] = cost;
            }
    }
}

static pb_rules rules_of(uint64_t *state, pb_rules rules) {
    static const double diagonals[] = {1, 1.5, 2, 1.0625, 1.7320508075688772, 3};
    rules.moves = random_chance(state, 20) ? PB_MOVES_4 : PB_MOVES_8;
    if (rules.moves == PB_MOVES_8 && random_chance(state, 50))
        rules.corners = (pb_corners)random_below(state, 3);
    if (rules.moves == PB_MOVES_8 && random_chance(state, 40))
        rules.diagonal = diagonals[random_below(state, rules.corners == PB_CORNERS_ALWAYS ? 5 : 6)];
    return rules;
}

/* Any rules, and perhaps links (some free, some dear enough for a wide table) or thin walls.
 */
static scene make_scene(uint64_t seed, uint32_t max_side) {
    enum { MOST_EXTRAS = 16 };
    uint64_t state = seed;
    uint32_t width = 1 + random_below(&state, max_side),
             height = 1 + random_below(&state, max_side);
    uint32_t sites = width * height;
    double *costs = malloc(sites * sizeof *costs);
    draw_slanted_walls(&state, width, height, costs);
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules = rules_of(&state, options.rules);
    pb_arc links[MOST_EXTRAS];
    pb_query forbidden[MOST_EXTRAS];
    bool two_way = random_chance(&state, 50);
    for (uint32_t tries = seed % 3 ? 0 : MOST_EXTRAS / 2; tries--;) {
        static const double link_costs[] = {0, 0.5, 1, 2, 3, 7, 20, 1e7};
        pb_arc link = {random_below(&state, sites), random_below(&state, sites),
                       link_costs[random_below(&state, 8)]};
        if (!costs[link.from] || !costs[link.to] || random_chance(&state, 40))
            continue;
        links[options.link_count++] = link;
        if (two_way)
            links[options.link_count++] = (pb_arc){link.to, link.from, link.cost};
    }
    for (uint32_t tries = seed % 7 == 1 && options.rules.diagonal <= 2 ? MOST_EXTRAS / 2 : 0;
         tries--;) {
        pb_site from = random_below(&state, sites);
        pb_site to = from + pb_direction_offset(random_below(&state, PB_DIRECTIONS), width);
        if (to >= sites || from % width == 0 || from % width == width - 1)
            continue;
        forbidden[options.forbidden_count++] = (pb_query){from, to};
        forbidden[options.forbidden_count++] = (pb_query){to, from};
    }
    options.links = links;
    options.forbidden = forbidden;
    scene made = {0};
    snprintf(made.description, sizeof made.description, "seed %u, %u by %u", (unsigned)seed, width,
             height);
    costs[random_below(&state, sites)] = 1;
    pb_error error;
    cr_assert_eq(pb_map_from_costs(width, height, costs, &options, &made.map, &error), PB_OK,
                 "%s: %s", made.description, error.message);
    free(costs);
    return made;
}

/* Returns how many of the tables were wide. */
static unsigned check_scenes(uint64_t first_seed, unsigned count, uint32_t max_side,
                             uint32_t goals) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    unsigned wide = 0;
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        scene made = make_scene(seed, max_side);
        baked table = bake_by(engine, made.map, PB_TABLE_CORNERS);
        assert_table_is_exact(&table.table, made.map, goals, made.description);
        wide += pb_view_of(&table.table)->as.corners.wide;
        baked_free(&table);
        pb_map_destroy(made.map);
    }
    pb_engine_destroy(engine);
    return wide;
}

Test(corners, are_exact_for_all_pairs_among_slanted_walls) {
    cr_assert_gt(check_scenes(0, 200, 18, 1000), 0);
}

Test(corners, are_exact_on_larger_maps) {
    check_scenes(100000, 60, 90, 8);
}
