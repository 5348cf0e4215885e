/* Makes the solver or router that a command's options ask for, and reports on it. */
#include "cli/commands/query/finder.h"

#include <math.h>
#include <pathbake/hybrid.h>
#include <pathbake/map_edit.h>
#include <pathbake/mesh_file.h>
#include <stdlib.h>

#include "formats/mesh/file.h"
#include "influence/trek/trek.h"
#include "solve/algorithms.h"
#include "solve/tracing.h"

#include "formats/query/lists.h"

static const char *algorithm_choice(unsigned index) {
    return pb_algorithm_name((pb_algorithm)index);
}

const pb_option pb_algo_option = {
    .name = "--algo",
    .value_name = "NAME",
    .help = "how to search; the default is the table, or the fastest for the map",
    .kind = PB_OPTION_CHOICE,
    .choice = algorithm_choice,
    .needs = "--from, --queries",
};
const pb_option pb_weight_option = {
    .name = "--weight",
    .value_name = "W",
    .help = "weighted A*: faster, and at most W times the optimal cost",
    .kind = PB_OPTION_NUMBER,
    .least = 1,
    .inputs = PB_ON_SITES,
    .needs = "--from, --queries",
};
const pb_option pb_nearest_option = {
    .name = "--nearest",
    .help = "if the goal is blocked or sealed off, go to the reachable place closest to it",
    .inputs = PB_ON_SITES,
    .needs = "--from, --queries",
};
const pb_option pb_smooth_option = {
    .name = "--smooth",
    .help = "pull paths straight, keeping only the cells where they turn",
    .needs = "--from, --queries",
};
const pb_option pb_budget_option = {
    .name = "--budget",
    .value_name = "N",
    .help = "give up on a query after N expansions",
    .kind = PB_OPTION_COUNT,
    .least = 1,
    .inputs = PB_ON_SITES,
    .needs = "--from, --queries",
};
const pb_option pb_no_smooth_option = {
    .name = "--no-smooth",
    .help = "don't pull paths taut, in a mesh or a world",
    .inputs = PB_ON_POINTS,
    .needs = "--from, --queries",
    .excludes = "--smooth",
};

const pb_option pb_path_edit_option = {
    .name = "--edit",
    .value_name = "FILE",
    .help = "change the cells in this CSV (x,y,cost; from,to,cost for a graph); a table still "
            "answers wherever it can",
    .kind = PB_OPTION_INPUT,
    .inputs = PB_ON_SITES,
    .needs = "--from, --queries",
};

const pb_option pb_shut_option = {
    .name = "--shut",
    .value_name = "DOOR",
    .help = "block the cells of this door, after any --edit; `info` lists the doors",
    .kind = PB_OPTION_TEXT,
    .repeatable = true,
    .inputs = PB_ON_GRID | PB_ON_TABLE,
    .needs = "--from, --queries",
};

static pb_solver_options read_options(const pb_cli *cli) {
    const pb_arguments *given = &cli->arguments;
    pb_solver_options options;
    pb_solver_options_default(&options, sizeof options);
    options.algorithm = (pb_algorithm)pb_option_count(given, &pb_algo_option, options.algorithm);
    options.heuristic_weight = pb_option_number(given, &pb_weight_option, options.heuristic_weight);
    options.max_expansions = pb_option_count(given, &pb_budget_option, options.max_expansions);
    options.nearest = pb_option_given(given, &pb_nearest_option);
    options.smooth = pb_option_given(given, &pb_smooth_option);
    return options;
}

pb_status pb_finder_open(pb_cli *cli, pb_finder *finder) {
    const char *path = cli->arguments.operands[0];
    *finder = (pb_finder){.options = read_options(cli)};
    bool as_graph = pb_algorithm_is_guided(finder->options.algorithm) && pb_is_mesh_path(path);
    return (as_graph ? pb_input_open : pb_input_open_any)(cli, path, &finder->input);
}

static pb_status shut_doors(pb_cli *cli, const pb_door_list *doors, pb_list *edits) {
    for (const pb_value *value = NULL;
         (value = pb_option_next(&cli->arguments, &pb_shut_option, value));) {
        size_t index;
        pb_status status = pb_find_door(doors, value->text, &index, &cli->error);
        if (status != PB_OK)
            return status;
        const pb_door *door = &doors->items[index];
        for (size_t i = 0; i < door->cell_count; i++) {
            pb_edit *edit = pb_list_extend(edits, 1, sizeof *edit);
            if (!edit)
                return pb_cli_out_of_memory(&cli->error);
            *edit = (pb_edit){.site = door->cells[i], .cost = INFINITY};
        }
    }
    return PB_OK;
}

const char *pb_cli_edit_source(const pb_cli *cli) {
    const char *path = pb_option_text(&cli->arguments, &pb_path_edit_option);
    return !path && pb_option_given(&cli->arguments, &pb_shut_option) ? pb_shut_option.name : path;
}

