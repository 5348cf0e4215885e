/* Choosing one of a file's layers or levels by name, and listing them when that fails. */
#ifndef PB_FORMATS_EDITOR_CHOICE_H
#define PB_FORMATS_EDITOR_CHOICE_H

#include "formats/reading.h"
#include "text/tree.h"

/* Fill in the first three fields, and zero the rest. */
typedef struct pb_choice {
    const char *noun;   /* "tile layer" */
    const char *option; /* "`layer`" */
    const char *wanted; /* NULL will do if there is only one */

    const pb_node *chosen;
    char name[256]; /* the chosen one's, with its groups */
    bool exact;     /* the matches have the wanted name with its groups, or the wanted number */
    pb_names all, matches;
} pb_choice;

/* A candidate answers to its name, to "GROUP/NAME", and to "#N" if it is the Nth offered.
 * `group` is empty or ends in a slash. */
void pb_choice_offer(pb_choice *choice, const pb_node *node, const char *group, const char *name);

/* Fails unless exactly one candidate answered. */
pb_status pb_choice_settle(const pb_choice *choice, const char *path, pb_error *error);

#endif
