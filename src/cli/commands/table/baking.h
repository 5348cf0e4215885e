/* What the commands that make tables have in common. */
#ifndef PB_CLI_COMMANDS_TABLE_BAKING_H
#define PB_CLI_COMMANDS_TABLE_BAKING_H

#include <pathbake/bake.h>

#include "cli/command.h"

extern const pb_option pb_table_method_option, pb_purpose_option, pb_max_size_option,
    pb_optimize_option, pb_checkpoint_option;

pb_status pb_cli_bake_options(pb_cli *cli, pb_bake_options *chosen);

/* Refuses a name that does not end as a table's, or a shard's, should. */
pb_status pb_cli_check_table_name(pb_cli *cli, const char *path, bool shard);

/* Prints what was made, as text or JSON. `action` is such as "baked". */
void pb_cli_report_table(const pb_cli *cli, const char *action, const char *path,
                         const pb_bake_report *report);

#endif
