/* pathbake convert: writes a map in another format. */
#include <float.h>
#include <pathbake/map_write.h>
#include <pathbake/mesh_file.h>

#include "cli/depfile.h"
#include "formats/mesh/file.h"
#include "formats/reading.h"

static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "a grid as .map, .csv, .npy, .tif, .asc or .png, or any map as .gr (with its .co)",
    .kind = PB_OPTION_OUTPUT,
    .required = true,
};
static const pb_option scale_option = {
    .name = "--scale",
    .value_name = "X",
    .help = "for .gr: multiply the weights by X, and round them to whole numbers",
    .kind = PB_OPTION_NUMBER,
    .least = -DBL_MAX,
};

/* By the number of a pb_loss's bit. */
static const char *const loss_names[] = {"costs",     "rules",   "links",     "forbidden",
                                         "placement", "numbers", "fractions", "water",
                                         "crs",       "doors",   "shapes"};
enum {
    LOSSES = sizeof loss_names / sizeof *loss_names,
    LOST_SHAPES = 1 << (LOSSES - 1), /* the command's own, since a mesh is a graph by then */
};

static void print_json(const char *path, const pb_map_info *map, const pb_write_report *report) {
    pb_json json = pb_json_begin(stdout);
    pb_json_text(&json, "output", path);
    pb_json_count(&json, "nodes", map->nodes);
    if (pb_cli_has_extension(path, ".gr")) {
        pb_json_count(&json, "arcs", report->arcs);
        pb_json_bool(&json, "coordinates", report->coordinates);
    } else {
        pb_json_count(&json, "width", map->layout.width);
        pb_json_count(&json, "height", map->layout.height);
    }
    pb_json_begin_array(&json, "lost");
    for (unsigned bit = 0; bit < LOSSES; bit++)
        if (report->lost >> bit & 1)
            pb_json_text(&json, NULL, loss_names[bit]);
    pb_json_end_array(&json);
    pb_json_end(&json);
}

static void print_text(const char *path, const pb_map_info *map, const pb_write_report *report) {
    if (!pb_cli_has_extension(path, ".gr")) {
        printf("wrote %s: %u x %u, %s\n", path, map->layout.width, map->layout.height,
               pb_cli_amount(map->nodes, "open cell").text);
        return;
    }
    printf("wrote %s%s: %s, %s\n", path, report->coordinates ? " and its .co" : "",
           pb_cli_amount(map->nodes, "node").text, pb_cli_amount(report->arcs, "arc").text);
    if (map->layout.kind == PB_MAP_GRID)
        puts("the nodes are the open cells, row by row from 1");
    if (report->fractions)
        puts("some weights are not whole; for tools that need that, give --scale");
}

static void note_losses(const char *path, const pb_map_info *map, const pb_write_report *report) {
    for (unsigned bit = 0; bit < LOSSES; bit++) {
        pb_loss loss = (pb_loss)(report->lost & 1u << bit);
        if (loss == PB_LOST_RULES && map->rules.moves != PB_MOVES_8)
            pb_cli_note("%s: %s (--moves %s)", path, pb_loss_text(loss),
                        pb_cli_moves_name(map->rules.moves));
        else if ((unsigned)loss == LOST_SHAPES)
            pb_cli_note("%s: the faces' shapes are left out; each is a node, so paths go through "
                        "their centres",
                        path);
        else if (loss)
            pb_cli_note("%s: %s", path, pb_loss_text(loss));
    }
}

static pb_status run_convert(pb_cli *cli) {
    const char *path = pb_option_text(&cli->arguments, &output_option);
    pb_write_options options;
    pb_write_options_default(&options, sizeof options);
    options.scale = pb_option_number(&cli->arguments, &scale_option, 0);
    if (pb_option_given(&cli->arguments, &scale_option) && options.scale <= 0)
        return pb_cli_refuse(&cli->error, "--scale: '%s' is not a number above 0",
                             pb_option_text(&cli->arguments, &scale_option));
    const char *names = pb_option_text(&cli->arguments, &pb_names_option);
    if (names && !pb_cli_has_extension(names, ".csv"))
        return pb_cli_refuse(&cli->error, "%s: the names are written as .csv", names);
    if (!pb_cli_has_extension(path, ".gr") &&
        pb_cli_refuse_moves(cli, "a grid's file, which holds only cells; a .gr holds moves") !=
            PB_OK)
        return PB_ERR_ARGUMENT;
    pb_input input;
    pb_map_info map = {.size = sizeof map};
    pb_write_report report = {.size = sizeof report};
    pb_status status = pb_input_open_map(cli, cli->arguments.operands[0], &input);
    if (status == PB_OK)
        status = pb_map_describe(input.map, &map, &cli->error);
    if (status == PB_OK)
        status = pb_cli_write_depfile(cli, &input, path);
    if (status == PB_OK)
        status = pb_map_write(cli->engine, input.map, path, &options, &report, &cli->error);
    if (status == PB_OK && names)
        status = pb_write_node_names(input.reading, names, &cli->error);
    pb_input_close(&input);
    if (status != PB_OK)
        return status;
    pb_bar_clear();
    if (pb_is_mesh_path(cli->arguments.operands[0]))
        report.lost = (report.lost & ~(uint32_t)PB_LOST_NUMBERS) | LOST_SHAPES;
    note_losses(path, &map, &report);
    (cli->json ? print_json : print_text)(path, &map, &report);
    return PB_OK;
}

const pb_command pb_convert_command = {
    .name = "convert",
    .usage = "MAP|TABLE|MESH -o FILE",
    .summary = "Write a map in another format",
    .details = "The output's extension picks the format. A .gr holds every move that the movement "
               "options give. Whatever the output can't hold is said on stderr.",
    .example = "convert maps/marsh.map --terrain S=3,W=8 -o marsh.npy",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&output_option, &scale_option, &pb_names_option, &pb_depfile_option},
    .reads_map = true,
    .run = run_convert,
};
