/* Names the first few answers that differ from a file's lengths. */
#ifndef PB_CLI_COMMANDS_QUERY_MISMATCHES_H
#define PB_CLI_COMMANDS_QUERY_MISMATCHES_H

#include <pathbake/solver.h>

#include "cli/command.h"

extern const pb_option pb_check_option;

typedef struct pb_mismatches {
    const char *path;
    const pb_layout *layout;
    unsigned named;
} pb_mismatches;

/* The default options, but for --check and the naming. */
pb_solve_file_options pb_checking_options(const pb_cli *cli, pb_mismatches *mismatches);

/* Says how many of `count` went unnamed, and sets the exit status. */
void pb_conclude_check(pb_cli *cli, const pb_mismatches *mismatches, uint64_t count);

#endif
