#include "support/sample_world.h"

#include <criterion/criterion.h>
#include <math.h>

#include "support/random.h"
#include "world/generate/generate.h"

enum { SIDE = 30, ROOMS = 4, OBSTACLES = 7, CORNERS = 6 };

pb_world *planned_world(const pb_world_plan *plan) {
    pb_world *world;
    pb_error error;
    cr_assert_eq(pb_world_create(plan, &world, &error), PB_OK, "%s", error.message);
    return world;
}

pb_world *generated_world(pb_world_kind kind, uint64_t seed, uint32_t width, uint32_t height,
                          uint32_t buildings) {
    pb_generate_options options = {sizeof options, kind, width, height, buildings, seed};
    pb_world *world;
    pb_error error;
    cr_assert_eq(pb_generate(&options, &world, &error), PB_OK, "%s %ux%u, seed %u: %s",
                 pb_world_kind_name(kind), width, height, (unsigned)seed, error.message);
    return world;
}

static double between(uint64_t *dice, double low, double high) {
    return low + (high - low) * random_below(dice, 1u << 30) / (1u << 30);
}

static pb_world_shape star(uint64_t *dice, pb_point centre, double radius, size_t count,
                           pb_point *corners) {
    double turn = between(dice, 0, 2 * M_PI);
    for (size_t i = 0; i < count; i++) {
        double angle = turn + 2 * M_PI * (double)i / (double)count;
        double out = between(dice, 0.3, 1) * radius;
        corners[i] = (pb_point){centre.x + out * cos(angle), centre.y + out * sin(angle), 0};
    }
    return (pb_world_shape){corners, count, NULL};
}

static pb_world_shape whole_box(uint64_t *dice, pb_point centre, uint32_t reach,
                                pb_point *corners) {
    double sides[4];
    for (size_t i = 0; i < 4; i++)
        sides[i] = floor(i % 2 ? centre.y : centre.x) +
                   (i < 2 ? -1.0 : 1.0) * (1 + random_below(dice, reach));
    for (size_t i = 0; i < 4; i++)
        corners[i] = WORLD_BOX(sides[0], sides[1], sides[2], sides[3])[i];
    return (pb_world_shape){corners, 4, NULL};
}

static pb_point along(pb_point a, pb_point b, double share) {
    return (pb_point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, 0};
}

pb_world *cluttered_world(uint64_t seed) {
    pb_point corners[ROOMS + OBSTACLES][CORNERS];
    pb_world_shape shapes[ROOMS + OBSTACLES];
    pb_world_exit exits[ROOMS * CORNERS];
    size_t exit_count = 0;
    for (size_t i = 0; i < ROOMS; i++) {
        pb_point centre = {i % 2 ? 22 : 8, i < 2 ? 8 : 22, 0};
        shapes[i] = random_chance(&seed, 30) ? whole_box(&seed, centre, 7, corners[i])
                                             : star(&seed, centre, 7, CORNERS, corners[i]);
        for (size_t c = 0; c < shapes[i].corner_count; c++) {
            pb_point a = corners[i][c], b = corners[i][(c + 1) % shapes[i].corner_count];
            double from = fmax(0, between(&seed, -0.2, 0.45));
            double to = fmin(1, between(&seed, 0.55, 1.2));
            if (random_chance(&seed, 30))
                exits[exit_count++] = (pb_world_exit){along(a, b, from), along(a, b, to), NULL};
        }
    }
    for (size_t i = ROOMS; i < ROOMS + OBSTACLES; i++) {
        pb_point centre = {between(&seed, 0, SIDE), 0, 0};
        centre.y = between(&seed, 0, SIDE);
        shapes[i] = i % 3 ? star(&seed, centre, 4, 3 + i % 2, corners[i])
                          : whole_box(&seed, centre, 2, corners[i]);
    }
    return planned_world(&(pb_world_plan){sizeof(pb_world_plan),
                                          {0, 0, 0},
                                          {SIDE, SIDE, 0},
                                          true,
                                          shapes,
                                          ROOMS,
                                          exits,
                                          exit_count,
                                          shapes + ROOMS,
                                          OBSTACLES});
}

pb_point walkable_point(const pb_world *world, double radius, uint64_t *dice) {
    const pb_world_plan *plan = pb_world_get_plan(world);
    pb_point point = {0};
    for (int tries = 0; tries < 100000; tries++) {
        point.x = between(dice, plan->low.x, plan->high.x);
        point.y = between(dice, plan->low.y, plan->high.y);
        if (pb_world_is_walkable(world, point, radius))
            return point;
    }
    cr_assert_fail("the agent fits nowhere");
    return point;
}
