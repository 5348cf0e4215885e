/* Meshes and worlds: making, reading, writing, searching, baking and drawing them. */
#include "faults/scenario.h"
#include "solve/tracing.h"

/* An L of three faces. */
static pb_mesh *make_rich_mesh(pb_up up, const double *costs, const pb_mesh_link *link) {
    static const pb_point vertices[] = {{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0},
                                        {9, 0, 0}, {9, 4, 0}, {9, 9, 0}};
    static const uint32_t corners[] = {0, 1, 2, 3, 1, 4, 5, 2, 2, 5, 6}, sizes[] = {4, 4, 3};
    const pb_mesh_source source = {sizeof source, up,   7, 3,     vertices, corners,     sizes,
                                   NULL,          NULL, 0, costs, link,     link != NULL};
    pb_mesh *mesh;
    TRY(pb_mesh_create(&source, &mesh, &error));
    return mesh;
}

static pb_mesh *make_mesh(pb_up up) {
    return make_rich_mesh(up, NULL, NULL);
}

/* A room with a door and a pillar, in walkable ground. */
static pb_world *make_world(void) {
    static const pb_point room[] = {{1, 2, 0}, {6, 2, 0}, {6, 6, 0}, {1, 6, 0}},
                          pillar[] = {{3, 3, 0}, {4, 3, 0}, {4, 4, 0}};
    pb_world_plan plan;
    pb_world_plan_default(&plan, sizeof plan);
    plan.high = (pb_point){10, 10, 0};
    plan.areas = &(pb_world_shape){room, 4, "hall"};
    plan.exits = &(pb_world_exit){{6, 2.5, 0}, {6, 5.5, 0}, "door"};
    plan.obstacles = &(pb_world_shape){pillar, 3, NULL};
    plan.area_count = plan.exit_count = plan.obstacle_count = 1;
    pb_world *world;
    TRY(pb_world_create(&plan, &world, &error));
    return world;
}

static void note_mesh(const pb_mesh *mesh) {
    pb_mesh_info info = {.size = sizeof info};
    pb_mesh_describe(mesh, &info);
    note(pb_mesh_vertices(mesh), info.vertices * sizeof(pb_point));
    for (uint32_t i = 0; i < info.faces; i++) {
        pb_face face = pb_mesh_face(mesh, i);
        note(face.neighbours, face.corner_count * sizeof *face.neighbours);
    }
}

static void note_world(const pb_world *world) {
    for (size_t i = 0; i < pb_world_wall_count(world); i++) {
        pb_world_wall wall = pb_world_wall_at(world, i);
        note(&wall, sizeof wall);
    }
}

/* Both meshes and the world have a bent path between these ends. Destroys the router. */
static void use_router(pb_router *router) {
    const pb_route_query query = {{1.5, 3.5, 0}, {8.5, 7.5, 0}};
    pb_route route;
    pb_route_trace trace = {.size = sizeof trace};
    TRY(pb_route_traced(router, &query, &route, &trace, &error));
    note(trace.closed, trace.closed_count * sizeof *trace.closed);
    WARM(pb_route_one(router, &query, &route, &error));
    TRY(pb_route_batch(router, &query, 1, &route, &error));
    WARM(pb_route_batch(router, &query, 1, &route, &error));
    require(route.points > 2, "no bent path");
    note(pb_router_path(router, 0), route.points * sizeof(pb_point));

    input("q.csv", "from_x,from_y,from_z,to_x,to_y,to_z\n1.5,3.5,0,8.5,7.5,0\n");
    pb_solve_file_options options;
    pb_solve_file_options_default(&options, sizeof options);
    options.results_path = output("a.jsonl");
    TRY(pb_route_file(router, "q.csv", &options, NULL, &error));
    pb_router_destroy(router);
}

void play_mesh_files(unsigned variant) {
    const char *name = variant ? "a.obj" : "a.mesh";
    pb_mesh *mesh = make_mesh(PB_UP_FLAT), *read;
    pb_map *graph;
    TRY(pb_mesh_write(mesh, output(name), &error));
    TRY(pb_mesh_read(name, NULL, &read, &error));
    note_mesh(read);
    TRY(pb_mesh_graph(read, -1, NULL, &graph, &error));
    note_map(graph);
    pb_map_destroy(graph);
    pb_mesh_destroy(read);
    pb_mesh_destroy(mesh);
}

