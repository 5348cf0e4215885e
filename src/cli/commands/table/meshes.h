/* What `bake` and `verify` do with meshes and their tables. */
#ifndef PB_CLI_COMMANDS_TABLE_MESHES_H
#define PB_CLI_COMMANDS_TABLE_MESHES_H

#include <pathbake/mesh_bake.h>

#include "cli/input.h"

/* Whether the first operand is a mesh or a mesh's table. */
bool pb_cli_has_mesh(const pb_cli *cli);

pb_status pb_cli_refuse_for_meshes(pb_cli *cli); /* the options of other bakes */
pb_mesh_bake_options pb_cli_mesh_bake_options(const pb_cli *cli);

/* Bakes the first operand, which is one of those. */
pb_status pb_cli_bake_mesh(pb_cli *cli, const char *path, pb_bake_report *report);

/* Also names the first wrong move, if any. */
pb_status pb_cli_verify_mesh_table(pb_cli *cli, const char *path, const pb_verify_options *options,
                                   pb_verify_report *report);

#endif
