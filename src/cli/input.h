/* Opens a command's input under the map options: a map, a table, a mesh or a world. */
#ifndef PB_CLI_INPUT_H
#define PB_CLI_INPUT_H

#include <pathbake/map_file.h>
#include <pathbake/mesh_file.h>
#include <pathbake/route.h>
#include <pathbake/world.h>

#include "cli/command.h"
#include "cli/places.h"
#include "map/doors.h"

/* Every command that reads a map takes both lists, which end with NULL. */
extern const pb_option *const pb_movement_options[], *const pb_mesh_options[];
extern const pb_option pb_names_option, pb_radius_option, pb_up_option, pb_snap_option;

/* The names that those options take; NULL past the last. */
const char *pb_cli_moves_name(unsigned moves);
const char *pb_cli_corners_name(unsigned corners);
const char *pb_cli_step_cost_name(unsigned step_cost);
const char *pb_cli_slope_cost_name(unsigned slope_cost);

/* The defaults, changed by the movement options that were given. */
pb_read_options pb_cli_read_options(const pb_cli *cli);
pb_up pb_cli_up(const pb_cli *cli); /* of an .obj */

/* Refuses any of the options, which end with NULL, as not applying to `noun`. */
pb_status pb_cli_refuse_any(pb_cli *cli, const pb_option *const *options, const char *noun);

/* The same for the options that only shape moves, where no move is used. */
pb_status pb_cli_refuse_moves(pb_cli *cli, const char *noun);
pb_status pb_cli_refuse_step_rules(pb_cli *cli, const char *noun); /* all but links and forbids */

pb_mesh_read_options pb_cli_mesh_read_options(const pb_cli *cli);

/* For a map that was read elsewhere: refuses the options that don't apply, and prints its notes. */
pb_status pb_cli_check_map(pb_cli *cli, const char *path, const pb_map *map,
                           const pb_reading *reading);

typedef struct pb_input {
    const char *path;
    unsigned kind; /* a PB_ON_ bit */
    bool is_table; /* by its content, or by the extension .pbt */
    pb_table table;
    pb_map *map; /* for a table, NULL until pb_input_need_map */
    pb_layout layout;
    pb_reading *reading;    /* how a map was understood; NULL for a table */
    const char *links_path; /* of a mesh, which has no reading to name it; or NULL */
    /* Only for PB_ON_POINTS: one of the first three, and its axes and box. */
    pb_mesh *mesh;
    pb_mesh_table mesh_table;
    pb_world *world;
    pb_up up;
    pb_point low, high;
} pb_input;

/* Opens a table or a map, so a mesh as its graph and a world as its raster, and refuses the options
 * that do not apply to it. Close the input also on failure. */
pb_status pb_input_open(pb_cli *cli, const char *path, pb_input *input);

/* The same, but a mesh, its table or a world opens as itself. */
pb_status pb_input_open_any(pb_cli *cli, const char *path, pb_input *input);

/* Makes sure of input->map, taking it out of the table if need be. */
pb_status pb_input_need_map(pb_cli *cli, pb_input *input);

/* pb_input_open, and then that. */
pb_status pb_input_open_map(pb_cli *cli, const char *path, pb_input *input);

/* A copy of the doors of a map or a table. The caller frees its items, also on failure. */
pb_status pb_input_doors(pb_cli *cli, const pb_input *input, pb_door_list *doors);

void pb_input_close(pb_input *input);

pb_mesh_info pb_input_mesh_info(const pb_input *input); /* of a mesh or its table */

#endif
