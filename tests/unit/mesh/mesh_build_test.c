/* Built meshes, checked by brute force against the walls that they were built from. */
#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/generate.h>
#include <pathbake/mesh_build.h>
#include <string.h>

#include "support/random.h"
#include "support/solving.h"
#include "world/generate/generate.h"

#ifndef MESH_ROUNDS /* raise it for a longer hunt */
#define MESH_ROUNDS 60
#endif

enum { MOST_SIDE = 20, MOST_WALLS = 4 * MOST_SIDE * MOST_SIDE, SAMPLES = 150 };

/* A grid or a world, and its walls. */
typedef struct ground {
    pb_map *map;
    pb_world *world;
    double width, height;
    pb_world_wall walls[MOST_WALLS];
    size_t wall_count;
} ground;

static pb_engine *engine;

static void start(void) {
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = 1;
    cr_assert_eq(pb_engine_create(&options, &engine, NULL), PB_OK);
}

static void stop(void) {
    pb_engine_destroy(engine);
}

TestSuite(mesh_build, .init = start, .fini = stop);

/* Criterion's passing assertions are too slow for inner loops. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition))                                                                          \
            cr_assert_fail(__VA_ARGS__);                                                           \
    } while (0)

static double uniform(uint64_t *seed) {
    return (double)(random_next(seed) >> 11) * 0x1p-53;
}

static double turn(pb_point a, pb_point b, pb_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static double distance_to(pb_point at, pb_point a, pb_point b) {
    double x = b.x - a.x, y = b.y - a.y;
    double share = ((at.x - a.x) * x + (at.y - a.y) * y) / (x * x + y * y);
    share = share < 0 ? 0 : share > 1 ? 1 : share;
    x = a.x + share * x - at.x;
    y = a.y + share * y - at.y;
    return sqrt(x * x + y * y);
}

static double clearance(const ground *g, pb_point at) {
    double least = INFINITY;
    for (size_t i = 0; i < g->wall_count; i++)
        least = fmin(least, distance_to(at, g->walls[i].from, g->walls[i].to));
    return least;
}

static bool is_open(const pb_map *map, int64_t x, int64_t y) {
    return pb_map_is_open(map, pb_cell_site(pb_map_layout(map), x, y));
}

static bool is_walkable(const ground *g, pb_point at) {
    return g->map ? is_open(g->map, (int64_t)floor(at.x), (int64_t)floor(at.y))
                  : pb_world_is_walkable(g->world, at, 0);
}

static pb_mesh_info describe(const pb_mesh *mesh) {
    pb_mesh_info info = {.size = sizeof info};
    pb_mesh_describe(mesh, &info);
    return info;
}

static pb_point corner_of(const pb_mesh *mesh, uint32_t face, uint32_t corner) {
    return pb_mesh_vertices(mesh)[pb_mesh_face(mesh, face).vertices[corner % 3]];
}

/* The one face that holds a point, which must not lie on an edge. */
static uint32_t face_at(const pb_mesh *mesh, pb_point at) {
    uint32_t found = PB_NO_FACE, faces = describe(mesh).faces;
    const pb_point *v = pb_mesh_vertices(mesh);
    for (uint32_t face = 0; face < faces; face++) {
        const uint32_t *c = pb_mesh_face(mesh, face).vertices;
        if (turn(v[c[0]], v[c[1]], at) > 0 && turn(v[c[1]], v[c[2]], at) > 0 &&
            turn(v[c[2]], v[c[0]], at) > 0) {
            REQUIRE(found == PB_NO_FACE, "faces overlap at %g,%g", at.x, at.y);
            found = face;
        }
    }
    return found;
}

static double angle_at(pb_point apex, pb_point a, pb_point b) {
    return atan2(fabs(turn(apex, a, b)),
                 (a.x - apex.x) * (b.x - apex.x) + (a.y - apex.y) * (b.y - apex.y));
}

/* An edge is Delaunay if the two angles that face it come to no more than a half turn. */
static void check_delaunay(const pb_mesh *mesh, uint32_t face, uint32_t side) {
    uint32_t other = pb_mesh_face(mesh, face).neighbours[side], back = 0;
    while (pb_mesh_face(mesh, other).neighbours[back] != face)
        back++;
    pb_point a = corner_of(mesh, face, side), b = corner_of(mesh, face, side + 1);
    double sum = angle_at(corner_of(mesh, face, side + 2), a, b) +
                 angle_at(corner_of(mesh, other, back + 2), a, b);
    REQUIRE(sum <= M_PI + 1e-6, "the edge from %g,%g to %g,%g is not Delaunay", a.x, a.y, b.x, b.y);
}