void play_mesh_building(unsigned variant) {
    pause_faults();
    pb_mesh *floor = make_mesh(PB_UP_FLAT), *mesh;
    pb_world *world = make_world();
    resume_faults();
    pb_mesh_build_options options = {sizeof options, 0.2, 1};
    if (variant == 0)
        TRY(pb_mesh_from_grid(engine, small_map(LINKED_TERRAIN), &options, &mesh, &error));
    else if (variant == 1)
        TRY(pb_mesh_from_world(engine, world, NULL, &mesh, &error));
    else
        TRY(pb_mesh_shrink(engine, floor, &options, &mesh, &error));
    note_mesh(mesh);
    pb_mesh_destroy(mesh);
    pb_mesh_destroy(floor);
    pb_world_destroy(world);
}

void play_mesh_routes(unsigned variant) {
    pb_mesh *mesh = make_mesh(variant ? PB_UP_Z : PB_UP_FLAT);
    pb_router_options options = {sizeof options, 0.2, 0.1, true, true, false};
    pb_router *router;
    TRY(pb_router_from_mesh(engine, mesh, &options, &router, &error));
    use_router(router);
    pb_mesh_destroy(mesh);
}

void play_mesh_tables(unsigned variant) {
    pb_mesh *mesh = variant < 3 ? make_mesh(PB_UP_FLAT)
                                : make_rich_mesh(PB_UP_FLAT, (double[]){2, 2, 2},
                                                 &(pb_mesh_link){{0, 0, 0}, {9, 8, 0}, 1});
    pb_mesh_bake_options options = {.size = sizeof options,
                                    .radius = variant == 3 ? 0.1 : 0,
                                    .coding = variant < 3 ? variant + 1 : 0};
    void *bytes;
    size_t size;
    TRY(pb_mesh_bake_memory(engine, mesh, &options, &bytes, &size, NULL, &error));
    note(bytes, size);
    pb_bake_free(bytes);
    TRY(pb_mesh_bake_file(engine, mesh, &options, output("a.pbt"), NULL, &error));
    pb_mesh_destroy(mesh);

    pb_mesh_table table;
    pb_verify_report report = {.size = sizeof report};
    pb_router_options with_paths = {sizeof with_paths, 0, 0, true, true, false};
    pb_router *router;
    pb_drawing *drawing;
    TRY(pb_mesh_table_open(&table, "a.pbt", 0, &error));
    TRY(pb_mesh_table_verify(engine, &table, NULL, &report, &error));
    require(report.pairs && !report.wrong, "the table is wrong");
    TRY(pb_router_from_mesh_table(engine, &table, &with_paths, &router, &error));
    use_router(router);
    TRY(pb_drawing_create((pb_point){0}, (pb_point){9, 9, 0}, PB_UP_FLAT, NULL, &drawing, &error));
    TRY(pb_drawing_add_mesh_table(drawing, &table, &error));
    TRY(pb_drawing_save(drawing, output("a.svg"), &error));
    pb_drawing_destroy(drawing);
    pb_mesh_table_close(&table);
}

void play_drawings(unsigned variant) {
    pause_faults();
    pb_mesh *mesh = make_mesh(PB_UP_FLAT);
    pb_world *world = make_world();
    resume_faults();
    const pb_point corners[] = {{0, 0, 0}, {10, 10, 0}};
    pb_picture_options options = {sizeof options, 3};
    pb_drawing *drawing;
    TRY(pb_drawing_create(corners[0], corners[1], PB_UP_FLAT, &options, &drawing, &error));
    TRY(pb_drawing_add_world(drawing, world, &error));
    TRY(pb_drawing_add_mesh(drawing, mesh, &error));
    TRY(pb_drawing_add(drawing, PB_SHAPE_PATH, corners, 2, &error));
    TRY(pb_drawing_save(drawing, output(variant ? "a.svg" : "a.png"), &error));
    pb_drawing_destroy(drawing);
    pb_world_destroy(world);
    pb_mesh_destroy(mesh);
}

void play_generators(unsigned variant) {
    pb_generate_options options = {sizeof options, (pb_world_kind)variant, 50, 40, 0, 1};
    pb_world *world;
    TRY(pb_generate(&options, &world, &error));
    note_world(world);
    pb_world_destroy(world);
}

void play_world_files(unsigned variant) {
    pb_world *world = make_world(), *read;
    if (variant) {
        pb_world_write_options options = {sizeof options, output("a.scen"), 3, 1};
        TRY(pb_world_write(engine, world, output("a.map"), &options, &error));
    } else {
        TRY(pb_world_write(engine, world, output("a.json"), NULL, &error));
        TRY(pb_world_read("a.json", &read, &error));
        note_world(read);
        pb_world_destroy(read);
    }
    pb_world_destroy(world);
}

void play_world_routes(unsigned variant) {
    pb_world *world = make_world();
    pb_router_options options = {sizeof options, 0.2 * variant, 0, true, true, false};
    pb_router *router;
    TRY(pb_router_from_world(engine, world, &options, &router, &error));
    use_router(router);
    pb_world_destroy(world);
}
