/* What the commands that draw have in common. */
#ifndef PB_CLI_PICTURES_H
#define PB_CLI_PICTURES_H

#include <pathbake/draw.h>

#include "cli/input.h"

extern const pb_option pb_picture_scale_option;

/* Whether the path ends in .png or .svg. */
bool pb_cli_is_picture(const char *path);

/* Refuses a --scale of 0, or one given to a command that `draws` nothing. */
pb_status pb_cli_check_scale(pb_cli *cli, bool draws);

pb_picture_options pb_cli_picture_options(const pb_cli *cli);

/* A picture of the bare map at --scale. */
pb_status pb_cli_start_picture(pb_cli *cli, const pb_input *input, pb_picture **picture);

#endif
