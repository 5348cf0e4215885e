/* The flood command's changes to the map: edits to make, and walls that would be worth opening. */
#ifndef PB_CLI_COMMANDS_FLOOD_CHANGES_H
#define PB_CLI_COMMANDS_FLOOD_CHANGES_H

#include <pathbake/blockers.h>
#include <pathbake/flood_repair.h>

#include "cli/input.h"

extern const pb_option pb_edit_option, pb_blockers_from_option, pb_blockers_option,
    pb_bridge_cost_option, pb_bridge_length_option, pb_bridges_option;

#define PB_FLOOD_CHANGE_OPTIONS                                                                    \
    &pb_edit_option, &pb_blockers_from_option, &pb_blockers_option, &pb_bridge_cost_option,        \
        &pb_bridge_length_option, &pb_bridges_option

typedef struct pb_flood_edit {
    const char *path;
    size_t rows;
    pb_map *before;
    pb_repair_report report;
    double edit_seconds, repair_seconds;
} pb_flood_edit;

/* Starts as all zero. Close it also after a failure. */
typedef struct pb_flood_changes {
    const pb_input *input;
    pb_flood_edit *edits;
    size_t edit_count;
    pb_place place;
    pb_site site;
    pb_blockers *blockers;
    double blockers_seconds;
} pb_flood_changes;

/* Checks the options and makes the edits, leaving the last map in the input. */
pb_status pb_flood_changes_open(pb_cli *cli, pb_input *input, pb_flood_changes *changes);

/* The map after this many of the edits. */
const pb_map *pb_flood_changes_map(const pb_flood_changes *changes, size_t edits);

/* Takes a flood of the unedited map through the edits, and then finds its blockers. */
pb_status pb_flood_changes_apply(pb_cli *cli, pb_flood_changes *changes, pb_flood *flood);

pb_status pb_flood_changes_write(pb_cli *cli, const pb_flood_changes *changes);
void pb_flood_changes_json(pb_json *json, const pb_flood_changes *changes);
void pb_flood_changes_print(const pb_cli *cli, const pb_flood_changes *changes);
void pb_flood_changes_close(pb_flood_changes *changes);

#endif
