/* Writes arrays with a value for each site, in the shape of their map. */
#ifndef PB_CLI_SITE_ARRAYS_H
#define PB_CLI_SITE_ARRAYS_H

#include <pathbake/query.h>

#include "cli/command.h"
#include "formats/array_writer.h"

/* Whether the name is that of such an array: .csv, .npy, .tif or .asc. */
bool pb_is_site_array(const char *path);

/* The shape is [nodes], [height, width] or [layers, height, width], after `planes` unless that is
 * 0. A CSV has floors one under another, and of headings only each cell's lowest cost, as an .asc
 * has. A .tif has a band for each plane and layer. */
pb_status pb_site_array_open(const char *path, pb_dtype type, const pb_map *map, size_t planes,
                             pb_array_writer **writer, pb_error *error);

/* Appends one plane. `path`, `type` and `layout` are as it was opened with. */
pb_status pb_site_array_append(pb_array_writer *writer, const char *path, pb_dtype type,
                               const pb_layout *layout, const void *values, pb_error *error);

#endif