pb_status pb_cli_read_edits(pb_cli *cli, const pb_input *input, pb_edit **edits, size_t *count) {
    const char *path = pb_option_text(&cli->arguments, &pb_path_edit_option);
    *edits = NULL;
    *count = 0;
    pb_status status =
        path ? pb_edits_read(path, &input->layout, edits, count, &cli->error) : PB_OK;
    if (status != PB_OK || !pb_option_given(&cli->arguments, &pb_shut_option))
        return status;
    pb_list list = {.items = *edits, .count = *count, .capacity = *count};
    pb_door_list doors;
    status = pb_input_doors(cli, input, &doors);
    if (status == PB_OK)
        status = pb_cli_blame(cli, shut_doors(cli, &doors, &list), input->path);
    free(doors.items);
    *edits = list.items;
    *count = list.count;
    return status;
}

static pb_status edit_table(pb_cli *cli, pb_finder *finder, const char *path, const pb_edit *edits,
                            size_t count) {
    pb_status status = pb_live_from_table(&finder->input.table, NULL, &finder->live, &cli->error);
    if (status != PB_OK)
        return pb_cli_blame(cli, status, finder->input.path);
    return pb_cli_blame(cli, pb_live_edit(finder->live, edits, count, &cli->error), path);
}

static pb_status edit_map(pb_cli *cli, pb_input *input, const char *path, const pb_edit *edits,
                          size_t count) {
    pb_map *edited;
    pb_status status = pb_input_need_map(cli, input);
    if (status == PB_OK)
        status =
            pb_cli_blame(cli, pb_map_edit(input->map, edits, count, &edited, &cli->error), path);
    if (status != PB_OK)
        return status;
    pb_map_destroy(input->map);
    input->map = edited;
    input->is_table = false;
    if (input->kind == PB_ON_TABLE)
        input->kind = input->layout.kind == PB_MAP_GRID ? PB_ON_GRID : PB_ON_GRAPH;
    return PB_OK;
}

pb_status pb_finder_edit(pb_cli *cli, pb_finder *finder, bool needs_map) {
    const char *path = pb_cli_edit_source(cli);
    if (!path)
        return PB_OK;
    pb_edit *edits;
    size_t count;
    double start = pb_cli_now();
    pb_status status = pb_cli_read_edits(cli, &finder->input, &edits, &count);
    if (status == PB_OK && finder->input.is_table && !needs_map &&
        finder->options.algorithm == PB_ALGORITHM_AUTO && finder->options.heuristic_weight == 1)
        status = edit_table(cli, finder, path, edits, count);
    else if (status == PB_OK)
        status = edit_map(cli, &finder->input, path, edits, count);
    free(edits);
    finder->edit_seconds = pb_cli_now() - start;
    return status;
}

static pb_status start_solver(pb_cli *cli, pb_finder *finder) {
    const pb_input *input = &finder->input;
    pb_guidance guidance;
    pb_solver_options options = finder->options;
    options.trek = &guidance.options;
    pb_status status =
        pb_cli_read_guidance(cli, pb_algorithm_is_guided(options.algorithm), &guidance);
    pb_sources_to_cells(&input->layout, guidance.sources, guidance.options.source_count);
    if (status == PB_OK && finder->live)
        status =
            pb_solver_from_live(cli->engine, finder->live, &options, &finder->solver, &cli->error);
    else if (status == PB_OK && input->is_table)
        status = pb_solver_from_table(cli->engine, &input->table, &options, &finder->solver,
                                      &cli->error);
    else if (status == PB_OK)
        status =
            pb_solver_from_map(cli->engine, input->map, &options, &finder->solver, &cli->error);
    free(guidance.sources);
    return status;
}

/* A router's search is A*, and its paths are smooth, so those may be asked for. */
static pb_status check_router_algorithm(pb_cli *cli, const pb_input *input,
                                        pb_algorithm algorithm) {
    if (algorithm == PB_ALGORITHM_AUTO ||
        (algorithm == PB_ALGORITHM_ASTAR && input->kind != PB_ON_MESH_TABLE))
        return PB_OK;
    return pb_cli_refuse(&cli->error, "%s: --algo %s does not apply to %s", input->path,
                         pb_algorithm_name(algorithm),
                         input->mesh    ? "a mesh; the valid ones are auto, astar, dj-trek, "
                                          "astar-trek, dj-rap, astar-rap, dj-can and astar-can"
                         : input->world ? "a world; the valid ones are auto and astar"
                                        : "a mesh's table, which searches nothing");
}

