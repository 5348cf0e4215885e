/* What the library itself may ask of files of any-angle queries and results. */
#ifndef PB_FORMATS_QUERY_ROUTE_FILES_H
#define PB_FORMATS_QUERY_ROUTE_FILES_H

#include <pathbake/route_file.h>

#include "text/printer.h"

static inline unsigned pb_point_axes(pb_up up) {
    return up == PB_UP_FLAT ? 2 : 3;
}

/* "from_x" and so on, for `end` 0 or 1. */
static inline const char *pb_route_column(unsigned end, unsigned axis) {
    static const char *const names[2][3] = {{"from_x", "from_y", "from_z"},
                                            {"to_x", "to_y", "to_z"}};
    return names[end % 2][axis % 3];
}

/* Whether the file has lengths to check answers against. */
bool pb_route_reader_has_lengths(const pb_route_reader *reader);

/* Its owner commits or discards the printer's output, and reads its status. */
typedef struct pb_route_writer {
    pb_printer printer;
    pb_up up;
    bool nodes, paths, json;
} pb_route_writer;

/* Starts a .csv or .jsonl, for a writer whose axes, fields and printer's error are set. */
pb_status pb_route_writer_open(pb_route_writer *writer, const char *path);

void pb_route_writer_write(pb_route_writer *writer, const pb_route_query *query,
                           const pb_route *route, const pb_point *path);

#endif
