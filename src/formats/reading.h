/* What readers note down as they go, and the lists of names in their messages. */
#ifndef PB_FORMATS_READING_H
#define PB_FORMATS_READING_H

#include <pathbake/reading.h>

#include "base/list.h"
#include "formats/graph/node_names.h"
#include "text/text.h"

/* A note that finds no memory sets `incomplete`, so that it need only be checked at the end. */
struct pb_reading {
    pb_list facts;           /* pb_fact */
    pb_list warnings, files; /* char * */
    pb_node_names node_names;
    bool incomplete;
};

/* A key is kept, not copied. Noting a key again replaces its value. */
void pb_note(pb_reading *reading, const char *key, const char *format, ...) PB_PRINTF(3);
void pb_note_number(pb_reading *reading, const char *key, double number);
void pb_note_warning(pb_reading *reading, const char *format, ...) PB_PRINTF(2);
void pb_note_file(pb_reading *reading, const char *path);

/* These take a `name` that the file `owner` holds, and that is relative to its folder. */

/* Notes the file if it exists, for one that need not be read. */
void pb_note_named_file(pb_reading *reading, const char *owner, const char *name);

/* Opens and notes it, and calls it `what` in messages. Close `text` also on failure. */
pb_status pb_open_named_file(pb_reading *reading, const char *owner, const char *name,
                             const char *what, pb_text *text, pb_error *error);

/* Items parted by commas, cut short with "..." when full. Starts as all zero. */
typedef struct pb_names {
    char text[640];
    size_t count;
    bool full;
} pb_names;

void pb_names_add(pb_names *names, const char *format, ...) PB_PRINTF(2);

/* Writes those names as a .csv with the columns node,name. Returns PB_ERR_ARGUMENT if there are
 * none, or for another extension; PB_ERR_PATH, PB_ERR_SYSTEM or PB_ERR_MEMORY. */
pb_status pb_write_node_names(const pb_reading *reading, const char *path, pb_error *error);

/* Writes a rule for Make, Ninja or CMake's DEPFILE, which says that `target` depends on `files`.
 * Returns PB_ERR_ARGUMENT for a name that they can't spell, which has a line end or a tab or ends
 * in a backslash; PB_ERR_PATH, PB_ERR_SYSTEM or PB_ERR_MEMORY. */
pb_status pb_write_depfile(const char *path, const char *target, const char *const *files,
                           size_t file_count, pb_error *error);

#endif
