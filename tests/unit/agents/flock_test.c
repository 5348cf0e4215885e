#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/flow.h>
#include <string.h>

#include "agents/flock/flock.h"
#include "support/baked.h"
#include "support/sample_flock.h"
#include "support/sample_map.h"
#include "support/solving.h"

typedef struct scene {
    pb_engine *engine;
    const pb_map *map;
    const pb_layout *layout;
    pb_flood *flood;
    pb_course *course;
    pb_flock *flock;
} scene;

static scene open_scene(const pb_map *map, pb_site goal, const pb_flock_options *options,
                        unsigned threads, pb_isa isa) {
    scene s = {.engine = make_engine(threads, isa), .map = map, .layout = pb_map_layout(map)};
    cr_assert_eq(pb_flood_create(map, NULL, &s.flood, NULL), PB_OK);
    cr_assert_eq(pb_flood_start(s.flood, &(pb_seed){goal, 0}, 1, INFINITY, NULL), PB_OK);
    cr_assert_eq(pb_flood_run(s.engine, s.flood, NULL), PB_OK);
    cr_assert_eq(pb_course_from_flood(s.engine, s.flood, &s.course, NULL), PB_OK);
    cr_assert_eq(pb_flock_create(map, options, &s.flock, NULL), PB_OK);
    return s;
}

static void close_scene(scene *s) {
    pb_flock_destroy(s->flock);
    pb_course_destroy(s->course);
    pb_flood_destroy(s->flood);
    pb_engine_destroy(s->engine);
}

static void add(scene *s, pb_boid boid) {
    pb_error error;
    if (pb_flock_add(s->flock, &boid, 1, &error) != PB_OK)
        cr_assert_fail("%s", error.message);
}

static void run(scene *s, unsigned ticks) {
    while (ticks--)
        if (pb_flock_tick(s->engine, s->flock, NULL) != PB_OK)
            cr_assert_fail("a tick failed");
}

static pb_site reaching_site(const scene *s, uint64_t *seed) {
    for (;;) {
        pb_site site = random_below(seed, s->layout->sites);
        if (isfinite(pb_flood_cost(s->flood, site)))
            return site;
    }
}

static pb_site site_of(const scene *s, const pb_boid *boid) {
    return pb_cell_site(s->layout, (int64_t)floor(boid->x), (int64_t)floor(boid->y));
}

/* From a point to a cell's outline, which is negative inside. `x` runs along a line of hexes. */
static double gap_to_cell(double x, double y, bool hex) {
    x = fabs(x);
    y = fabs(y);
    if (!hex)
        return fmax(x, y) < 0.5 ? -1 : hypot(fmax(x - 0.5, 0), fmax(y - 0.5, 0));
    double side = 1 / sqrt(3), slant_x = sqrt(3) / 2;
    if (x < 0.5 && x / 2 + y * slant_x < 0.5)
        return -1;
    double along = fmin(fmax(x * slant_x - (y - side) / 2, 0), side);
    return fmin(hypot(x - 0.5, fmax(y - side / 2, 0)),
                hypot(x - along * slant_x, y - side + along / 2));
}

/* Worked out from the header's words, without the flock's own geometry. */
static bool is_clear_of_walls(const scene *s, pb_moves moves, const pb_boid *boid) {
    bool hex = moves >= PB_MOVES_HEX_ODD_R, turned = moves >= PB_MOVES_HEX_ODD_Q;
    int shifted = moves == PB_MOVES_HEX_ODD_R || moves == PB_MOVES_HEX_ODD_Q;
    double u = turned ? boid->y : boid->x, v = turned ? boid->x : boid->y;
    double pitch = hex ? sqrt(3) / 2 : 1;
    int place = (int)floor(u), line = (int)floor(v);
    for (int i = 0; i < 9; i++) {
        int other_place = place + i % 3 - 1, other_line = line + i / 3 - 1;
        double shift = hex * 0.5 * (((line & 1) == shifted) - ((other_line & 1) == shifted));
        double gap = gap_to_cell(u + shift - other_place - 0.5,
                                 (v - line - 0.5) / pitch + (line - other_line) * pitch, hex);
        pb_site site = turned ? pb_cell_site(s->layout, other_line, other_place)
                              : pb_cell_site(s->layout, other_place, other_line);
        if (pb_map_is_open(s->map, site) ? i == 4 && gap > 1e-4 : gap < boid->radius - 1e-4)
            return false;
    }
    return true;
}

static bool is_within_moves(const pb_map *map, pb_site from, pb_site to, unsigned moves) {
    for (pb_move_cursor move = pb_moves_from(map, from);
         from != to && moves && pb_next_move(map, &move);)
        if (is_within_moves(map, move.to, to, moves - 1))
            return true;
    return from == to;
}

