/* Applies the flood command's edits, finds its blockers, and reports both. */
#include "cli/commands/flood/changes.h"

#include <math.h>
#include <pathbake/placement.h>
#include <stdlib.h>

#include "formats/query/blocker_writer.h"
#include "formats/query/lists.h"

const pb_option pb_edit_option = {
    .name = "--edit",
    .value_name = "FILE",
    .help = "after flooding, change the cells in this CSV (x,y,cost; from,to,cost for a graph) "
            "and repair the flood; may be repeated",
    .kind = PB_OPTION_INPUT,
    .repeatable = true,
};
const pb_option pb_blockers_from_option = {
    .name = "--blockers-from",
    .value_name = "PLACE",
    .help = "find the walls that stop the flood short of here, and rank those worth opening",
    .kind = PB_OPTION_TEXT,
};
const pb_option pb_blockers_option = {
    .name = "--blockers",
    .value_name = "FILE",
    .help = "write those walls to a .csv",
    .kind = PB_OPTION_OUTPUT,
    .needs = "--blockers-from",
};
const pb_option pb_bridge_cost_option = {
    .name = "--bridge-cost",
    .value_name = "COST",
    .help = "what an opened cell would cost (1)",
    .kind = PB_OPTION_NUMBER,
    .needs = "--blockers-from",
};
const pb_option pb_bridge_length_option = {
    .name = "--bridge-length",
    .value_name = "N",
    .help = "how many cells may be opened together (1)",
    .kind = PB_OPTION_COUNT,
    .least = 1,
    .most = PB_MAX_BRIDGE_CELLS,
    .needs = "--blockers-from",
};
const pb_option pb_bridges_option = {
    .name = "--bridges",
    .value_name = "N",
    .help = "how many of the best bridges to rank (100); up to 10 are printed",
    .kind = PB_OPTION_COUNT,
    .most = UINT32_MAX,
    .needs = "--blockers-from",
};

enum { PRINTED_BRIDGES = 10 };

static pb_status read_blockers_place(pb_cli *cli, pb_flood_changes *changes) {
    const pb_value *from = pb_option_next(&cli->arguments, &pb_blockers_from_option, NULL);
    const char *path = pb_option_text(&cli->arguments, &pb_blockers_option);
    if (path && !pb_cli_has_extension(path, ".csv"))
        return pb_cli_refuse(&cli->error, "%s: the blockers' file must end in .csv", path);
    return from ? pb_cli_read_place(cli, &changes->input->layout, from, &changes->site,
                                    &changes->place)
                : PB_OK;
}

static pb_status make_edit(pb_cli *cli, pb_input *input, pb_flood_edit *edit) {
    pb_edit *rows;
    pb_status status = pb_edits_read(edit->path, &input->layout, &rows, &edit->rows, &cli->error);
    if (status != PB_OK)
        return status;
    double start = pb_cli_now();
    edit->before = input->map;
    status = pb_map_edit(edit->before, rows, edit->rows, &input->map, &cli->error);
    edit->edit_seconds = pb_cli_now() - start;
    free(rows);
    if (status != PB_OK)
        return pb_cli_fail(&cli->error, status, "%s: %s", edit->path, cli->error.message);
    return PB_OK;
}

pb_status pb_flood_changes_open(pb_cli *cli, pb_input *input, pb_flood_changes *changes) {
    changes->input = input;
    changes->edits = calloc(cli->arguments.value_count, sizeof *changes->edits);
    if (!changes->edits)
        return pb_cli_out_of_memory(&cli->error);
    pb_status status = read_blockers_place(cli, changes);
    for (const pb_value *value = NULL;
         status == PB_OK && (value = pb_option_next(&cli->arguments, &pb_edit_option, value));) {
        pb_flood_edit *edit = &changes->edits[changes->edit_count++];
        *edit = (pb_flood_edit){.path = value->text, .report = {.size = sizeof edit->report}};
        status = make_edit(cli, input, edit);
    }
    return status;
}

const pb_map *pb_flood_changes_map(const pb_flood_changes *changes, size_t edits) {
    return edits < changes->edit_count ? changes->edits[edits].before : changes->input->map;
}

static pb_status find_blockers(pb_cli *cli, pb_flood_changes *changes, const pb_flood *flood) {
    const pb_arguments *arguments = &cli->arguments;
    pb_blockers_options options;
    pb_blockers_options_default(&options, sizeof options);
    options.bridge_cost = pb_option_number(arguments, &pb_bridge_cost_option, options.bridge_cost);
    if (changes->input->layout.in_metres) /* the option is the cost of a metre */
        options.bridge_cost *= changes->input->layout.placement.cell_size;
    options.bridge_length =
        (uint32_t)pb_option_count(arguments, &pb_bridge_length_option, options.bridge_length);
    options.max_bridges =
        (uint32_t)pb_option_count(arguments, &pb_bridges_option, options.max_bridges);
    double start = pb_cli_now();
    pb_status status = pb_blockers_find(cli->engine, flood, changes->site, &options,
                                        &changes->blockers, &cli->error);
    changes->blockers_seconds = pb_cli_now() - start;
    return status;
}

