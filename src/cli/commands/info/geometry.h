/* What `info` says of a mesh, a mesh's table or a world. */
#ifndef PB_CLI_COMMANDS_INFO_GEOMETRY_H
#define PB_CLI_COMMANDS_INFO_GEOMETRY_H

#include "cli/input.h"

pb_status pb_cli_describe_geometry(pb_cli *cli, const pb_input *input);

#endif