static pb_status start_router(pb_cli *cli, pb_finder *finder) {
    const pb_arguments *given = &cli->arguments;
    const pb_input *input = &finder->input;
    pb_status status = check_router_algorithm(cli, input, finder->options.algorithm);
    if (status != PB_OK)
        return status;
    pb_router_options options;
    pb_router_options_default(&options, sizeof options);
    options.radius = pb_option_number(given, &pb_radius_option, options.radius);
    options.snap = pb_option_number(given, &pb_snap_option, options.snap);
    options.smooth = !pb_option_given(given, &pb_no_smooth_option);
    options.paths = finder->options.paths;
    options.effort = finder->options.effort;
    if (input->kind == PB_ON_MESH_TABLE && pb_option_given(given, &pb_radius_option) &&
        options.radius == 0) {
        pb_mesh_table_info table = {.size = sizeof table}; /* to the library, 0 means the table's */
        pb_mesh_table_describe(&input->mesh_table, &table, NULL);
        if (table.radius != 0)
            return pb_cli_refuse(
                &cli->error,
                "%s: the table was baked for a radius of %g; bake it again for --radius 0",
                input->path, table.radius);
    }
    pb_router **router = &finder->router;
    if (input->mesh)
        status = pb_router_from_mesh(cli->engine, input->mesh, &options, router, &cli->error);
    else if (input->world)
        status = pb_router_from_world(cli->engine, input->world, &options, router, &cli->error);
    else
        status = pb_router_from_mesh_table(cli->engine, &input->mesh_table, &options, router,
                                           &cli->error);
    return pb_cli_blame(cli, status, input->path);
}

pb_status pb_finder_start(pb_cli *cli, pb_finder *finder) {
    return (finder->input.kind & PB_ON_POINTS ? start_router : start_solver)(cli, finder);
}

void pb_finder_close(pb_finder *finder) {
    pb_solver_destroy(finder->solver);
    pb_router_destroy(finder->router);
    pb_live_destroy(finder->live);
    pb_input_close(&finder->input);
}

pb_finder_info pb_finder_describe(const pb_finder *finder) {
    if (finder->router) {
        pb_router_info info = {.size = sizeof info};
        pb_router_describe(finder->router, &info);
        return (pb_finder_info){info.method, info.exact, info.seconds, info.prepare_seconds};
    }
    if (!finder->solver)
        return (pb_finder_info){0};
    pb_solver_info info = {.size = sizeof info};
    pb_solver_describe(finder->solver, &info);
    return (pb_finder_info){finder->live      ? "live"
                            : info.uses_table ? "table"
                                              : pb_algorithm_name(info.algorithm),
                            .seconds = info.seconds, info.prepare_seconds + finder->edit_seconds};
}

const pb_trek *pb_finder_trek(const pb_finder *finder) {
    return finder->solver ? pb_solver_trek(finder->solver) : NULL;
}

static pb_trek_info trek_info(const pb_finder *finder) {
    pb_trek_info info = {.size = sizeof info};
    pb_trek_describe(pb_finder_trek(finder), &info);
    return info;
}

void pb_finder_json_guided(pb_json *json, const pb_finder *finder, uint64_t held,
                           double trail_seconds) {
    if (!pb_finder_trek(finder))
        return;
    pb_json_count(json, "regions", trek_info(finder).regions);
    pb_json_count(json, "doors", trek_info(finder).doors);
    pb_json_count(json, "held", held);
    pb_json_number(json, "trail_seconds", trail_seconds);
}

void pb_finder_print_guided(const pb_finder *finder, uint64_t held, double trail_seconds) {
    if (!pb_finder_trek(finder))
        return;
    printf("%s held; %s, %s", pb_cli_amount(held, "node").text,
           pb_cli_amount(trek_info(finder).regions, "region").text,
           pb_cli_amount(trek_info(finder).doors, "door").text);
    if (trail_seconds > 0)
        printf("; %s went to shortest trails", pb_cli_duration(trail_seconds).text);
    putchar('\n');
}

void pb_finder_json_method(pb_json *json, const pb_finder *finder) {
    pb_finder_info info = pb_finder_describe(finder);
    pb_json_text(json, "algo", info.method);
    if (finder->router)
        pb_json_bool(json, "exact", info.exact);
    else
        pb_json_number(json, "bound",
                       pb_finder_trek(finder) ? INFINITY : finder->options.heuristic_weight);
}

void pb_finder_print_bound(const pb_finder *finder) {
    if (pb_finder_trek(finder))
        puts("guided search: a cost may be above the optimum");
    pb_mesh_table_info table = {.size = sizeof table};
    pb_mesh_table_describe(&finder->input.mesh_table, &table, NULL);
    if (table.method == PB_TABLE_MOVES)
        puts("approximate table: a cost may be above the optimum");
    if (finder->options.heuristic_weight > 1)
        printf("weighted A*: a cost is at most %.10g times the optimum\n",
               finder->options.heuristic_weight);
}
