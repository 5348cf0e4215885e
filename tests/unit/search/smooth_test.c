/* Checks smoothing against points sampled along each line. */
#include <criterion/criterion.h>
#include <math.h>

#include "search/smooth.h"
#include "support/baked.h"
#include "support/sample_map.h"
#include "support/solving.h"

static pb_map_options with_corners(pb_corners corners) {
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.corners = corners;
    return options;
}

static void expect_smoothed(const char *rows, pb_map_options map_options, pb_site from, pb_site to,
                            uint32_t length, double cost) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    pb_map *map = drawn_map(rows, &map_options);
    pb_solver_options options = path_options(PB_ALGORITHM_ASTAR);
    options.smooth = true;
    pb_solver *solver = make_solver(engine, map, NULL, &options);
    pb_answer answer = solve_one(solver, from, to);
    cr_expect_eq(answer.length, length, "%u sites on\n%s", answer.length, rows);
    cr_expect_float_eq(answer.cost, cost, 1e-8, "cost %f on\n%s", answer.cost, rows);
    pb_solver_destroy(solver);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
}

Test(smooth, drawn_cases) {
    pb_map_options never = with_corners(PB_CORNERS_NEVER), one = with_corners(PB_CORNERS_ONE);
    expect_smoothed(".....\n.....\n", never, 0, 9, 2, sqrt(17));
    expect_smoothed(".....\n.....\n", never, 3, 3, 1, 0);
    /* The line misses the wall, but the agent's square would not. */
    expect_smoothed("..#\n...\n", one, 0, 5, 2, sqrt(5));
    expect_smoothed("..#\n...\n", never, 0, 5, 3, 1 + M_SQRT2);
    expect_smoothed(".9.\n...\n", never, 0, 2, 3, 2 * M_SQRT2);

    pb_map_options thin_wall = one, portal = one;
    thin_wall.forbidden = &(pb_query){1, 2};
    thin_wall.forbidden_count = 1;
    expect_smoothed(".....\n.....\n", thin_wall, 4, 0, 2, 4);
    expect_smoothed("...\n...\n", thin_wall, 0, 2, 3, 2 * M_SQRT2);
    portal.links = &(pb_arc){2, 5, 0.5};
    portal.link_count = 1;
    expect_smoothed("........\n", portal, 0, 7, 4, 4.5);
}

/* The cost of a line under the mean rule, from the midpoints of 2 * columns * rows equal parts,
 * none of which straddles a border. Infinite if the line, or the agent's square, meets a wall. */
static double sampled_cost(const pb_map *map, pb_site from, pb_site to) {
    const pb_layout *layout = &map->layout;
    double x = pb_site_x(layout, from), y = pb_site_y(layout, from);
    double dx = pb_site_x(layout, to) - x, dy = pb_site_y(layout, to) - y;
    double reach = map->rules.corners == PB_CORNERS_NEVER ? 0.5 - 1e-9 : 0, sum = 0;
    int parts = (int)(2 * fmax(fabs(dx), 1) * fmax(fabs(dy), 1));
    for (int part = 0; part < parts; part++) {
        double at_x = x + dx * (part + 0.5) / parts, at_y = y + dy * (part + 0.5) / parts;
        for (int corner = 0; corner < 4; corner++)
            if (!pb_map_is_open(map,
                                pb_cell_site(layout, lround(at_x + (corner & 1 ? reach : -reach)),
                                             lround(at_y + (corner & 2 ? reach : -reach)))))
                return INFINITY;
        sum += map->terrains[pb_terrain_at(map, pb_cell_site(layout, lround(at_x), lround(at_y)))]
                   .cost;
    }
    return sum / parts * hypot(dx, dy);
}

static void check_path(const sample_map *sample, const pb_site *path, pb_answer answer,
                       double unsmoothed) {
    const pb_map *map = sample->map;
    bool plain = map->rules.step_cost == PB_STEP_MEAN && map->rules.diagonal == M_SQRT2;
    double total = 0;
    for (uint32_t i = 1; i < answer.length; i++) {
        double cost = pb_line_cost(map, path[i - 1], path[i]);
        double sampled = sampled_cost(map, path[i - 1], path[i]);
        if (isfinite(cost) && (isinf(sampled) || (plain && fabs(cost - sampled) > 1e-9 * cost)))
            cr_assert_fail("%u to %u: %g, not %g; %s", path[i - 1], path[i], cost, sampled,
                           sample->description);
        for (pb_move_cursor move = pb_moves_from(map, path[i - 1]); pb_next_move(map, &move);)
            if (move.number >= PB_DIRECTIONS && move.to == path[i])
                cost = fmin(cost, (double)move.weight / map->scale);
        total += cost;
    }
    if (answer.cost > unsmoothed || !(fabs(total - answer.cost) <= 1e-6 * answer.cost))
        cr_assert_fail("%g for legs of %g, and %g before; %s", answer.cost, total, unsmoothed,
                       sample->description);
}

static void check_steps(const sample_map *sample) {
    const pb_map *map = sample->map;
    for (pb_site site = 0; site < map->layout.sites; site++) {
        for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);) {
            double cost = (double)move.weight / map->scale;
            if (move.number < PB_DIRECTIONS &&
                !(fabs(pb_line_cost(map, site, move.to) - cost) <= 1e-6 * cost))
                cr_assert_fail("the step from %u to %u; %s", site, move.to, sample->description);
        }
    }
}

Test(smooth, lines_are_legal_and_cost_no_more) {
    enum { COUNT = 30 };
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    size_t shortened = 0;
    for (uint64_t seed = 1; seed <= 250; seed++) {
        sample_map *sample = sample_map_random(seed, 24);
        if (!pb_smooth_refusal(sample->map)) {
            pb_query queries[COUNT];
            pb_answer answers[COUNT];
            pb_solver_options options = path_options(PB_ALGORITHM_ASTAR);
            options.smooth = true;
            pb_solver *solver = make_solver(engine, sample->map, NULL, &options);
            fill_queries(seed, sample->map, queries, COUNT);
            cr_assert_eq(pb_solve(solver, queries, COUNT, answers, NULL), PB_OK);
            for (size_t i = 0; i < COUNT; i++) {
                const pb_site *path = pb_solver_path(solver, i);
                if (!path)
                    continue;
                if (path[0] != queries[i].from || path[answers[i].length - 1] != queries[i].to)
                    cr_assert_fail("wrong ends; %s", sample->description);
                check_path(sample, path, answers[i], detail_of(solver, i).unsmoothed_cost);
                shortened += answers[i].cost < 0.99 * detail_of(solver, i).unsmoothed_cost;
            }
            check_steps(sample);
            pb_solver_destroy(solver);
        }
        sample_map_destroy(sample);
    }
    cr_expect_gt(shortened, 200);
    pb_engine_destroy(engine);
}
