/* Bridges are checked by really opening them, and running the verifier. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include <pathbake/blockers.h>

#include "map/origin.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_map.h"
#include "support/true_costs.h"

typedef struct trial {
    pb_engine *engine;
    const pb_map *map;
    pb_seed seeds[2];
    size_t seed_count;
    pb_flood_direction direction;
    pb_site place;
    pb_blockers_options options;
} trial;

static pb_blockers *find(const trial *t) {
    pb_flood *flood = started_flood(t->map, t->seeds, t->seed_count, t->direction, 3);
    pb_blockers *blockers;
    pb_error error;
    if (pb_blockers_find(t->engine, flood, t->place, &t->options, &blockers, &error) != PB_OK)
        cr_assert_fail("%s", error.message);
    pb_flood_destroy(flood);
    return blockers;
}

static double cost_with(const trial *t, const pb_site *cells, uint32_t count) {
    pb_edit edits[PB_MAX_BRIDGE_CELLS];
    for (uint32_t i = 0; i < count; i++)
        edits[i] = (pb_edit){.site = cells[i], .cost = t->options.bridge_cost};
    pb_map *opened;
    if (pb_map_edit(t->map, edits, count, &opened, NULL) != PB_OK)
        cr_assert_fail("the edit failed");
    double *costs = true_costs(opened, t->seeds, t->seed_count, t->direction);
    double cost = costs[t->place];
    free(costs);
    pb_map_destroy(opened);
    return cost;
}

static bool is_listed(const pb_bridge *bridges, size_t count, pb_site cell) {
    for (size_t i = 0; i < count; i++)
        if (bridges[i].cell_count == 1 && bridges[i].cells[0] == cell)
            return true;
    return false;
}

/* Returns how many bridges there are. */
static size_t check(const trial *t, const char *what) {
    pb_blockers *blockers = find(t);
    size_t count;
    const pb_bridge *bridges = pb_blockers_bridges(blockers, &count);
    double before = cost_with(t, NULL, 0);
    if (!costs_agree(pb_blockers_cost(blockers), before, 5) || count > t->options.max_bridges)
        cr_assert_fail("%s: the cost or the count is wrong", what);
    for (size_t i = 0; i < count; i++) {
        double cost = cost_with(t, bridges[i].cells, bridges[i].cell_count);
        if (!costs_agree(bridges[i].cost, cost, 5) || !(bridges[i].saving > 0) ||
            !costs_agree(bridges[i].saving + cost, before, 5) ||
            bridges[i].cell_count > t->options.bridge_length ||
            (i && bridges[i].cost < bridges[i - 1].cost))
            cr_assert_fail("%s: bridge %zu costs %.9g, not %.9g", what, i, cost, bridges[i].cost);
    }
    double bar = count == t->options.max_bridges ? bridges[count - 1].cost : before;
    for (pb_site cell = 0; cell < t->map->layout.sites; cell++) {
        if (pb_origin_cell_cost(t->map->origin, t->map, cell) > 0 ||
            is_listed(bridges, count, cell))
            continue;
        double cost = cost_with(t, &cell, 1);
        if (cost < bar && !costs_agree(cost, bar, 5))
            cr_assert_fail("%s: cell %u costs %.9g, but is left out", what, cell, cost);
    }
    pb_blockers_destroy(blockers);
    return count;
}

Test(blockers, bridges_save_what_they_promise_and_none_is_missed) {
    static const double bridge_costs[] = {1, 1, 0.25, 3, 40};
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    size_t bridges = 0;
    for (uint64_t seed = 0; seed < 1500; seed++) {
        sample_map *sample = sample_map_random(seed, seed % 100 ? 11 : 32);
        uint64_t random = seed;
        trial t = {.engine = engine, .map = sample->map, .seed_count = 1 + seed % 2};
        pb_blockers_options_default(&t.options, sizeof t.options);
        t.options.bridge_cost = bridge_costs[random_below(&random, 5)];
        t.options.bridge_length = 1 + random_below(&random, 4);
        t.options.max_bridges = random_chance(&random, 50) ? 3 : 100;
        t.direction = (pb_flood_direction)random_below(&random, 2);
        t.place = random_below(&random, sample->sites);
        for (size_t i = 0; i < t.seed_count; i++)
            t.seeds[i] =
                (pb_seed){random_open_site(t.map, &random), random_below(&random, 9) - 4.5};
        if (sample->costs && t.map->nodes)
            bridges += check(&t, sample->description);
        sample_map_destroy(sample);
    }
    cr_expect_gt(bridges, 1000);
    pb_engine_destroy(engine);
}

/* The goal is at the top left, and the place at the top right. */
static pb_blockers *find_in(const char *cells, uint32_t width, uint32_t agent, uint32_t length) {
    double legend[256] = {['.'] = 1};
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.agent_size = agent;
    pb_map *map;
    cr_assert_eq(pb_map_from_symbols(width, (uint32_t)strlen(cells) / width, (const uint8_t *)cells,
                                     legend, &options, &map, NULL),
                 PB_OK);
    trial t = {make_engine(1, PB_ISA_AUTO), map, .seed_count = 1, .place = width - agent};
    pb_blockers_options_default(&t.options, sizeof t.options);
    t.options.bridge_length = length;
    pb_blockers *blockers = find(&t);
    pb_engine_destroy(t.engine);
    pb_map_destroy(map);
    return blockers;
}

Test(blockers, crosses_thick_and_double_walls) {
    static const char cells[] = "..@@..@.."
                                "..@@..@.."
                                "..@@..@..";
    for (uint32_t agent = 1; agent <= 2; agent++) {
        size_t count;
        pb_blockers *blockers = find_in(cells, 9, agent, 3 * agent - 1);
        const pb_site *stoppers = pb_blockers_cells(blockers, &count);
        cr_assert_eq(count, 3);
        cr_expect_arr_eq(stoppers, ((pb_site[]){2, 11, 20}), 3 * sizeof *stoppers);
        pb_blockers_bridges(blockers, &count);
        cr_expect_eq(count, 0);
        pb_blockers_destroy(blockers);

        blockers = find_in(cells, 9, agent, 3 * agent);
        const pb_bridge *best = pb_blockers_bridges(blockers, &count);
        cr_assert_gt(count, 0);
        cr_expect(best->cost == 9 - agent && isinf(best->saving) && best->cell_count == 3 * agent);
        cr_expect_arr_eq(best->cells, ((pb_site[]){2, 3, 6}), 3 * sizeof *best->cells);
        pb_blockers_destroy(blockers);
    }
}
