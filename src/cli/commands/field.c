/* pathbake field: the influence field of a file of sources, after any moves and removals. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <pathbake/array_file.h>
#include <pathbake/field.h>
#include <pathbake/placement.h>

#include "cli/pictures.h"
#include "cli/site_arrays.h"
#include "formats/array_writer.h"
#include "formats/query/lists.h"
#include "influence/field/field.h"

static const pb_option sources_option = {
    .name = "--sources",
    .value_name = "FILE",
    .help = "a CSV with x,y,amplitude,sigma, and perhaps falloff (gaussian, constant or linear)",
    .kind = PB_OPTION_INPUT,
    .required = true,
};
static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "the field, as .csv, .npy, .tif, .asc, .png or .svg; repeat it for several",
    .kind = PB_OPTION_OUTPUT,
    .repeatable = true,
};
static const pb_option threshold_option = {
    .name = "--threshold",
    .value_name = "T",
    .help = "cut each source to 0 where its Gaussian falls below this (default 0.1)",
    .kind = PB_OPTION_NUMBER,
};
static const pb_option move_option = {
    .name = "--move",
    .value_name = "N=X,Y",
    .help = "then move source N, counting from 0; may be repeated",
    .kind = PB_OPTION_TEXT,
    .repeatable = true,
};
static const pb_option remove_option = {
    .name = "--remove",
    .value_name = "N",
    .help = "then remove source N; may be repeated, and the others keep their numbers",
    .kind = PB_OPTION_COUNT,
    .most = UINT32_MAX,
    .repeatable = true,
};

typedef struct field_job {
    pb_input input;
    pb_field *field;
    pb_picture *picture; /* NULL unless one is wanted */
    uint64_t updates;
    double seconds, update_seconds;
} field_job;

static const pb_value *next_output(const pb_cli *cli, const pb_value *after) {
    return pb_option_next(&cli->arguments, &output_option, after);
}

static pb_status check_usage(pb_cli *cli, bool *draws) {
    for (const pb_value *output = NULL; (output = next_output(cli, output));) {
        *draws |= pb_cli_is_picture(output->text);
        if (!pb_cli_is_picture(output->text) && !pb_is_site_array(output->text))
            return pb_cli_refuse(
                &cli->error, "%s: a field's name must end in .csv, .npy, .tif, .asc, .png or .svg",
                output->text);
    }
    pb_status status = pb_cli_refuse_moves(cli, "a field, which spreads without moves");
    return status == PB_OK ? pb_cli_check_scale(cli, *draws) : status;
}

static pb_status create_field(pb_cli *cli, field_job *job) {
    const char *path = pb_option_text(&cli->arguments, &sources_option);
    pb_source *sources;
    size_t count;
    pb_status status = pb_sources_read(path, &sources, &count, &cli->error);
    if (status != PB_OK)
        return status;
    pb_sources_to_cells(&job->input.layout, sources, count);
    pb_field_options options;
    pb_field_options_default(&options, sizeof options);
    options.threshold = pb_option_number(&cli->arguments, &threshold_option, options.threshold);
    double start = pb_cli_now();
    status = pb_field_create(cli->engine, job->input.map, sources, count, &options, &job->field,
                             &cli->error);
    job->seconds = pb_cli_now() - start;
    size_t faint = 0;
    for (size_t i = 0; i < count; i++)
        faint += fabs(sources[i].amplitude) < options.threshold;
    free(sources);
    if (status == PB_OK && faint)
        pb_cli_note("%s: no effect from %s with an amplitude below the --threshold of %g", path,
                    pb_cli_amount(faint, "source").text, options.threshold);
    if (status == PB_ERR_LIMIT)
        return pb_cli_fail(&cli->error, status, "%s: %s", path, cli->error.message);
    return status;
}

/* Reads a number and the character that must follow it. */
static bool take_number(const char **text, char follower, double *number) {
    char *end;
    *number = strtod(*text, &end);
    if (end == *text || *end != follower)
        return false;
    *text = end + 1;
    return true;
}

static pb_status move_source(field_job *job, const char *text, pb_error *error) {
    double id;
    pb_source to = {0};
    if (!take_number(&text, '=', &id) || !take_number(&text, ',', &to.x) ||
        !take_number(&text, '\0', &to.y) || id != floor(id) || id < 0 || id > UINT32_MAX)
        return pb_cli_refuse(error, "expected a source's number and a place, such as 0=12,7.5");
    pb_sources_to_cells(&job->input.layout, &to, 1);
    return pb_field_move(job->field, (size_t)id, to.x, to.y, error);
}

