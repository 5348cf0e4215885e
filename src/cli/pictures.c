/* What the commands that draw have in common. */
#include "cli/pictures.h"

const pb_option pb_picture_scale_option = {
    .name = "--scale",
    .value_name = "PIXELS",
    .help = "a picture's pixels for a cell, or for a unit of a graph's coordinates; may be below 1",
    .kind = PB_OPTION_NUMBER,
};

bool pb_cli_is_picture(const char *path) {
    return pb_cli_has_extension(path, ".png") || pb_cli_has_extension(path, ".svg");
}

pb_status pb_cli_check_scale(pb_cli *cli, bool draws) {
    if (pb_option_number(&cli->arguments, &pb_picture_scale_option, 1) == 0)
        return pb_cli_refuse(&cli->error, "--scale must be above 0");
    if (!draws && pb_option_given(&cli->arguments, &pb_picture_scale_option))
        return pb_cli_refuse(&cli->error, "--scale needs a picture: -o FILE.png or .svg");
    return PB_OK;
}

pb_status pb_cli_start_picture(pb_cli *cli, const pb_input *input, pb_picture **picture) {
    pb_picture_options options;
    pb_picture_options_default(&options, sizeof options);
    options.scale = pb_option_number(&cli->arguments, &pb_picture_scale_option, 0);
    pb_status status = pb_picture_create(input->map, &options, picture, &cli->error);
    if (status != PB_OK)
        return pb_cli_fail(&cli->error, status, "%s: %s", input->path, cli->error.message);
    return PB_OK;
}

void pb_cli_report_drawn(const pb_cli *cli, const pb_drawn *drawn, const char *method,
                         const pb_option *output_option) {
    pb_bar_clear();
    if (cli->json) {
        pb_json json = pb_json_begin(stdout);
        pb_json_count(&json, "queries", drawn->queries);
        pb_json_count(&json, "paths", drawn->paths);
        pb_json_text(&json, "algo", method);
        pb_cli_json_work(cli, &json, drawn->seconds, drawn->prepare_seconds);
        pb_json_end(&json);
        return;
    }
    if (drawn->queries == 1)
        printf("%s, by %s\n", pb_outcome_name(drawn->last_outcome), method);
    else if (drawn->queries > 1)
        printf("%s for %s, by %s\n", pb_cli_amount(drawn->paths, "path").text,
               pb_cli_amount(drawn->queries, "query").text, method);
    for (const pb_value *output = NULL;
         (output = pb_option_next(&cli->arguments, output_option, output));)
        printf("wrote %s\n", output->text);
}
