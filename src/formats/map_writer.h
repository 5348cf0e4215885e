/* What the writer of each map format is given. */
#ifndef PB_FORMATS_MAP_WRITER_H
#define PB_FORMATS_MAP_WRITER_H

#include <pathbake/map_write.h>

#include "map/map.h"
#include "text/printer.h"
#include "text/text.h"

typedef struct pb_map_writing {
    const pb_map *map;
    const char *path;
    pb_write_options options;
    pb_write_report report;
    pb_worker *worker; /* a writer advances it by one for each site */
    pb_error *error;
} pb_map_writing;

typedef pb_status pb_map_writer(pb_map_writing *job);

pb_map_writer pb_write_moving_ai, pb_write_csv_grid, pb_write_npy_grid, pb_write_picture;
pb_map_writer pb_write_raster, pb_write_dimacs;

#endif
