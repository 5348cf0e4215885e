/* --depfile, for commands that an asset build runs. */
#ifndef PB_CLI_DEPFILE_H
#define PB_CLI_DEPFILE_H

#include "cli/input.h"

extern const pb_option pb_depfile_option;

/* Does nothing without the option. Call it before the work, as compilers do, so that no output is
 * ever newer than its list of inputs. */
pb_status pb_cli_write_depfile(pb_cli *cli, const pb_input *input, const char *target);

#endif
