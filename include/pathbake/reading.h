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

PB_API void pb_reading_destroy(pb_reading *reading); /* takes NULL too */

#ifdef __cplusplus
}
#endif
#endif
