/* Worlds, as grounds. */
#include <math.h>
#include <pathbake/hybrid.h>
#include <pathbake/mesh_build.h>
#include <pathbake/world_file.h>
#include <stdlib.h>

#include "cli/ground.h"

#define MOST_CELLS_TO_COUNT (1 << 26)
#define WIDEST_TO_MESH 1e6 /* past this, a mesh's rounding could close exits */

typedef struct world_ground {
    pb_world *world;
    pb_engine *engine;
} world_ground;

static const pb_world *world_of(const pb_ground *ground) {
    return ((const world_ground *)ground->data)->world;
}

static pb_status open_world(pb_cli *cli, pb_ground *ground) {
    pb_status status =
        pb_cli_refuse_any(cli, (const pb_option *[]){&pb_snap_option, NULL}, "a world");
    if (status != PB_OK)
        return status;
    world_ground *data = ground->data = malloc(sizeof *data);
    if (!data)
        return pb_cli_out_of_memory(&cli->error);
    data->engine = cli->engine;
    status = pb_world_read(ground->path, &data->world, &cli->error);
    if (status == PB_OK) {
        ground->up = PB_UP_FLAT;
        ground->low = pb_world_get_plan(data->world)->low;
        ground->high = pb_world_get_plan(data->world)->high;
    }
    return status;
}

static void close_world(void *data) {
    pb_world_destroy(((world_ground *)data)->world);
    free(data);
}

static pb_status route_world(pb_cli *cli, const pb_ground *ground, const pb_router_options *options,
                             pb_router **router) {
    return pb_router_from_world(cli->engine, world_of(ground), options, router, &cli->error);
}

/* What must be built to be counted. Each is NaN if that can't be done. */
typedef struct census {
    double components, cells, raster_components;
} census;

static census take_census(const pb_ground *ground) {
    const world_ground *data = ground->data;
    census counts = {NAN, NAN, NAN};
    pb_mesh *mesh = NULL;
    if (fmax(ground->high.x - ground->low.x, ground->high.y - ground->low.y) <= WIDEST_TO_MESH &&
        pb_mesh_from_world(data->engine, data->world, NULL, &mesh, NULL) == PB_OK) {
        pb_mesh_info info = {.size = sizeof info};
        pb_mesh_describe(mesh, &info);
        counts.components = info.components;
    }
    pb_mesh_destroy(mesh);
    pb_map *map = NULL;
    pb_map_info info = {.size = sizeof info};
    if (ground->high.x * ground->high.y <= MOST_CELLS_TO_COUNT &&
        pb_map_from_world(data->world, NULL, &map, NULL) == PB_OK &&
        pb_map_describe(map, &info, NULL) == PB_OK) {
        counts.cells = info.nodes;
        counts.raster_components = info.components;
    }
    pb_map_destroy(map);
    return counts;
}

static void print_world(const pb_ground *ground, const pb_world_plan *plan, census counts) {
    printf("world       %s, %s, %s\n", pb_cli_amount(plan->area_count, "area").text,
           pb_cli_amount(plan->exit_count, "exit").text,
           pb_cli_amount(plan->obstacle_count, "obstacle").text);
    printf("box         %s to %s, %s outside\n", pb_cli_point_phrase(ground->up, plan->low).text,
           pb_cli_point_phrase(ground->up, plan->high).text,
           plan->outside_walkable ? "walkable" : "solid");
    if (!isnan(counts.components))
        printf("components  %.0f\n", counts.components);
    if (!isnan(counts.cells))
        printf("raster      %s, in %s\n", pb_cli_amount((uint64_t)counts.cells, "open cell").text,
               pb_cli_amount((uint64_t)counts.raster_components, "component").text);
}

static void describe_world(const pb_ground *ground, pb_json *json) {
    const pb_world_plan *plan = pb_world_get_plan(world_of(ground));
    census counts = take_census(ground);
    if (!json) {
        print_world(ground, plan, counts);
        return;
    }
    pb_json_text(json, "type", "map");
    pb_json_text(json, "kind", "world");
    pb_json_number(json, "width", plan->high.x - plan->low.x);
    pb_json_number(json, "height", plan->high.y - plan->low.y);
    pb_json_number(json, "nodes", counts.cells);
    pb_json_number(json, "components", counts.components);
    pb_json_number(json, "raster_components", counts.raster_components);
    pb_json_count(json, "areas", plan->area_count);
    pb_json_count(json, "exits", plan->exit_count);
    pb_json_count(json, "obstacles", plan->obstacle_count);
    pb_json_count(json, "walls", pb_world_wall_count(world_of(ground)));
    pb_json_text(json, "outside", plan->outside_walkable ? "walkable" : "solid");
    pb_cli_json_point(json, "low", ground->up, plan->low);
    pb_cli_json_point(json, "high", ground->up, plan->high);
}

static pb_status draw_world(const pb_ground *ground, pb_drawing *drawing, pb_error *error) {
    return pb_drawing_add_world(drawing, world_of(ground), error);
}

const pb_ground_kind pb_world_ground = {"a world",   pb_is_world_file, open_world, close_world,
                                        route_world, describe_world,   draw_world};