static void check_keeps_off(const ground *g, pb_point a, pb_point b, double radius) {
    const double slack = 1e-5; /* by which rounding may move a wall, when there is no radius */
    for (size_t i = 0; i < g->wall_count; i++) {
        pb_point c = g->walls[i].from, d = g->walls[i].to;
        double gap = fmin(fmin(distance_to(a, c, d), distance_to(b, c, d)),
                          fmin(distance_to(c, a, b), distance_to(d, a, b)));
        bool crosses =
            turn(a, b, c) * turn(a, b, d) < -1e-18 && turn(c, d, a) * turn(c, d, b) < -1e-18;
        REQUIRE(gap >= radius && (!crosses || gap < slack),
                "the edge from %.9g,%.9g to %.9g,%.9g is within %g of a wall", a.x, a.y, b.x, b.y,
                radius);
    }
}

/* `reach` is how far from the walls the mesh may end. */
static void check_mesh(const ground *g, const pb_mesh *mesh, double radius, double reach,
                       uint64_t seed) {
    for (uint32_t face = 0; face < describe(mesh).faces; face++)
        for (uint32_t side = 0; side < 3; side++) {
            uint32_t other = pb_mesh_face(mesh, face).neighbours[side];
            pb_point a = corner_of(mesh, face, side), b = corner_of(mesh, face, side + 1);
            if (other == PB_NO_FACE)
                REQUIRE(clearance(g, (pb_point){(a.x + b.x) / 2, (a.y + b.y) / 2, 0}) <= reach,
                        "the mesh ends at %g,%g, far from any wall", a.x, a.y);
            if (other < face)
                check_delaunay(mesh, face, side);
            else
                check_keeps_off(g, a, b, radius);
        }
    for (unsigned i = 0; i < SAMPLES; i++) {
        pb_point at = {uniform(&seed) * g->width, uniform(&seed) * g->height, 0};
        double room = clearance(g, at);
        if (room > reach || room < radius)
            REQUIRE((face_at(mesh, at) != PB_NO_FACE) == (room > reach && is_walkable(g, at)),
                    "the mesh of radius %g is wrong about %g,%g", radius, at.x, at.y);
    }
}

static pb_mesh_build_options options_for(double radius) {
    pb_mesh_build_options options;
    pb_mesh_build_options_default(&options, sizeof options);
    options.radius = radius;
    return options;
}

static pb_mesh *build(const ground *g, const pb_mesh_build_options *options) {
    pb_mesh *mesh;
    pb_error error;
    pb_status status = g->map ? pb_mesh_from_grid(engine, g->map, options, &mesh, &error)
                              : pb_mesh_from_world(engine, g->world, options, &mesh, &error);
    cr_assert_eq(status, PB_OK, "%s", error.message);
    return mesh;
}

/* Checks the ground's meshes with a radius, both built at once and shrunk from the bare one. */
static void check_shrunk(const ground *g, const pb_mesh *bare, uint64_t seed) {
    static const double radii[] = {0.01, 0.25, 0.5, 0.7071, 1, 1.5, 2.3, 4};
    pb_mesh_build_options options = options_for(radii[random_below(&seed, 8)]);
    double excess = 1.05;
    if (random_chance(&seed, 40)) {
        options.corner_steps = 1 + random_below(&seed, 5);
        excess = 1 / cos(1.1 * M_PI / 4 / options.corner_steps);
    }
    pb_mesh *mesh = NULL;
    if (random_chance(&seed, 70))
        mesh = build(g, &options);
    else
        cr_assert_eq(pb_mesh_shrink(engine, bare, &options, &mesh, NULL), PB_OK);
    check_mesh(g, mesh, options.radius, options.radius * excess + 1e-4, seed);
    pb_mesh_destroy(mesh);
}

static void add_wall(ground *g, double x0, double y0, double x1, double y1) {
    cr_assert_lt(g->wall_count, MOST_WALLS);
    g->walls[g->wall_count++] = (pb_world_wall){{x0, y0, 0}, {x1, y1, 0}};
}

