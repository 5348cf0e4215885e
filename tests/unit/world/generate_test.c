/* Generated worlds, and the rasters and files of worlds. */
#include <criterion/criterion.h>
#include <pathbake/hybrid.h>
#include <pathbake/world_file.h>

#include "support/baked.h"
#include "support/sample_world.h"
#include "support/scratch_dir.h"
#include "support/sight_oracle.h"
#include "world/generate/generate.h"

static pb_map *raster_of(const pb_world *world, pb_moves moves, pb_corners corners) {
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.moves = moves;
    options.rules.corners = corners;
    pb_map *map;
    cr_assert_eq(pb_map_from_world(world, &options, &map, NULL), PB_OK);
    return map;
}

Test(generate, worlds_and_their_rasters_are_connected) {
    static const uint32_t sizes[][2] = {{8, 8}, {9, 70}, {90, 13}, {39, 41}, {131, 97}};
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    for (pb_world_kind kind = 0; pb_world_kind_name(kind); kind++)
        for (uint64_t seed = 0; seed < 30; seed++) {
            pb_world *world =
                generated_world(kind, seed, sizes[seed % 5][0], sizes[seed % 5][1], 0);
            pb_map *map = raster_of(world, PB_MOVES_4, PB_CORNERS_NEVER);
            pb_map_info info = {.size = sizeof info};
            cr_assert_eq(pb_map_describe(map, &info, NULL), PB_OK);
            cr_expect_eq(info.components, 1, "%s, seed %u", pb_world_kind_name(kind),
                         (unsigned)seed);
            pb_router *router;
            cr_assert_eq(pb_router_from_world(engine, world, NULL, &router, NULL), PB_OK);
            uint64_t dice = seed;
            pb_route_query query = {.to = walkable_point(world, 0.01, &dice)};
            for (int i = 0; i < 8; i++) {
                pb_route route;
                query.from = walkable_point(world, 0.01, &dice);
                cr_assert_eq(pb_route_one(router, &query, &route, NULL), PB_OK);
                cr_assert_eq(route.outcome, PB_FOUND);
            }
            pb_router_destroy(router);
            pb_map_destroy(map);
            pb_world_destroy(world);
        }
    pb_engine_destroy(engine);
}

static pb_point centre_of(const pb_map *map, pb_site site) {
    uint32_t width = pb_map_layout(map)->width, row = site / width;
    return (pb_point){site % width + 0.5, row + 0.5, 0};
}

/* A diagonal may graze a corner, so each move is tried a little to either side. */
static bool crosses_a_wall(const pb_world *world, pb_point a, pb_point b) {
    pb_point bent[2];
    for (int i = 0; i < 2; i++)
        bent[i] = (pb_point){(a.x + b.x) / 2 + (i - 0.5) * 0.001 * (a.y - b.y),
                             (a.y + b.y) / 2 + (i - 0.5) * 0.001 * (b.x - a.x), 0};
    for (int i = 0; i < 2; i++)
        if (wall_clearance(world, a, bent[i]) > 0 && wall_clearance(world, bent[i], b) > 0)
            return false;
    return true;
}

Test(generate, no_move_of_a_raster_crosses_a_wall) {
    for (uint64_t seed = 0; seed < 13; seed++) {
        pb_world *world = pb_world_kind_name((pb_world_kind)seed)
                              ? generated_world((pb_world_kind)seed, 1, 40, 30, 0)
                              : cluttered_world(seed);
        pb_map *map = raster_of(world, PB_MOVES_8, PB_CORNERS_ALWAYS);
        for (pb_site site = 0; site < pb_map_layout(map)->sites; site++) {
            pb_point centre = centre_of(map, site);
            bool right = pb_map_is_open(map, site) ? pb_world_is_walkable(world, centre, 0.499)
                                                   : !pb_world_is_walkable(world, centre, 1.6);
            pb_arc moves[8];
            for (size_t i = pb_map_moves(map, site, moves, 8); right && i-- > 0;)
                right = moves[i].to < site ||
                        !crosses_a_wall(world, centre, centre_of(map, moves[i].to));
            if (!right)
                cr_assert_fail("seed %u, at %g,%g", (unsigned)seed, centre.x, centre.y);
        }
        pb_map_destroy(map);
        pb_world_destroy(world);
    }
}

Test(generate, a_world_reads_back_exactly) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    scratch_dir *dir = scratch_dir_create();
    const char *path = scratch_dir_path(dir, "world.json");
    pb_world *world = cluttered_world(4), *copy;
    cr_assert_eq(pb_world_write(engine, world, path, NULL, NULL), PB_OK);
    cr_expect(pb_is_world_file(path));
    cr_expect_not(pb_is_world_file(scratch_dir_write_text(
        dir, "tiled.json", "{\"name\": \"pathbake_world\", \"layers\": []}")));
    cr_assert_eq(pb_world_read(path, &copy, NULL), PB_OK);
    cr_assert_eq(pb_world_wall_count(copy), pb_world_wall_count(world));
    for (size_t i = 0; i < pb_world_wall_count(world); i++) {
        pb_world_wall walls[] = {pb_world_wall_at(world, i), pb_world_wall_at(copy, i)};
        cr_assert_arr_eq(&walls[0], &walls[1], sizeof *walls);
    }
    pb_world_destroy(copy);
    pb_world_destroy(world);
    scratch_dir_remove(dir);
    pb_engine_destroy(engine);
}