static pb_flock_options wild_options(uint64_t *seed) {
    pb_flock_options options;
    pb_flock_options_default(&options, sizeof options);
    options.patience = 20;
    double *weights[] = {&options.separation, &options.alignment, &options.cohesion,
                         &options.avoidance};
    for (size_t i = 0; i < 4; i++)
        *weights[i] *= (double[]){0, 1, 1, 100}[random_below(seed, 4)];
    options.agility = sample_between(seed, 0.05, 1);
    return options;
}

/* A third of the agents follow the field, a third their own paths, and the rest roam. */
static void check_sample(const sample_map *sample, pb_site goal, uint64_t seed) {
    enum { AGENTS = 48, MOST_TICKS = 20000, MOST_SITES = 20 * 20 };
    pb_flock_options options = wild_options(&seed);
    scene s = open_scene(sample->map, goal, &options, 1, PB_ISA_AUTO);
    pb_course *paths[AGENTS] = {0};
    pb_boid before[AGENTS], now[AGENTS];
    for (size_t i = 0; i < AGENTS; i++) {
        pb_site sites[MOST_SITES], start = reaching_site(&s, &seed);
        size_t length;
        pb_flow_path(s.flood, start, sites, MOST_SITES, &length, NULL);
        if (i % 3 == 1 && pb_course_from_path(s.map, sites, length, &paths[i], NULL) != PB_OK)
            cr_assert_fail("%s", sample->description);
        pb_boid boid = sample_boid(&seed, s.map, start);
        boid.course = i % 3 ? paths[i] : s.course;
        add(&s, boid);
    }
    pb_flock_read(s.flock, now);
    for (int tick = 0; pb_flock_arrived(s.flock) < AGENTS / 3 * 2; tick++) {
        memcpy(before, now, sizeof now);
        run(&s, 1);
        pb_flock_read(s.flock, now);
        for (size_t i = 0; i < AGENTS; i++) {
            pb_site site = site_of(&s, &now[i]);
            bool moved = before[i].state == PB_BOID_MOVING;
            if ((tick == MOST_TICKS && moved && now[i].course) ||
                (moved && !is_clear_of_walls(&s, sample->options.rules.moves, &now[i])) ||
                (now[i].speed <= 0.5 &&
                 !is_within_moves(s.map, site_of(&s, &before[i]), site, 3)) ||
                (now[i].state == PB_BOID_ARRIVED && site != goal))
                cr_assert_fail("%s: tick %d, agent %zu of radius %g went from %g,%g to %g,%g",
                               sample->description, tick, i, now[i].radius, before[i].x,
                               before[i].y, now[i].x, now[i].y);
        }
    }
    close_scene(&s);
    for (size_t i = 0; i < AGENTS; i++)
        pb_course_destroy(paths[i]);
}

Test(flock, agents_keep_out_of_walls_and_arrive_on_random_maps) {
    unsigned checked = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        sample_map *sample = sample_map_random(seed, 20);
        pb_site goal = sample->sites / 2;
        while (goal < sample->sites && !pb_map_is_open(sample->map, goal))
            goal++;
        if (sample->costs && goal < sample->sites) {
            check_sample(sample, goal, seed);
            checked++;
        }
        sample_map_destroy(sample);
    }
    cr_assert_gt(checked, 100);
}

Test(flock, a_fast_crush_passes_no_diagonal_gap_or_thin_wall) {
    enum { AGENTS = 400 };
    const pb_query thin[] = {{2, 3}};
    pb_map_options rules;
    pb_map_options_default(&rules, sizeof rules);
    rules.forbidden = thin;
    rules.forbidden_count = 1;
    pb_map *map = drawn_map("....\n..#.\n.#..\n#...\n", &rules);
    scene s = open_scene(map, 0, NULL, 1, PB_ISA_AUTO);
    uint64_t seed = 1;
    for (size_t i = 0; i < AGENTS; i++)
        add(&s, sample_boid(&seed, s.map, 5));
    static pb_boid boids[AGENTS];
    run(&s, 100);
    pb_flock_read(s.flock, boids);
    for (size_t i = 0; i < AGENTS; i++)
        cr_assert_lt(floor(boids[i].x) + floor(boids[i].y), 3);
    close_scene(&s);
    pb_map_destroy(map);
}

Test(flock, a_crowd_drains_through_a_door_without_losing_patience) {
    enum { AGENTS = 120 };
    pb_flock_options options;
    pb_flock_options_default(&options, sizeof options);
    options.patience = UINT16_MAX;
    pb_map *map = drawn_map("........#....\n........#....\n........#.##.\n..........#..\n"
                            "........#.#.#\n........###..\n",
                            NULL);
    scene s = open_scene(map, 6 * 13 - 1, &options, 1, PB_ISA_AUTO);
    for (int i = 0; i < AGENTS; i++)
        add(&s, (pb_boid){.x = 0.3 + i % 12 * 0.65,
                          .y = 0.3 + floor(i / 12.0) * 0.6,
                          .radius = 0.25,
                          .speed = 0.5,
                          .course = s.course});
    run(&s, 300);
    cr_assert_eq(pb_flock_arrived(s.flock), AGENTS);
    close_scene(&s);
    pb_map_destroy(map);
}

