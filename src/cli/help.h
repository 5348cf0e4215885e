/* Lays out help on stdout. */
#ifndef PB_CLI_HELP_H
#define PB_CLI_HELP_H

#include "cli/options.h"

/* Each starts with a blank line, and wraps its text. An empty list prints nothing. */
void pb_help_paragraph(const char *text);
void pb_help_options(const char *title, const pb_option *const *options);

/* The same, with only their names. */
void pb_help_names(const char *title, const pb_option *const *options);

#endif
