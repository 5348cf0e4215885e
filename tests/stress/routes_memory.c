/* Fails each allocation of making, searching, baking and drawing a mesh in turn. AddressSanitizer
 * finds what then leaks. */
#include <pathbake/drawing.h>
#include <pathbake/mesh_bake.h>
#include <pathbake/route.h>

#include "stress/allocator.h"

static pb_status use_mesh(pb_engine *engine) {
    static const pb_point vertices[] = {{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}, {9, 9, 0}};
    static const uint32_t corners[] = {0, 1, 2, 3, 1, 4, 2}, sizes[] = {4, 3};
    const pb_mesh_source source = {.size = sizeof source,
                                   .vertex_count = 5,
                                   .face_count = 2,
                                   .vertices = vertices,
                                   .corners = corners,
                                   .face_sizes = sizes};
    const pb_route_query query = {{1, 3, 0}, {5, 4, 0}};
    pb_router_options options = {sizeof options, 0.2, 0, true, true};
    pb_mesh *mesh;
    pb_router *router = NULL;
    pb_drawing *drawing = NULL;
    void *bytes = NULL;
    size_t size;
    pb_route route;
    pb_route_trace trace = {.size = sizeof trace};
    pb_status status = pb_mesh_create(&source, &mesh, NULL);
    if (status == PB_OK)
        status = pb_router_from_mesh(engine, mesh, &options, &router, NULL);
    if (status == PB_OK)
        status = pb_route_traced(router, &query, &route, &trace, NULL);
    if (status == PB_OK)
        status = pb_route_batch(router, &query, 1, &route, NULL);
    if (status == PB_OK) {
        long before = allocations;
        require(pb_route_batch(router, &query, 1, &route, NULL) == PB_OK && allocations == before &&
                    route.outcome == PB_FOUND,
                "a warm batch allocated");
        status = pb_mesh_bake_memory(engine, mesh, NULL, &bytes, &size, NULL, NULL);
    }
    if (status == PB_OK)
        status = pb_drawing_create(vertices[0], vertices[4], PB_UP_FLAT, NULL, &drawing, NULL);
    if (status == PB_OK)
        status = pb_drawing_add_mesh(drawing, mesh, NULL);
    pb_drawing_destroy(drawing);
    pb_bake_free(bytes);
    pb_router_destroy(router);
    pb_mesh_destroy(mesh);
    return status;
}

int main(void) {
    pb_engine_options options = {.size = sizeof options, .threads = 1};
    pb_engine *engine;
    require(pb_engine_create(&options, &engine, NULL) == PB_OK, "no engine");
    require(use_mesh(engine) == PB_OK, "the first try failed");
    allocations = 0;
    require(use_mesh(engine) == PB_OK, "the second try failed");
    long count = allocations;
    require(count > 0, "the allocator is not being watched");
    for (failing_allocation = 1; failing_allocation <= count; failing_allocation++) {
        allocations = 0;
        require(use_mesh(engine) == PB_ERR_MEMORY, "a failure went unreported");
    }
    failing_allocation = 0;
    pb_engine_destroy(engine);
    return 0;
}
