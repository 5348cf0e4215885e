/* The man page and the shells' completion scripts, printed on stdout from the commands' tables. */
#ifndef PB_CLI_MANUAL_H
#define PB_CLI_MANUAL_H

#include "cli/command.h"

/* `commands` ends with NULL. */
void pb_print_manual(const pb_command *const *commands);

/* `shell` is bash, zsh or fish. */
pb_status pb_print_completion(const pb_command *const *commands, const char *shell,
                              pb_error *error);

#endif