/* Two roaming agents side by side, which head east and north-east, after one tick. */
static void meet(double gap, size_t urge, pb_boid pair[2]) {
    pb_flock_options options;
    pb_flock_options_default(&options, sizeof options);
    options.separation = urge == 1;
    options.alignment = urge == 2;
    options.cohesion = urge == 3;
    options.avoidance = urge == 4;
    pb_map *map = wall_free_map(9, 9);
    scene s = open_scene(map, 0, &options, 1, PB_ISA_AUTO);
    pb_boid boid = {.x = 4, .y = 0.3, .velocity_x = 0.1, .radius = 0.2, .speed = 0.1};
    add(&s, boid);
    boid.y += gap;
    boid.velocity_y = 0.05;
    add(&s, boid);
    run(&s, 1);
    pb_flock_read(s.flock, pair);
    close_scene(&s);
    pb_map_destroy(map);
}

Test(flock, each_urge_turns_an_agent_its_own_way) {
    const struct {
        double gap;
        size_t urge;
        int turn;
    } cases[] = {{0.3, 0, 0}, {0.3, 1, -1}, {1.4, 1, 0}, {1.4, 2, 1},
                 {1.6, 2, 0}, {1.4, 3, 1},  {1.6, 3, 0}, {1.6, 4, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pb_boid pair[2];
        meet(cases[i].gap, cases[i].urge, pair);
        cr_expect_eq((pair[0].velocity_y > 0.005) - (pair[0].velocity_y < -0.005), cases[i].turn,
                     "case %zu: %g", i, pair[0].velocity_y);
    }
}

/* With cohesion alone, an agent at rest sets off towards the middle of all that are in sight. */
Test(flock, the_spatial_grid_finds_the_neighbours_that_all_pairs_do) {
    enum { AGENTS = 1500, WRAP = PB_MOST_STRIPS * 3 / 2 };
    pb_flock_options options;
    pb_flock_options_default(&options, sizeof options);
    options.separation = options.alignment = options.avoidance = 0;
    options.cohesion = options.agility = 1;
    pb_map *map = wall_free_map(24, WRAP + 20);
    scene s = open_scene(map, 0, &options, 2, PB_ISA_AUTO);
    static pb_boid before[AGENTS], after[AGENTS];
    uint64_t seed = 1;
    for (size_t i = 0; i < AGENTS; i++) {
        before[i] =
            (pb_boid){.x = 1 + 0x1p-7 + random_below(&seed, 22 * 64) / 64.0,
                      .y = (i % 2 ? 1 : WRAP - 12) + 0x1p-7 + random_below(&seed, 24 * 64) / 64.0,
                      .radius = 0.1,
                      .speed = 0.5};
        add(&s, before[i]);
    }
    run(&s, 1);
    pb_flock_read(s.flock, after);
    for (size_t i = 0; i < AGENTS; i++) {
        double sum_x = 0, sum_y = 0, seen = 0;
        for (size_t j = 0; j < AGENTS; j++) {
            double dx = before[j].x - before[i].x, dy = before[j].y - before[i].y;
            double counts = dx * dx + dy * dy < 1.5 * 1.5 && (dx != 0 || dy != 0);
            sum_x += dx * counts;
            sum_y += dy * counts;
            seen += counts;
        }
        double scale = 0.5 / 1.5 / fmax(seen, 1);
        if (hypot(after[i].velocity_x - sum_x * scale, after[i].velocity_y - sum_y * scale) > 1e-5)
            cr_assert_fail("agent %zu", i);
    }
    close_scene(&s);
    pb_map_destroy(map);
}

Test(flock, every_engine_gives_the_same_bytes) {
    enum { AGENTS = 5000 };
    static pb_boid first[AGENTS], boids[AGENTS];
    pb_map *map = wall_free_map(150, 6);
    unsigned threads = 1;
    for (pb_isa isa = PB_ISA_SCALAR; pb_isa_name(isa); isa++, threads += 3) {
        scene s = open_scene(map, 75, NULL, threads, pb_isa_available(isa) ? isa : PB_ISA_AUTO);
        uint64_t seed = 1;
        for (size_t i = 0; i < AGENTS; i++) {
            boids[i] = sample_boid(&seed, s.map, i % 4 ? reaching_site(&s, &seed) : 0);
            boids[i].course = s.course;
        }
        cr_assert_eq(pb_flock_add(s.flock, boids, AGENTS, NULL), PB_OK);
        run(&s, 5);
        pb_flock_read(s.flock, boids);
        for (size_t i = 0; i < AGENTS; i++)
            boids[i].course = NULL;
        if (isa == PB_ISA_SCALAR)
            memcpy(first, boids, sizeof first);
        cr_assert_arr_eq(boids, first, sizeof first, "%s", pb_isa_name(isa));
        close_scene(&s);
    }
    pb_map_destroy(map);
}

Test(flock, a_path_that_returns_to_its_start_is_walked_in_full) {
    const pb_site there_and_back[] = {0, 1, 2, 3, 4, 5, 4, 3, 2, 1, 0};
    pb_map *map = wall_free_map(8, 3);
    scene s = open_scene(map, 0, NULL, 1, PB_ISA_AUTO);
    pb_course *path;
    cr_assert_eq(pb_course_from_path(map, there_and_back, 11, &path, NULL), PB_OK);
    pb_boid boid = {.x = 0.5, .y = 1.5, .radius = 0.2, .speed = 0.3, .course = path};
    add(&s, boid);
    double farthest = 0;
    for (int tick = 0; tick < 60; tick++) {
        run(&s, 1);
        pb_flock_read(s.flock, &boid);
        farthest = fmax(farthest, boid.x);
    }
    cr_assert(farthest >= 5 && boid.state == PB_BOID_ARRIVED && boid.leg == 10);
    pb_course_destroy(path);
    close_scene(&s);
    pb_map_destroy(map);
}

Test(flock, agents_can_be_removed_revived_and_added_between_ticks) {
    pb_map *map = wall_free_map(12, 3);
    scene s = open_scene(map, 0, NULL, 1, PB_ISA_AUTO);
    pb_boid near = {.x = 1.5, .y = 0.5, .radius = 0.01, .speed = 0.5, .course = s.course},
            far = near;
    far.x = 11.5;
    add(&s, near);
    add(&s, far);
    run(&s, 8);
    cr_assert_eq(pb_flock_arrived(s.flock), 1);
    pb_boid boids[3];
    pb_flock_read(s.flock, boids);
    cr_assert_eq(pb_flock_set(s.flock, 1, &boids[1], NULL), PB_OK);
    cr_assert_eq(pb_flock_set(s.flock, 0, &far, NULL), PB_OK);
    cr_assert_eq(pb_flock_set(s.flock, 1, &(pb_boid){.state = PB_BOID_ABSENT}, NULL), PB_OK);
    cr_assert_eq(pb_flock_arrived(s.flock), 0);
    add(&s, far);
    pb_engine_cancel(s.engine);
    cr_assert_eq(pb_flock_tick(s.engine, s.flock, NULL), PB_ERR_CANCELLED);
    pb_engine_resume(s.engine);
    run(&s, 60);
    pb_flock_read(s.flock, boids);
    cr_assert_eq(pb_flock_arrived(s.flock), 2);
    cr_assert(boids[0].x < 1 && boids[1].state == PB_BOID_ABSENT && boids[2].x < 1);
    close_scene(&s);
    pb_map_destroy(map);
}

Test(flock, bad_values_are_named) {
    pb_map *map = drawn_map("..#.\n", NULL);
    scene s = open_scene(map, 0, NULL, 1, PB_ISA_AUTO);
    const struct {
        pb_boid boid;
        const char *message;
    } cases[] = {
        {{.x = 2.5, .radius = 0.2, .speed = 1}, "agent 1: cell 2,0 is blocked"},
        {{.x = 4, .radius = 0.2, .speed = 1}, "cell 4,0 is outside"},
        {{.x = NAN, .radius = 0.2, .speed = 1}, "x must be from 0 to 4, not nan"},
        {{.radius = 0.5, .speed = 1}, "radius must be from 0.01 to 0.45, not 0.5"},
        {{.radius = 0.2, .speed = -1}, "speed must be from 0.001 to 16, not -1"},
        {{.x = 3.5, .radius = 0.2, .speed = 1, .course = s.course}, "cell 3,0 is off the course"},
    };
    pb_error error;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pb_boid pair[] = {{.radius = 0.2, .speed = 1}, cases[i].boid};
        cr_assert_eq(pb_flock_add(s.flock, pair, 2, &error), PB_ERR_ARGUMENT);
        cr_expect(strstr(error.message, cases[i].message), "%s", error.message);
    }
    cr_assert_eq(pb_flock_count(s.flock), 0);
    pb_course *path;
    cr_assert_eq(pb_course_from_path(map, (pb_site[]){0, 1, 3}, 3, &path, &error), PB_ERR_ARGUMENT);
    cr_assert(!path && strstr(error.message, "from 1,0 (at index 1 of the path) to 3,0"));
    close_scene(&s);
    pb_map_destroy(map);
}