/* Blocks cells at random, and puts thin walls between some of the rest. */
static void make_grid(ground *g, uint64_t *seed) {
    uint32_t width = 1 + random_below(seed, MOST_SIDE), height = 1 + random_below(seed, MOST_SIDE);
    unsigned blocked = random_below(seed, 8) * random_below(seed, 8),
             thin = random_below(seed, 3) * random_below(seed, 12);
    double costs[MOST_SIDE * MOST_SIDE];
    pb_query forbidden[2 * MOST_SIDE * MOST_SIDE];
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.moves = PB_MOVES_4;
    options.forbidden = forbidden;
    *g = (ground){.width = width, .height = height};
    for (uint32_t i = 0; i < width * height; i++)
        costs[i] = !random_chance(seed, blocked);
    for (uint32_t y = 0; y <= height; y++)
        for (uint32_t x = 0; x <= width; x++)
            for (uint32_t up = 0; up < 2; up++) {
                uint32_t site = y * width + x, other = site - (up ? width : 1);
                bool here = x < width && y < height && costs[site];
                bool there = x - !up < width && y - up < height && costs[other];
                bool parted = here && there && random_chance(seed, thin);
                if (parted) {
                    forbidden[options.forbidden_count++] = (pb_query){site, other};
                    if (random_chance(seed, 50))
                        forbidden[options.forbidden_count - 1] = (pb_query){other, site};
                }
                if (parted || here != there)
                    add_wall(g, x, y, x + up, y + !up);
            }
    cr_assert_eq(pb_map_from_costs(width, height, costs, &options, &g->map, NULL), PB_OK);
}

static bool can_step(const pb_map *map, pb_site from, pb_site to) {
    pb_arc moves[4];
    for (size_t i = pb_map_moves(map, from, moves, 4); i--;)
        if (moves[i].to == to)
            return true;
    return false;
}

/* Each group of cells that two-way steps join is one component of the mesh, and no other's. */
static void check_connectivity(const pb_map *map, const pb_mesh *mesh) {
    const pb_layout *layout = pb_map_layout(map);
    bool seen[MOST_SIDE * MOST_SIDE] = {0};
    pb_site stack[MOST_SIDE * MOST_SIDE];
    uint32_t groups = 0, cells = 0;
    for (pb_site first = 0; first < layout->sites; first++) {
        if (seen[first] || !pb_map_is_open(map, first))
            continue;
        uint32_t component = UINT32_MAX;
        groups += seen[stack[0] = first] = true;
        for (size_t height = 1; height; cells++) {
            pb_site site = stack[--height];
            uint32_t face = face_at(mesh, (pb_point){pb_site_x(layout, site) + M_1_PI,
                                                     pb_site_y(layout, site) + M_LN2, 0});
            REQUIRE(face != PB_NO_FACE, "cell %u is not covered", site);
            component = site == first ? pb_mesh_face(mesh, face).component : component;
            REQUIRE(pb_mesh_face(mesh, face).component == component, "cell %u is cut off", site);
            pb_arc moves[4];
            for (size_t i = pb_map_moves(map, site, moves, 4); i--;)
                if (!seen[moves[i].to] && can_step(map, moves[i].to, site))
                    seen[stack[height++] = moves[i].to] = true;
        }
    }
    cr_assert_eq(describe(mesh).components, groups);
    cr_assert_eq(describe(mesh).area, cells);
}

Test(mesh_build, random_grids) {
    static ground g;
    for (uint64_t round = 0, seed = 1; round < MESH_ROUNDS; round++) {
        make_grid(&g, &seed);
        pb_mesh *bare = build(&g, NULL);
        check_connectivity(g.map, bare);
        check_mesh(&g, bare, 0, 0, seed);
        check_shrunk(&g, bare, seed);
        pb_mesh_destroy(bare);
        pb_map_destroy(g.map);
    }
}

static void adopt_world(ground *g, pb_world *world) {
    const pb_world_plan *plan = pb_world_get_plan(world);
    *g = (ground){.world = world, .width = plan->high.x, .height = plan->high.y};
    for (size_t i = 0; i < pb_world_wall_count(world); i++) {
        pb_world_wall wall = pb_world_wall_at(world, i);
        add_wall(g, wall.from.x, wall.from.y, wall.to.x, wall.to.y);
    }
}

static void check_world(pb_world *world, uint64_t seed) {
    static ground g;
    adopt_world(&g, world);
    pb_mesh *bare = build(&g, NULL);
    check_mesh(&g, bare, 0, 1e-5, seed);
    check_shrunk(&g, bare, seed);
    pb_mesh_destroy(bare);
    pb_world_destroy(world);
}

/* A tilted room with a door, under triangles that cross each other and the bounds. On whole numbers
 * their sides overlap and meet in threes, and with a little noise they only nearly do. */