pb_status pb_flood_changes_apply(pb_cli *cli, pb_flood_changes *changes, pb_flood *flood) {
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && i < changes->edit_count; i++) {
        double start = pb_cli_now();
        status = pb_flood_repair(cli->engine, flood, pb_flood_changes_map(changes, i + 1),
                                 &changes->edits[i].report, &cli->error);
        changes->edits[i].repair_seconds = pb_cli_now() - start;
    }
    if (status == PB_OK && pb_option_given(&cli->arguments, &pb_blockers_from_option))
        status = find_blockers(cli, changes, flood);
    return status;
}

pb_status pb_flood_changes_write(pb_cli *cli, const pb_flood_changes *changes) {
    const char *path = pb_option_text(&cli->arguments, &pb_blockers_option);
    return path ? pb_blockers_write(changes->blockers, path, &cli->error) : PB_OK;
}

static void blockers_json(pb_json *json, const pb_flood_changes *changes) {
    const pb_layout *layout = &changes->input->layout, cells = pb_layout_of_cells(layout);
    size_t count;
    pb_json_begin_object(json, "blockers");
    pb_cli_json_place(json, "from", layout, changes->place);
    pb_json_number(json, "cost", pb_blockers_cost(changes->blockers));
    pb_blockers_cells(changes->blockers, &count);
    pb_json_count(json, "cells", count);
    const pb_bridge *bridges = pb_blockers_bridges(changes->blockers, &count);
    pb_json_begin_array(json, "bridges");
    for (size_t i = 0; i < count && i < PRINTED_BRIDGES; i++) {
        pb_json_begin_object(json, NULL);
        pb_cli_json_path(json, "cells", &cells, bridges[i].cells, bridges[i].cell_count);
        pb_json_number(json, "cost", bridges[i].cost);
        pb_json_number(json, "saving", bridges[i].saving);
        pb_json_end_object(json);
    }
    pb_json_end_array(json);
    pb_json_number(json, "seconds", changes->blockers_seconds);
    pb_json_end_object(json);
}

void pb_flood_changes_json(pb_json *json, const pb_flood_changes *changes) {
    pb_json_begin_array(json, "edits");
    for (size_t i = 0; i < changes->edit_count; i++) {
        const pb_flood_edit *edit = &changes->edits[i];
        pb_json_begin_object(json, NULL);
        pb_json_text(json, "file", edit->path);
        pb_json_count(json, "rows", edit->rows);
        pb_json_count(json, "touched", edit->report.touched);
        pb_json_bool(json, "restarted", edit->report.restarted);
        pb_json_number(json, "edit_seconds", edit->edit_seconds);
        pb_json_number(json, "repair_seconds", edit->repair_seconds);
        pb_json_end_object(json);
    }
    pb_json_end_array(json);
    if (changes->blockers)
        blockers_json(json, changes);
}

static void print_bridge(pb_layout cells, const pb_bridge *bridge) {
    char text[PB_COST_TEXT_SIZE];
    printf("  open");
    for (uint32_t i = 0; i < bridge->cell_count; i++)
        printf(" %s", pb_cli_place_phrase(&cells, pb_site_place(&cells, bridge->cells[i])).text);
    pb_format_cost(bridge->cost, text);
    printf(": cost %s", text);
    pb_format_cost(bridge->saving, text);
    if (isfinite(bridge->saving))
        printf(", which saves %s", text);
    putchar('\n');
}

static void print_blockers(const pb_flood_changes *changes) {
    const pb_layout *layout = &changes->input->layout;
    char cost[PB_COST_TEXT_SIZE];
    size_t count;
    pb_format_cost(pb_blockers_cost(changes->blockers), cost);
    pb_blockers_cells(changes->blockers, &count);
    printf("%s costs %s; the flood ran into %s\n", pb_cli_place_phrase(layout, changes->place).text,
           cost, pb_cli_amount(count, "blocked cell").text);
    const pb_bridge *bridges = pb_blockers_bridges(changes->blockers, &count);
    for (size_t i = 0; i < count && i < PRINTED_BRIDGES; i++)
        print_bridge(pb_layout_of_cells(layout), &bridges[i]);
    if (!count)
        printf("  no bridge found; a thicker wall needs a greater --bridge-length\n");
}

void pb_flood_changes_print(const pb_cli *cli, const pb_flood_changes *changes) {
    const char *noun = changes->input->layout.kind == PB_MAP_GRID ? "cell" : "node";
    for (size_t i = 0; i < changes->edit_count; i++) {
        const pb_flood_edit *edit = &changes->edits[i];
        printf("%s: %s, %s %s in %s\n", edit->path, pb_cli_amount(edit->rows, "edit").text,
               edit->report.restarted ? "flooded afresh" : "repaired",
               pb_cli_amount(edit->report.touched, noun).text,
               pb_cli_duration(edit->repair_seconds).text);
    }
    if (changes->blockers)
        print_blockers(changes);
    if (pb_option_given(&cli->arguments, &pb_blockers_option))
        printf("wrote %s\n", pb_option_text(&cli->arguments, &pb_blockers_option));
}

void pb_flood_changes_close(pb_flood_changes *changes) {
    for (size_t i = 0; i < changes->edit_count; i++)
        pb_map_destroy(changes->edits[i].before);
    free(changes->edits);
    pb_blockers_destroy(changes->blockers);
}
