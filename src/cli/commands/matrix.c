/* pathbake matrix: writes the costs from some places to others as a dense table. */
#include <pathbake/matrix.h>

#include "cli/input.h"
#include "matrix/names.h"

static const char *type_name(unsigned type) {
    return type <= PB_DTYPE_U16 ? pb_dtype_name((pb_dtype)type) : NULL;
}

static const char *method_name(unsigned method) {
    return pb_matrix_method_name((pb_matrix_method)method);
}

static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "the matrix, a .npy or a .csv, which has a header only if nodes have ids",
    .kind = PB_OPTION_OUTPUT,
    .required = true,
};
static const pb_option sources_option = {
    .name = "--sources",
    .value_name = "FILE",
    .help = "the rows: a CSV with x,y, or node on a graph (default: every open cell)",
    .kind = PB_OPTION_INPUT,
    .excludes = "--sources-symbol",
};
static const pb_option targets_option = {
    .name = "--targets",
    .value_name = "FILE",
    .help = "the columns, likewise",
    .kind = PB_OPTION_INPUT,
    .excludes = "--targets-symbol",
};
static const pb_option sources_symbol_option = {
    .name = "--sources-symbol",
    .value_name = "SYMBOLS",
    .help = "the rows are the cells of a .map with any of these symbols, such as ES",
    .kind = PB_OPTION_TEXT,
};
static const pb_option targets_symbol_option = {
    .name = "--targets-symbol",
    .value_name = "SYMBOLS",
    .help = "the columns, likewise",
    .kind = PB_OPTION_TEXT,
};
static const pb_option type_option = {
    .name = "--dtype",
    .value_name = "TYPE",
    .help = "the type of the values",
    .kind = PB_OPTION_CHOICE,
    .choice = type_name,
};
static const pb_option scale_option = {
    .name = "--scale",
    .value_name = "X",
    .help = "u32 and u16 hold each cost times this, rounded to nearest (default 1)",
    .kind = PB_OPTION_NUMBER,
};
static const pb_option method_option = {
    .name = "--method",
    .value_name = "NAME",
    .help = "how to compute it; all give the same bytes",
    .kind = PB_OPTION_CHOICE,
    .choice = method_name,
};

/* Leaves *sites NULL for every open cell. */
static pb_status choose_sites(pb_cli *cli, const pb_input *input, const pb_option *file_option,
                              const pb_option *symbol_option, pb_site **sites, size_t *count) {
    const char *path = pb_option_text(&cli->arguments, file_option);
    const char *symbols = pb_option_text(&cli->arguments, symbol_option);
    if (!path && !symbols)
        return PB_OK;
    if (path) {
        pb_status status = pb_sites_read(path, &input->layout, sites, count, &cli->error);
        if (status == PB_OK && !*count)
            pb_cli_note("%s lists no places, so the matrix is empty", path);
        return status;
    }
    pb_error cause;
    pb_status status = pb_sites_with_symbols(input->map, symbols, sites, count, &cause);
    if (status != PB_OK)
        return pb_cli_fail(&cli->error, status, "%s: %s: %s", input->path, symbol_option->name,
                           cause.message);
    if (!*count)
        return pb_cli_refuse(&cli->error, "%s: %s: no cell has any of the symbols \"%s\"",
                             input->path, symbol_option->name, symbols);
    return PB_OK;
}

static pb_status write_matrix(pb_cli *cli, const pb_input *input, const char *path,
                              pb_matrix_report *report) {
    pb_matrix_options options;
    pb_matrix_options_default(&options, sizeof options);
    options.type = (pb_dtype)pb_option_count(&cli->arguments, &type_option, options.type);
    options.scale = pb_option_number(&cli->arguments, &scale_option, options.scale);
    options.method =
        (pb_matrix_method)pb_option_count(&cli->arguments, &method_option, options.method);
    pb_site *sources = NULL, *targets = NULL;
    pb_status status = choose_sites(cli, input, &sources_option, &sources_symbol_option, &sources,
                                    &options.source_count);
    if (status == PB_OK)
        status = choose_sites(cli, input, &targets_option, &targets_symbol_option, &targets,
                              &options.target_count);
    options.sources = sources;
    options.targets = targets;
    if (status == PB_OK)
        status = pb_matrix_write(cli->engine, input->map, &options, path, report, &cli->error);
    pb_sites_free(sources);
    pb_sites_free(targets);
    return status;
}

static void print_json(const pb_cli *cli, const char *path, const pb_matrix_report *report) {
    pb_json json = pb_json_begin(stdout);
    pb_json_text(&json, "output", path);
    pb_json_count(&json, "rows", report->rows);
    pb_json_count(&json, "columns", report->columns);
    pb_json_count(&json, "blocked_sources", report->blocked_sources);
    pb_json_count(&json, "blocked_targets", report->blocked_targets);
    pb_json_text(&json, "method", pb_matrix_method_name(report->method));
    pb_cli_json_work(cli, &json, report->seconds, report->prepare_seconds);
    pb_json_number(&json, "write_seconds", report->write_seconds);
    pb_json_count(&json, "lane_bits", report->lane_bits);
    pb_json_count(&json, "workers", report->workers);
    pb_json_end(&json);
}

static void print_text(const pb_cli *cli, const char *path, const pb_matrix_report *report) {
    printf("found the costs from %s to %s in %s (%s; %s)\n",
           pb_cli_amount(report->rows, "source").text,
           pb_cli_amount(report->columns, "target").text,
           pb_cli_duration(report->prepare_seconds + report->seconds).text,
           pb_matrix_method_name(report->method), pb_cli_engine_phrase(cli).text);
    printf("wrote %s\n", path);
}

static pb_status run_matrix(pb_cli *cli) {
    const char *path = pb_option_text(&cli->arguments, &output_option);
    pb_matrix_report report = {.size = sizeof report};
    pb_input input;
    pb_status status = pb_input_open_map(cli, cli->arguments.operands[0], &input);
    if (status == PB_OK)
        status = write_matrix(cli, &input, path, &report);
    pb_input_close(&input);
    if (status != PB_OK)
        return status;

    pb_bar_clear();
    if (report.blocked_sources || report.blocked_targets)
        pb_cli_note("blocked, and so unreachable: %s and %s",
                    pb_cli_amount(report.blocked_sources, "source").text,
                    pb_cli_amount(report.blocked_targets, "target").text);
    (cli->json ? print_json : print_text)(cli, path, &report);
    return PB_OK;
}

const pb_command pb_matrix_command = {
    .name = "matrix",
    .usage = "MAP -o MATRIX.npy|.csv",
    .summary = "Write a dense table of the costs from sources to targets",
    .details =
        "There is a row for each source and a column for each target. Where there is no path, the "
        "value is inf, or an integer type's largest. The table may be larger than memory.",
    .example = "matrix maps/marsh.map --targets-symbol S --dtype u16 --scale 10 -o marsh.npy",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&output_option, &sources_option, &targets_option, &sources_symbol_option,
                &targets_symbol_option, &type_option, &scale_option, &method_option},
    .reads_map = true,
    .run = run_matrix,
};
