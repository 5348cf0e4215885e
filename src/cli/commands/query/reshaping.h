/* What `path` and `draw` may do to the path of one query: repair it, and fit a curve to it. */
#ifndef PB_CLI_COMMANDS_QUERY_RESHAPING_H
#define PB_CLI_COMMANDS_QUERY_RESHAPING_H

#include <pathbake/curve.h>
#include <pathbake/draw.h>
#include <pathbake/field.h>
#include <pathbake/path_repair.h>

#include "cli/commands/query/trip.h"

extern const pb_option pb_repel_option, pb_curve_option, pb_clearance_option;

#define PB_RESHAPING_OPTIONS &pb_repel_option, &pb_curve_option, &pb_clearance_option

/* Starts as all zero. */
typedef struct pb_reshaping {
    pb_input input; /* a view of the command's, with the edited map */
    pb_map *edited;
    pb_edit *edits;
    size_t edit_count;
    pb_field *field;
    pb_repairer *repairer; /* NULL unless a repair is asked for */
    pb_repair_result repair;
    double repair_seconds;
    pb_answer original;
    const pb_site *original_path;
    pb_site *unedited_path; /* holds the original where there is no repairer */
    pb_curve *curve;        /* NULL unless one is asked for, and there is a path */
} pb_reshaping;

/* If edits will be answered exactly, finds the trip's path without them, to show beside the new
 * one. Call it before opening. */
pb_status pb_reshaping_find_original(pb_cli *cli, const pb_finder *finder, const pb_trip *trip,
                                     pb_reshaping *reshaping);

/* Reads their files, and leaves the edits to the finder unless a repair takes them. Close it also
 * on failure. */
pb_status pb_reshaping_open(pb_cli *cli, pb_finder *finder, bool has_one_query,
                            pb_reshaping *reshaping);
void pb_reshaping_close(pb_reshaping *reshaping);

/* Replaces a trip's answer and path with any repaired ones, and `visited`, which may be NULL, with
 * what the repair expanded. Then fits any curve. */
pb_status pb_reshape(pb_cli *cli, pb_reshaping *reshaping, pb_trip *trip, uint8_t *visited);

/* Each adds whatever was asked for. The picture gets the repulsors, the old path and the curve. */
void pb_reshaping_json(const pb_cli *cli, const pb_reshaping *reshaping, pb_json *json);
void pb_reshaping_print(const pb_reshaping *reshaping);
pb_status pb_reshaping_draw(pb_cli *cli, const pb_reshaping *reshaping, bool with_field,
                            pb_picture *picture);

#endif
