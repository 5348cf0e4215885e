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

/* A picture of the bare map at --scale. */
pb_status pb_cli_start_picture(pb_cli *cli, const pb_input *input, pb_picture **picture);

/* The queries that `draw` showed. */
typedef struct pb_drawn {
    uint64_t queries, paths;
    pb_outcome last_outcome;
    double seconds, prepare_seconds;
} pb_drawn;

/* Prints its report. `method` is NULL if nothing was solved. */
void pb_cli_report_drawn(const pb_cli *cli, const pb_drawn *drawn, const char *method,
                         const pb_option *output_option);

#endif
