/* Writes floods as arrays of costs, directions and labels, and as pictures. */
#include "cli/commands/flood/files.h"

#include <stdlib.h>
#include <string.h>

#include "cli/site_arrays.h"
#include "draw/picture.h"
#include "formats/array_writer.h"
#include "matrix/names.h"
#include "runtime/node_ids.h"

const pb_option pb_flood_output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help =
        "the costs as .csv, .npy, .tif or .asc, or as .png or .svg with arrows; may be repeated",
    .kind = PB_OPTION_OUTPUT,
    .repeatable = true,
};
const pb_option pb_directions_option = {
    .name = "--directions",
    .value_name = "FILE",
    .help = "each cell's step downhill: 0 to 7 for E S W N SE SW NW NE, 8 for a link, 9 at the "
            "end, -1 if unreached; on a graph, as --next",
    .kind = PB_OPTION_OUTPUT,
};
const pb_option pb_next_option = {
    .name = "--next",
    .value_name = "FILE",
    .help = "where that step leads: y * width + x, over all layers, or a node's number; -1 if "
            "unreached",
    .kind = PB_OPTION_OUTPUT,
};
const pb_option pb_labels_option = {
    .name = "--labels",
    .value_name = "FILE",
    .help = "the nearest goal or source, counted from 0 as given; -1 if unreached",
    .kind = PB_OPTION_OUTPUT,
};

typedef enum content { COSTS, DIRECTIONS, NEXT_SITES, LABELS, PICTURE } content;

static const pb_dtype dtypes[PICTURE + 1] = {[COSTS] = PB_DTYPE_F64,
                                             [DIRECTIONS] = PB_DTYPE_I8,
                                             [NEXT_SITES] = PB_DTYPE_I64,
                                             [LABELS] = PB_DTYPE_I32};

static content content_of(const pb_flood_files *files, const pb_value *value) {
    if (value->option == &pb_labels_option)
        return LABELS;
    if (value->option == &pb_directions_option && files->layout->kind == PB_MAP_GRID)
        return DIRECTIONS;
    if (value->option != &pb_flood_output_option)
        return NEXT_SITES;
    return pb_cli_is_picture(value->text) ? PICTURE : COSTS;
}

static pb_status open_array(pb_cli *cli, const pb_map *map, const pb_flood_files *files,
                            size_t planes, pb_flood_file *file) {
    const char *path = file->value->text;
    content kind = content_of(files, file->value);
    if (kind == COSTS && !pb_is_site_array(path))
        return pb_cli_refuse(&cli->error,
                             "%s: the name must end in .csv, .npy, .tif, .asc, .png or .svg", path);
    bool grid = files->layout->kind == PB_MAP_GRID;
    if (planes && grid && pb_cli_has_extension(path, ".csv"))
        return pb_cli_refuse(&cli->error, "%s: a CSV holds one grid, so --each needs a .npy", path);
    static const char *const headings[PICTURE + 1] = {
        [COSTS] = "cost", [NEXT_SITES] = "next", [LABELS] = "label"};
    const pb_array_nodes nodes = {.layout = files->layout,
                                  .unnamed_rows = planes > 0,
                                  .heading = planes ? NULL : headings[kind],
                                  .holds_sites = kind == NEXT_SITES};
    pb_status status =
        pb_site_array_open(path, dtypes[kind], map, planes, &file->array, &cli->error);
    return status == PB_OK ? pb_array_writer_label(file->array, nodes, &cli->error) : status;
}

static pb_status open_file(pb_cli *cli, const pb_input *input, size_t planes, pb_flood_files *files,
                           const pb_value *value) {
    pb_flood_file *file = &files->files[files->count++];
    file->value = value;
    if (content_of(files, value) != PICTURE)
        return open_array(cli, input->map, files, planes, file);
    if (planes)
        return pb_cli_refuse(&cli->error, "%s: a picture shows one flood, so --each needs a .npy",
                             value->text);
    pb_status status = files->picture ? PB_OK : pb_cli_start_picture(cli, input, &files->picture);
    return status == PB_OK ? pb_picture_writer_open(value->text, &file->picture, &cli->error)
                           : status;
}

