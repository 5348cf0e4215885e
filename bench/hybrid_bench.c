/* hybrid-bench WORLD.json RADIUS QUERIES: the hybrid navigator, a grid and a mesh on one world.
 *
 * Each query is the first: it starts from the world in memory, and pays for all that its method
 * must build. Prints means as JSON. The mesh's search is exact, so its lengths are the true ones.
 */
#include <math.h>
#include <pathbake/hybrid.h>
#include <pathbake/mesh_build.h>
#include <pathbake/solver.h>
#include <pathbake/world_file.h>
#include <stdio.h>
#include <stdlib.h>

#include "../src/base/clock.h"
#include "../src/base/random.h"
#include "solve/tracing.h"

typedef struct contest {
    pb_engine *engine;
    pb_world *world;
    pb_router_options options;
} contest;

typedef struct result {
    double setup, search; /* seconds */
    double considered, expanded, length;
} result;

static pb_error error;

static void need(pb_status status) {
    if (status == PB_OK)
        return;
    fprintf(stderr, "hybrid-bench: %s\n", error.message);
    exit(1);
}

static result finish_route(pb_router *router, const pb_route_query *query, double began) {
    pb_route route;
    pb_route_trace trace = {.size = sizeof trace};
    double ready = pb_now();
    need(pb_route_one(router, query, &route, &error));
    double done = pb_now();
    need(pb_route_traced(router, query, &route, &trace, &error));
    pb_router_destroy(router);
    return (result){ready - began, done - ready, (double)route.nodes, (double)trace.closed_count,
                    route.length};
}

static result by_hybrid(const contest *c, const pb_route_query *query) {
    double began = pb_now();
    pb_router *router;
    need(pb_router_from_world(c->engine, c->world, &c->options, &router, &error));
    return finish_route(router, query, began);
}

static result by_mesh(const contest *c, const pb_route_query *query) {
    pb_mesh_build_options options;
    pb_mesh_build_options_default(&options, sizeof options);
    options.radius = c->options.radius;
    double began = pb_now();
    pb_mesh *mesh;
    pb_router *router;
    need(pb_mesh_from_world(c->engine, c->world, &options, &mesh, &error));
    need(pb_router_from_mesh(c->engine, mesh, NULL, &router, &error));
    result found = finish_route(router, query, began);
    pb_mesh_destroy(mesh);
    return found;
}

static pb_site cell_of(const pb_map *map, pb_point point) {
    return (pb_site)point.y * pb_map_layout(map)->width + (pb_site)point.x;
}

/* The cells that the search expanded, and those that they put in its queue. */
static double count_considered(const pb_map *map, pb_solver *solver, pb_query query) {
    uint32_t sites = pb_map_layout(map)->sites;
    uint8_t *visited = calloc(sites, 1);
    pb_answer answer;
    if (!visited)
        abort();
    need(pb_solve_traced(solver, &(pb_goals_query){query.from, 1, &query.to}, &answer, visited,
                         &error));
    double count = 0;
    for (pb_site site = 0; site < sites; site++) {
        pb_arc moves[8];
        bool seen = visited[site];
        for (size_t i = pb_map_moves(map, site, moves, 8); i-- > 0;)
            seen |= visited[moves[i].to];
        count += seen;
    }
    free(visited);
    return count;
}

static result by_grid(const contest *c, const pb_route_query *query) {
    pb_solver_options options;
    pb_solver_options_default(&options, sizeof options);
    options.algorithm = PB_ALGORITHM_ASTAR;
    options.paths = options.smooth = true;
    double began = pb_now();
    pb_map *map;
    pb_solver *solver;
    need(pb_map_from_world(c->world, NULL, &map, &error));
    need(pb_solver_from_map(c->engine, map, &options, &solver, &error));
    double ready = pb_now();
    pb_query cells = {cell_of(map, query->from), cell_of(map, query->to)};
    pb_answer answer;
    need(pb_solve(solver, &cells, 1, &answer, &error));
    double done = pb_now();
    pb_answer_detail detail = {.size = sizeof detail};
    pb_solver_detail(solver, 0, &detail);
    result found = {ready - began, done - ready, count_considered(map, solver, cells),
                    (double)detail.expansions, answer.cost};
    pb_solver_destroy(solver);
    pb_map_destroy(map);
    return found;
}

/* The centre of a cell that is open for all three. */
static pb_point roll_place(const contest *c, uint64_t *dice) {
    pb_point size = pb_world_get_plan(c->world)->high, place = {0};
    do {
        place.x = pb_random_below(dice, (uint32_t)size.x) + 0.5;
        place.y = pb_random_below(dice, (uint32_t)size.y) + 0.5;
    } while (!pb_world_is_walkable(c->world, place, fmax(0.75, 1.1 * c->options.radius)));
    return place;
}

static double time_making_world(const pb_world *world) {
    pb_world *copy;
    double began = pb_now();
    need(pb_world_create(pb_world_get_plan(world), &copy, &error));
    double seconds = pb_now() - began;
    pb_world_destroy(copy);
    return seconds;
}

int main(int argc, char **argv) {
    static const char *const names[] = {"mesh", "hybrid", "grid"};
    result (*const methods[])(const contest *, const pb_route_query *) = {by_mesh, by_hybrid,
                                                                          by_grid};
    if (argc != 4) {
        fprintf(stderr, "usage: hybrid-bench WORLD.json RADIUS QUERIES\n");
        return 2;
    }
    contest c;
    pb_engine_options one_thread;
    pb_engine_options_default(&one_thread, sizeof one_thread);
    one_thread.threads = 1;
    need(pb_engine_create(&one_thread, &c.engine, &error));
    need(pb_world_read(argv[1], &c.world, &error));
    pb_router_options_default(&c.options, sizeof c.options);
    c.options.radius = strtod(argv[2], NULL);
    long count = strtol(argv[3], NULL, 10);
    result sums[3] = {0};
    double worst = 0;
    uint64_t dice = 1;
    for (long i = 0; i < count; i++) {
        pb_route_query query = {.from = roll_place(&c, &dice)};
        do
            query.to = roll_place(&c, &dice);
        while (query.to.x == query.from.x && query.to.y == query.from.y);
        result found[3];
        for (size_t m = 0; m < 3; m++) {
            found[m] = methods[m](&c, &query);
            if (!isfinite(found[m].length)) {
                fprintf(stderr, "hybrid-bench: the %s found no path in query %ld\n", names[m], i);
                return 1;
            }
            sums[m].setup += found[m].setup;
            sums[m].search += found[m].search;
            sums[m].considered += found[m].considered;
            sums[m].expanded += found[m].expanded;
            sums[m].length += found[m].length / found[0].length;
        }
        worst = fmax(worst, found[1].length / found[0].length);
    }
    double n = (double)count;
    printf("{\"world\": %g, \"hybrid_worst\": %g", time_making_world(c.world), worst);
    for (size_t m = 0; m < 3; m++) {
        const char *name = names[m];
        printf(",\n\"%s_setup\": %g, \"%s_first\": %g, \"%s_considered\": %g, \"%s_expanded\": %g, "
               "\"%s_length\": %g",
               name, sums[m].setup / n, name, (sums[m].setup + sums[m].search) / n, name,
               sums[m].considered / n, name, sums[m].expanded / n, name, sums[m].length / n);
    }
    printf("}\n");
    pb_world_destroy(c.world);
    pb_engine_destroy(c.engine);
    return 0;
}
