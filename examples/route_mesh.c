/* Any-angle routes: builds the navigation mesh of a room with a pillar, and answers a batch of
 * queries between points on it. */
#include <stdio.h>

#include <pathbake/mesh_build.h>
#include <pathbake/route.h>

enum { WIDTH = 10, HEIGHT = 6, QUERIES = 2 };

static const uint8_t room[] = ".........."
                              ".........."
                              ".........."
                              "....##...."
                              "....##...."
                              "....##....";

static pb_status print_routes(pb_router *router, pb_error *error) {
    const pb_route_query queries[QUERIES] = {{{1, 4, 0}, {9, 4, 0}}, {{1, 4, 0}, {5, 4, 0}}};
    pb_route routes[QUERIES];
    pb_status status = pb_route_batch(router, queries, QUERIES, routes, error);
    for (size_t i = 0; status == PB_OK && i < QUERIES; i++) {
        const pb_point *path = pb_router_path(router, i);
        printf("%s", pb_outcome_name(routes[i].outcome));
        if (routes[i].outcome == PB_FOUND)
            printf(", length %.3f:", routes[i].length);
        for (uint32_t k = 0; k < routes[i].points; k++)
            printf(" %g,%g", path[k].x, path[k].y);
        printf("\n");
    }
    return status;
}

int main(void) {
    const double costs[256] = {['.'] = 1}; /* any other symbol is blocked */
    pb_router_options options;
    pb_router_options_default(&options, sizeof options);
    options.paths = true;

    pb_engine *engine = NULL;
    pb_map *map = NULL;
    pb_mesh *mesh = NULL;
    pb_router *router = NULL;
    pb_error error;
    pb_status status = pb_engine_create(NULL, &engine, &error);
    if (status == PB_OK)
        status = pb_map_from_symbols(WIDTH, HEIGHT, room, costs, NULL, &map, &error);
    if (status == PB_OK)
        status = pb_mesh_from_grid(engine, map, NULL, &mesh, &error);
    if (status == PB_OK)
        status = pb_router_from_mesh(engine, mesh, &options, &router, &error);
    if (status == PB_OK)
        status = print_routes(router, &error);
    if (status != PB_OK)
        fprintf(stderr, "%s\n", error.message);
    pb_router_destroy(router);
    pb_mesh_destroy(mesh);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    return status != PB_OK;
}
