/* Grounds: the inputs whose places are points, and whose queries a router answers. Each kind is a
 * pb_ground_kind, listed in ground.c. */
#ifndef PB_CLI_GROUND_H
#define PB_CLI_GROUND_H

#include <pathbake/drawing.h>
#include <pathbake/route_file.h>

#include "cli/command.h"

typedef struct pb_ground pb_ground;

typedef struct pb_ground_kind {
    const char *noun; /* "a mesh" */
    bool (*claims)(const char *path);
    /* Sets the ground's data, axes and box. `close` is called once there are data. */
    pb_status (*open)(pb_cli *cli, pb_ground *ground);
    void (*close)(void *data);
    pb_status (*make_router)(pb_cli *cli, const pb_ground *ground, const pb_router_options *options,
                             pb_router **router);
    /* For `info`: adds its fields, or if `json` is NULL, prints its lines. */
    void (*describe)(const pb_ground *ground, pb_json *json);
    pb_status (*draw)(const pb_ground *ground, pb_drawing *drawing, pb_error *error);
} pb_ground_kind;

extern const pb_ground_kind pb_mesh_ground, pb_mesh_table_ground; /* a pb_mesh, a pb_mesh_table */
extern const pb_ground_kind pb_world_ground;

struct pb_ground {
    const char *path;
    const pb_ground_kind *kind;
    void *data;
    pb_up up;
    pb_point low, high;
    pb_router *router; /* once it has been started */
};

extern const pb_option pb_radius_option, pb_up_option, pb_snap_option, pb_no_smooth_option;

#define PB_GROUND_OPTIONS &pb_radius_option, &pb_up_option, &pb_snap_option, &pb_no_smooth_option

/* Those that every command which reads a map takes, for a mesh's graph. Ends with NULL. */
extern const pb_option *const pb_mesh_options[];

pb_up pb_cli_up(const pb_cli *cli); /* of an .obj */

/* Whether the command's first operand is a ground. To a guided algorithm, a mesh is a graph. */
bool pb_cli_has_ground(const pb_cli *cli);

/* For an input that is read as a map: refuses those of the options above that don't apply. */
pb_status pb_cli_refuse_ground_options(pb_cli *cli, const char *path);

/* Refuses any of the options, which end with NULL, as not applying to `noun`. */
pb_status pb_cli_refuse_any(pb_cli *cli, const pb_option *const *options, const char *noun);

/* Opens the first operand, and refuses the options of grids and graphs. Close it on failure too. */
pb_status pb_ground_open(pb_cli *cli, pb_ground *ground);
void pb_ground_close(pb_ground *ground);

/* Sets ground->router, under the options above. */
pb_status pb_ground_start_router(pb_cli *cli, pb_ground *ground, bool paths);
pb_router_info pb_ground_router_info(const pb_ground *ground);

/* Reads an option's value as a place. */
pb_status pb_ground_place(pb_cli *cli, const pb_ground *ground, const pb_value *value,
                          pb_point *place);

void pb_cli_json_point(pb_json *json, const char *key, pb_up up, pb_point point);

/* "3.5,7", with digits enough to be typed back in. */
pb_phrase pb_cli_point_phrase(pb_up up, pb_point point);

/* The commands' work on a ground. Each takes those of the command's own options that it reads. */

pb_status pb_ground_path(pb_cli *cli, const pb_option *from, const pb_option *to, bool stats);
pb_status pb_ground_info(pb_cli *cli);

extern const pb_option pb_max_excess_option;
pb_status pb_ground_solve(pb_cli *cli, const char *results_path, bool paths, bool check,
                          bool stats);

typedef struct pb_ground_picture {
    const pb_option *output, *from, *to;
    const char *queries_path;
    bool visited;
} pb_ground_picture;

pb_status pb_ground_draw(pb_cli *cli, const pb_ground_picture *request);

/* Answers --from and --to with the shortest route to any goal, whose path is the router's first.
 * `trace` may be NULL. */
typedef struct pb_ground_answer {
    pb_route route;
    uint32_t goal;
    double seconds;
} pb_ground_answer;

pb_status pb_ground_route(pb_cli *cli, const pb_ground *ground, const pb_option *from,
                          const pb_option *to, pb_route_trace *trace, pb_ground_answer *answer);

#endif
