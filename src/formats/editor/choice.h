/* Choosing one of a file's layers or levels by name, and telling what a name says. */
#ifndef PB_FORMATS_EDITOR_CHOICE_H
#define PB_FORMATS_EDITOR_CHOICE_H

#include <pathbake/map_file.h>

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

/* The layers that the options name: `layer`, and then `layers`. NULL past the last. */
static inline const char *pb_named_layer(const pb_read_options *options, size_t index) {
    if (options->layer && index-- == 0)
        return options->layer;
    return index < options->layer_count ? options->layers[index] : NULL;
}

/* Whether two names are the same but for letter case, blanks, dashes and underscores. */
bool pb_same_name(pb_span name, const char *other);

/* Whether a name has one of `words`, which are in lower case and parted by blanks, as a word of its
 * own or in the plural, and not after "no". "OuterWalls2" says "wall", and "wallpaper" does not. */
bool pb_name_says(const char *name, const char *words);

#define PB_WALL_WORDS "wall collision collider collide"

bool pb_is_true(const char *text); /* takes NULL too */

#endif