pb_status pb_flood_files_open(pb_cli *cli, const pb_input *input, size_t planes,
                              pb_flood_files *files) {
    const pb_arguments *given = &cli->arguments;
    files->layout = &input->layout;
    files->files = calloc(given->value_count, sizeof *files->files);
    if (cli->writes_files)
        files->room = malloc(input->layout.sites * sizeof(double));
    if (!files->files || (cli->writes_files && !files->room))
        return pb_cli_out_of_memory(&cli->error);
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && i < given->value_count; i++) {
        const pb_option *option = given->values[i].option;
        if (option == &pb_flood_output_option || option == &pb_directions_option ||
            option == &pb_next_option || option == &pb_labels_option)
            status = open_file(cli, input, planes, files, &given->values[i]);
    }
    if (status == PB_OK && files->picture)
        status = pb_picture_add_links(files->picture, &cli->error);
    return status == PB_OK ? pb_cli_check_scale(cli, files->picture != NULL) : status;
}

static pb_status compute(pb_cli *cli, pb_flood_files *files, const pb_flood *flood, content kind) {
    if (kind == COSTS) {
        pb_flood_costs(flood, files->room);
        return PB_OK;
    }
    double start = pb_cli_now();
    pb_status status =
        kind == DIRECTIONS ? pb_flow_directions(cli->engine, flood, files->room, &cli->error)
        : kind == LABELS   ? pb_flow_labels(cli->engine, flood, files->room, &cli->error)
                           : pb_flow_next(cli->engine, flood, files->room, &cli->error);
    files->seconds += pb_cli_now() - start;
    return status;
}

/* Widens sites in place to their numbers in the array, or in a graph's file. A CSV's writer
 * looks up ids itself. */
static void number_sites(const pb_layout *layout, bool csv, void *room) {
    for (size_t i = layout->sites; i--;) {
        pb_site site;
        memcpy(&site, (char *)room + i * sizeof site, sizeof site);
        int64_t number = site == PB_NO_SITE ? -1 : (int64_t)site + layout->first_node;
        if (layout->ids && !csv && !pb_has_names(layout))
            number = pb_site_id(layout, site);
        if (layout->layer_gap && site != PB_NO_SITE)
            number -= (int64_t)pb_site_layer(layout, site) * layout->layer_gap * layout->width;
        memcpy((char *)room + i * sizeof number, &number, sizeof number);
    }
}

static pb_status draw(pb_cli *cli, pb_flood_files *files, const pb_flood *flood) {
    pb_flood_costs(flood, files->room);
    pb_status status = pb_picture_add_values(files->picture, files->room, &cli->error);
    if (status == PB_OK)
        status = pb_flow_next(cli->engine, flood, files->room, &cli->error);
    return status == PB_OK ? pb_picture_add_arrows(files->picture, files->room, &cli->error)
                           : status;
}

pb_status pb_flood_files_add(pb_cli *cli, pb_flood_files *files, const pb_flood *flood) {
    pb_status status = files->picture ? draw(cli, files, flood) : PB_OK;
    for (size_t i = 0; status == PB_OK && i < files->count; i++) {
        const pb_flood_file *file = &files->files[i];
        if (!file->array)
            continue;
        content kind = content_of(files, file->value);
        status = compute(cli, files, flood, kind);
        if (status == PB_OK && kind == NEXT_SITES)
            number_sites(files->layout, pb_cli_has_extension(file->value->text, ".csv"),
                         files->room);
        if (status == PB_OK)
            status = pb_site_array_append(file->array, file->value->text, dtypes[kind],
                                          files->layout, files->room, &cli->error);
    }
    return status;
}

pb_status pb_flood_files_commit(pb_cli *cli, pb_flood_files *files) {
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && i < files->count; i++)
        if (files->files[i].picture)
            status = pb_picture_writer_write(files->files[i].picture, files->picture, &cli->error);
    if (pb_cli_interrupted())
        return PB_ERR_CANCELLED;
    for (size_t i = 0; status == PB_OK && i < files->count; i++) {
        pb_flood_file *file = &files->files[i];
        status = file->array ? pb_array_writer_commit(file->array, &cli->error)
                             : pb_picture_writer_commit(file->picture, &cli->error);
        *file = (pb_flood_file){.value = file->value};
    }
    return status;
}

void pb_flood_files_close(pb_flood_files *files) {
    for (size_t i = 0; i < files->count; i++) {
        pb_array_writer_discard(files->files[i].array);
        pb_picture_writer_discard(files->files[i].picture);
    }
    pb_picture_destroy(files->picture);
    free(files->files);
    free(files->room);
}
