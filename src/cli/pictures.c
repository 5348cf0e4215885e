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

pb_picture_options pb_cli_picture_options(const pb_cli *cli) {
    pb_picture_options options;
    pb_picture_options_default(&options, sizeof options);
    options.scale = pb_option_number(&cli->arguments, &pb_picture_scale_option, 0);
    return options;
}

pb_status pb_cli_start_picture(pb_cli *cli, const pb_input *input, pb_picture **picture) {
    pb_picture_options options = pb_cli_picture_options(cli);
    return pb_cli_blame(cli, pb_picture_create(input->map, &options, picture, &cli->error),
                        input->path);
}