static pb_status apply_updates(pb_cli *cli, field_job *job) {
    double start = pb_cli_now();
    for (size_t i = 0; i < cli->arguments.value_count; i++) {
        const pb_value *value = &cli->arguments.values[i];
        if (value->option != &move_option && value->option != &remove_option)
            continue;
        if (pb_cli_interrupted())
            return PB_ERR_CANCELLED;
        pb_status status = value->option == &move_option
                               ? move_source(job, value->text, &cli->error)
                               : pb_field_remove(job->field, (size_t)value->count, &cli->error);
        if (status != PB_OK)
            return pb_cli_fail(&cli->error, status, "%s %s: %s", value->option->name, value->text,
                               cli->error.message);
        job->updates++;
    }
    job->update_seconds = pb_cli_now() - start;
    return PB_OK;
}

static pb_status write_array(const field_job *job, const char *path, pb_error *error) {
    const pb_layout *layout = &job->input.layout;
    pb_array_writer *writer;
    pb_status status = pb_site_array_open(path, PB_DTYPE_F64, job->input.map, 0, &writer, error);
    if (status == PB_OK)
        status = pb_array_writer_label(
            writer, (pb_array_nodes){.layout = layout, .heading = "value"}, error);
    if (status == PB_OK)
        status = pb_site_array_append(writer, path, PB_DTYPE_F64, layout,
                                      pb_field_values(job->field), error);
    if (status == PB_OK)
        return pb_array_writer_commit(writer, error);
    pb_array_writer_discard(writer);
    return status;
}

static pb_status write_outputs(pb_cli *cli, field_job *job) {
    pb_status status = PB_OK;
    if (job->picture)
        status = pb_picture_add_values(job->picture, pb_field_values(job->field), &cli->error);
    for (const pb_value *output = NULL; status == PB_OK && (output = next_output(cli, output));) {
        if (pb_cli_interrupted())
            return PB_ERR_CANCELLED;
        status = pb_cli_is_picture(output->text)
                     ? pb_picture_save(job->picture, output->text, &cli->error)
                     : write_array(job, output->text, &cli->error);
    }
    return status;
}

static void print_json(const pb_cli *cli, const field_job *job, const pb_field_info *info) {
    pb_json json = pb_json_begin(stdout);
    pb_json_count(&json, "sources", info->sources);
    pb_json_number(&json, "minimum", info->minimum);
    pb_json_number(&json, "maximum", info->maximum);
    pb_json_count(&json, "attracting", info->attracting);
    pb_json_count(&json, "repelling", info->repelling);
    pb_json_number(&json, "threshold", info->threshold);
    pb_json_number(&json, "resolution", info->resolution);
    pb_json_count(&json, "updates", job->updates);
    pb_json_number(&json, "update_seconds", job->update_seconds);
    pb_cli_json_work(cli, &json, job->seconds, 0);
    pb_json_end(&json);
}

static void print_text(const pb_cli *cli, const field_job *job, const pb_field_info *info) {
    const char *site = job->input.layout.kind == PB_MAP_GRID ? "cell" : "node";
    printf("%s in %s (%s)\n", pb_cli_amount(info->sources, "source").text,
           pb_cli_duration(job->seconds + job->update_seconds).text,
           pb_cli_engine_phrase(cli).text);
    printf("from %g to %g: %s attracting, %s repelling\n", info->minimum, info->maximum,
           pb_cli_amount(info->attracting, site).text, pb_cli_count(info->repelling).text);
    for (const pb_value *output = NULL; (output = next_output(cli, output));)
        printf("wrote %s\n", output->text);
}

static pb_status run_field(pb_cli *cli) {
    bool draws = false;
    pb_status status = check_usage(cli, &draws);
    if (status != PB_OK)
        return status;
    field_job job = {0};
    status = pb_input_open_map(cli, cli->arguments.operands[0], &job.input);
    if (status == PB_OK && draws)
        status = pb_cli_start_picture(cli, &job.input, &job.picture);
    if (status == PB_OK)
        status = create_field(cli, &job);
    if (status == PB_OK)
        status = apply_updates(cli, &job);
    if (status == PB_OK)
        status = write_outputs(cli, &job);
    pb_bar_clear();
    if (status == PB_OK) {
        pb_field_info info = {.size = sizeof info};
        pb_field_describe(job.field, &info);
        (cli->json ? print_json : print_text)(cli, &job, &info);
    }
    pb_picture_destroy(job.picture);
    pb_field_destroy(job.field);
    pb_input_close(&job.input);
    return status;
}

const pb_command pb_field_command = {
    .name = "field",
    .usage = "MAP|TABLE --sources FILE -o FIELD.csv|.npy|.png|.svg",
    .summary = "Sum the influence of attractors and repulsors",
    .details = "A positive amplitude repels and a negative one attracts. A source may lie between "
               "cells or off the map, and walls do not block it. A graph needs coordinates. Moves "
               "and removals apply in the order given.",
    .example = "field maps/town.map --sources maps/town-sources.csv -o field.png",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&sources_option, &output_option, &threshold_option, &move_option, &remove_option,
                &pb_picture_scale_option},
    .reads_map = true,
    .run = run_field,
};
