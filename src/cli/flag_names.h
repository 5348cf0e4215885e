/* The library names an option by its field, as `max_cost`; the command's users know --max-cost. */
#ifndef PB_CLI_FLAG_NAMES_H
#define PB_CLI_FLAG_NAMES_H

#include "cli/options.h"

/* The running command's options, ending with NULL, and what it was given; or NULL for both. */
void pb_cli_set_flag_names(const pb_option *const *options, const pb_arguments *arguments);

/* Copies a message, with flags in place of fields. Text in single quotes and the command's own
 * arguments are the user's, and stay as they are. */
void pb_cli_name_flags(const char *message, char *out, size_t size);

#endif
