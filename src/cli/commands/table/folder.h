/* pathbake bake, for many maps and a folder of tables. */
#ifndef PB_CLI_COMMANDS_TABLE_FOLDER_H
#define PB_CLI_COMMANDS_TABLE_FOLDER_H

#include <pathbake/bake_folder.h>

#include "cli/command.h"

/* Whether the output, which may be NULL, ends in a slash or is a folder. */
bool pb_cli_is_folder(const char *output);

/* As pb_bake_folder on the operands. Only one process of several has results to report. */
typedef pb_status pb_folder_baker(pb_cli *cli, const char *folder,
                                  const pb_bake_folder_options *options, pb_baked_map *results,
                                  bool *reports);

/* `baker` is NULL for this process alone. */
pb_status pb_cli_bake_folder(pb_cli *cli, const char *folder, pb_folder_baker *baker);

#endif
