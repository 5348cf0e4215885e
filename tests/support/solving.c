/* Solvers and small maps for tests. */
#include "support/solving.h"

#include <criterion/criterion.h>
#include <string.h>

#include "support/random.h"

pb_solver_options path_options(pb_algorithm algorithm) {
    pb_solver_options options;
    pb_solver_options_default(&options, sizeof options);
    options.algorithm = algorithm;
    options.paths = true;
    return options;
}

pb_solver *make_solver(pb_engine *engine, const pb_map *map, const pb_table *table,
                       const pb_solver_options *options) {
    pb_solver *solver;
    pb_error error;
    pb_status status = table ? pb_solver_from_table(engine, table, options, &solver, &error)
                             : pb_solver_from_map(engine, map, options, &solver, &error);
    if (status != PB_OK)
        cr_assert_fail("%s", error.message);
    return solver;
}

pb_solver_info info_of(const pb_solver *solver) {
    pb_solver_info info = {.size = sizeof info};
    pb_solver_describe(solver, &info);
    return info;
}

pb_answer_detail detail_of(const pb_solver *solver, size_t index) {
    pb_answer_detail detail = {.size = sizeof detail};
    if (!pb_solver_detail(solver, index, &detail))
        cr_assert_fail("there is no query %zu", index);
    return detail;
}

pb_answer solve_one(pb_solver *solver, pb_site from, pb_site to) {
    pb_answer answer;
    pb_error error;
    if (pb_solve(solver, &(pb_query){from, to}, 1, &answer, &error) != PB_OK)
        cr_assert_fail("%s", error.message);
    return answer;
}

static pb_map *from_costs(uint32_t width, uint32_t height, double *costs,
                          const pb_map_options *options) {
    pb_map *map;
    pb_error error;
    pb_status status = pb_map_from_costs(width, height, costs, options, &map, &error);
    free(costs);
    if (status != PB_OK)
        cr_assert_fail("%s", error.message);
    return map;
}

pb_map *drawn_map(const char *rows, const pb_map_options *options) {
    uint32_t width = (uint32_t)strcspn(rows, "\n"), height = (uint32_t)strlen(rows) / (width + 1);
    double *costs = calloc(strlen(rows), sizeof *costs), *cost = costs;
    for (; costs && *rows; rows++)
        if (*rows != '\n')
            *cost++ = *rows == '#' ? 0 : *rows == '.' ? 1 : *rows - '0';
    return from_costs(width, height, costs, options);
}

pb_map *wall_free_map(uint32_t width, uint32_t height) {
    double *costs = malloc((size_t)width * height * sizeof *costs);
    for (size_t at = 0; at < (size_t)width * height; at++)
        costs[at] = 1;
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(width, height, costs, NULL, &map, NULL), PB_OK);
    free(costs);
    return map;
}

pb_map *scattered_map(uint64_t seed, uint32_t side, uint32_t terrains) {
    double *costs = calloc((size_t)side * side, sizeof *costs);
    for (uint32_t i = 0; costs && i < side * side; i++)
        costs[i] = random_chance(&seed, 20) ? 0 : 1 + random_below(&seed, terrains);
    return from_costs(side, side, costs, NULL);
}

void fill_queries(uint64_t seed, const pb_map *map, pb_query *queries, size_t count) {
    for (size_t i = 0; i < count; i++) {
        queries[i].from = random_below(&seed, pb_map_layout(map)->sites);
        queries[i].to = random_below(&seed, pb_map_layout(map)->sites);
    }
}
