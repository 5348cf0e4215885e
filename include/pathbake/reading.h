/* How a map's file was understood, and which files the map depends on. pb_map_read_noted gives a
 * reading. It never changes, and what it returns lasts as long as it does. */
#ifndef PATHBAKE_READING_H
#define PATHBAKE_READING_H

#include <pathbake/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pb_reading pb_reading;

/* Such as the layer that was chosen. docs/map-files.md lists the keys; the first is "format". */
typedef struct pb_fact {
    const char *key;
    const char *text;
    double number; /* NaN unless the text is one number */
} pb_fact;

/* These four count from 0, and return NULL past the last, or for a NULL reading. */

PB_API const pb_fact *pb_reading_fact(const pb_reading *reading, size_t index);

/* What is legal but probably not meant, such as a map without an open cell. For people. */
PB_API const char *pb_reading_warning(const pb_reading *reading, size_t index);

/* Each file once, the map first: those that were read (tilesets, a robot's image, a level, a
 * graph's coordinates, links and forbidden moves), and those that the map names and that exist
 * (tilesets' images, other levels). A path is relative only if the map's or the option's was. */
PB_API const char *pb_reading_file(const pb_reading *reading, size_t index);

/* The name of a site of an edge list that was read with `named_nodes`. Site 0 is node 1. */
PB_API const char *pb_reading_node_name(const pb_reading *reading, size_t site);

/* Writes those names as a .csv with the columns node,name. Returns PB_ERR_ARGUMENT if there are
 * none, or for another extension; PB_ERR_PATH, PB_ERR_SYSTEM or PB_ERR_MEMORY. */
PB_API pb_status pb_write_node_names(const pb_reading *reading, const char *path, pb_error *error);

PB_API void pb_reading_destroy(pb_reading *reading); /* takes NULL too */

/* Writes a rule for Make, Ninja or CMake's DEPFILE, which says that `target` depends on `files`.
 * Returns PB_ERR_ARGUMENT for a name that they can't spell, which has a line end or a tab or ends
 * in a backslash; PB_ERR_PATH, PB_ERR_SYSTEM or PB_ERR_MEMORY. */
PB_API pb_status pb_write_depfile(const char *path, const char *target, const char *const *files,
                                  size_t file_count, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
