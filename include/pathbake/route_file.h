/* Any-angle queries from files, and their results to files, streamed in bounded memory. Nothing
 * depends on the locale. */
#ifndef PATHBAKE_ROUTE_FILE_H
#define PATHBAKE_ROUTE_FILE_H

#include <pathbake/route.h>
#include <pathbake/solver.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As pb_solve_file, for a router. The file is a CSV with from_x,from_y,to_x,to_y, and from_z and
 * to_z in 3D; or, if flat, a scenario (.scen), whose coordinates may be fractional or negative, and
 * whose map's name and size are ignored. */
PB_API pb_status pb_route_file(pb_router *router, const char *queries_path,
                               const pb_solve_file_options *options, pb_solve_report *report,
                               pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
