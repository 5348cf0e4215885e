/* Worlds made in memory: their walls, their ground, and the plans that they refuse. */
#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/world.h>
#include <string.h>

#include "support/sample_world.h"

static pb_world_plan plan_of(const pb_world_shape *areas, size_t count) {
    pb_world_plan plan;
    pb_world_plan_default(&plan, sizeof plan);
    plan.high = (pb_point){20, 20, 0};
    plan.areas = areas;
    plan.area_count = count;
    return plan;
}

Test(world, shared_walls_are_listed_once_and_exits_open_both_sides) {
    pb_world_shape areas[] = {{WORLD_BOX(2, 2, 8, 10), 4, "hall"},
                              {WORLD_BOX(8, 8, 12, 4), 4, NULL}};
    pb_world_shape pillar = {WORLD_BOX(4, 4, 5, 5), 4, NULL};
    pb_world_exit door = {{8.01, 5, 0}, {8, 7, 0}, NULL};
    pb_world_plan plan = plan_of(areas, 2);
    plan.outside_walkable = false;
    plan.exits = &door;
    plan.obstacles = &pillar;
    plan.exit_count = plan.obstacle_count = 1;
    pb_world *world;
    pb_error error;
    cr_assert_eq(pb_world_create(&plan, &world, &error), PB_OK, "%s", error.message);
    double length = 0;
    for (size_t i = 0; i < pb_world_wall_count(world); i++) {
        pb_world_wall wall = pb_world_wall_at(world, i);
        length += hypot(wall.to.x - wall.from.x, wall.to.y - wall.from.y);
    }
    cr_expect_float_eq(length, 28 + 12 - 2 + 4, 1e-9);
    cr_expect_eq(pb_world_area_at(world, (pb_point){3, 4, 0}), 0);
    cr_expect_eq(pb_world_area_at(world, (pb_point){9, 5, 0}), 1);
    cr_expect_eq(pb_world_area_at(world, (pb_point){13, 5, 0}), PB_WORLD_OUTSIDE);
    cr_expect(pb_world_is_walkable(world, (pb_point){8, 6, 0}, 1));
    cr_expect_not(pb_world_is_walkable(world, (pb_point){8, 6, 0}, 1.01));
    cr_expect_not(pb_world_is_walkable(world, (pb_point){4.5, 4.5, 0}, 0));
    cr_expect_not(pb_world_is_walkable(world, (pb_point){13, 5, 0}, 0));
    cr_expect_str_eq(pb_world_get_plan(world)->areas[0].name, "hall");
    pb_world_destroy(world);
}

static void expect_refusal(pb_world_plan plan, const char *words) {
    pb_world *world;
    pb_error error;
    cr_assert_eq(pb_world_create(&plan, &world, &error), PB_ERR_ARGUMENT, "%s", words);
    cr_expect_null(world);
    cr_expect(strstr(error.message, words), "%s", error.message);
}

Test(world, faults_are_named) {
    pb_point bow[] = {{1, 1, 0}, {9, 5, 0}, {9, 1, 0}, {1, 3, 0}};
    const struct {
        pb_point *corners;
        const char *words;
    } seconds[] = {
        {WORLD_BOX(12, 12, 16, 16), "overlaps area 0"},
        {WORLD_BOX(11, 11, 12, 12), "overlaps area 0"},
        {WORLD_BOX(10, 10, 14, 14), "overlaps area 0"},
        {bow, "area 1: its sides cross"},
        {WORLD_BOX(1, 1, 21, 2), "beyond the world's"},
        {WORLD_BOX(1, 1, NAN, 2), "area 1: nan"},
        {WORLD_BOX(1, 1, 5, 1), "in line"},
    };
    for (size_t i = 0; i < sizeof seconds / sizeof *seconds; i++) {
        pb_world_shape areas[] = {{WORLD_BOX(10, 10, 14, 14), 4, NULL},
                                  {seconds[i].corners, 4, NULL}};
        expect_refusal(plan_of(areas, 2), seconds[i].words);
    }
    pb_world_shape room = {WORLD_BOX(2, 2, 8, 8), 4, NULL};
    pb_world_plan plan = plan_of(&room, 1);
    plan.exit_count = 1;
    plan.exits = &(pb_world_exit){{8, 7, 0}, {8, 9, 0}, NULL};
    expect_refusal(plan, "exit 0: from 8,7 to 8,9, it does not lie along a wall");
    plan.exits = &(pb_world_exit){{8, 4, 0}, {8, 5, 0}, NULL};
    plan.outside_walkable = false;
    expect_refusal(plan, "the outside, which is solid");
    plan = plan_of(NULL, 0);
    plan.obstacles = &(pb_world_shape){bow, 4, NULL};
    plan.obstacle_count = 1;
    expect_refusal(plan, "obstacle 0: its sides meet");
}