static pb_world *make_cluttered_world(uint64_t *seed) {
    enum { MOST_OBSTACLES = 24 };
    static const pb_point room[] = {{8, 3, 0}, {17, 6, 0}, {14, 15, 0}, {5, 12, 0}};
    static const pb_world_exit door = {{11, 4, 0}, {14, 5, 0}, NULL};
    static const double noises[] = {0, 2e-7, 1e-5, 1};
    double noise = noises[random_below(seed, 4)];
    pb_point corners[MOST_OBSTACLES][3];
    pb_world_shape obstacles[MOST_OBSTACLES], area = {room, 4, NULL};
    pb_world_plan plan;
    pb_world_plan_default(&plan, sizeof plan);
    plan.high = (pb_point){20, 18, 0};
    plan.areas = &area;
    plan.exits = &door;
    plan.area_count = plan.exit_count = 1;
    plan.obstacles = obstacles;
    for (uint32_t wanted = random_below(seed, MOST_OBSTACLES); plan.obstacle_count < wanted;) {
        pb_point *at = corners[plan.obstacle_count];
        double x = 2.0 * random_below(seed, 10) - 2, y = 2.0 * random_below(seed, 9) - 2;
        for (unsigned i = 0; i < 3; i++)
            at[i] = (pb_point){x + 2 * random_below(seed, 4) + noise * uniform(seed),
                               y + 2 * random_below(seed, 4) + noise * uniform(seed), 0};
        if (fabs(turn(at[0], at[1], at[2])) > 0.1)
            obstacles[plan.obstacle_count++] = (pb_world_shape){at, 3, NULL};
    }
    pb_world *world;
    pb_error error;
    cr_assert_eq(pb_world_create(&plan, &world, &error), PB_OK, "%s", error.message);
    return world;
}

Test(mesh_build, cluttered_worlds) {
    for (uint64_t round = 0, seed = 2; round < 3 * MESH_ROUNDS; round++) {
        pb_world *world = make_cluttered_world(&seed);
        check_world(world, seed);
    }
}

Test(mesh_build, generated_worlds) {
    pb_generate_options options;
    pb_generate_options_default(&options, sizeof options);
    options.width = 64;
    options.height = 48;
    for (options.seed = 1; options.seed <= MESH_ROUNDS / 30; options.seed++)
        for (options.kind = 0; pb_world_kind_name(options.kind); options.kind++) {
            pb_world *world;
            pb_mesh *mesh;
            cr_assert_eq(pb_generate(&options, &world, NULL), PB_OK);
            cr_assert_eq(pb_mesh_from_world(engine, world, NULL, &mesh, NULL), PB_OK);
            cr_expect_eq(describe(mesh).components, 1, "%s", pb_world_kind_name(options.kind));
            pb_mesh_destroy(mesh);
            check_world(world, options.seed * 8 + options.kind);
        }
}

static uint32_t components_at(const char *rows, double radius) {
    ground g = {.map = drawn_map(rows, NULL)};
    pb_mesh_build_options options = options_for(radius);
    pb_mesh *mesh = build(&g, &options);
    uint32_t components = describe(mesh).components;
    pb_mesh_destroy(mesh);
    pb_map_destroy(g.map);
    return components;
}

Test(mesh_build, a_door_closes_at_half_its_width) {
    const char *rooms = "...#...\n.......\n...#...\n";
    cr_expect_eq(components_at(rooms, 0.499), 1);
    cr_expect_eq(components_at(rooms, 0.5), 2);
    cr_expect_eq(components_at(rooms, 1.499), 2);
    cr_expect_eq(components_at(rooms, 1.5), 0);
    cr_expect_eq(components_at(rooms, 1e300), 0);
    cr_expect_eq(components_at(".#\n#.\n", 0), 2);
    cr_expect_eq(components_at("#\n", 0), 0);
}

Test(mesh_build, refusals) {
    pb_map *map = drawn_map("..\n.#\n", NULL);
    pb_mesh *mesh, *overlapping;
    pb_error error;
    pb_mesh_build_options options = options_for(-2);
    cr_expect_eq(pb_mesh_from_grid(engine, map, &options, &mesh, &error), PB_ERR_ARGUMENT);
    cr_expect(strstr(error.message, "radius is -2") && !mesh);

    const pb_point points[] = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {1, 1, 0}, {5, 1, 0}, {1, 5, 0}};
    pb_mesh_source source = {.size = sizeof source,
                             .vertex_count = 6,
                             .face_count = 2,
                             .vertices = points,
                             .corners = (const uint32_t[]){0, 1, 2, 3, 4, 5}};
    cr_assert_eq(pb_mesh_create(&source, &overlapping, NULL), PB_OK);
    cr_expect_eq(pb_mesh_shrink(engine, overlapping, NULL, &mesh, &error), PB_ERR_ARGUMENT);
    cr_expect(strstr(error.message, "overlap at 1.66"), "%s", error.message);
    pb_mesh_destroy(overlapping);

    pb_engine_cancel(engine);
    cr_expect_eq(pb_mesh_from_grid(engine, map, NULL, &mesh, NULL), PB_ERR_CANCELLED);
    pb_map_destroy(map);
}
