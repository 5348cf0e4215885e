/* What answers a command's queries: a solver on sites or a router on points, as its input and its
 * options call for. */
#ifndef PB_CLI_COMMANDS_QUERY_FINDER_H
#define PB_CLI_COMMANDS_QUERY_FINDER_H

#include <pathbake/solver.h>

#include "cli/commands/query/guidance.h"
#include "cli/input.h"

extern const pb_option pb_algo_option, pb_weight_option, pb_nearest_option, pb_smooth_option,
    pb_no_smooth_option, pb_budget_option, pb_path_edit_option, pb_shut_option;

#define PB_FINDER_OPTIONS                                                                          \
    &pb_algo_option, &pb_weight_option, &pb_nearest_option, &pb_smooth_option,                     \
        &pb_no_smooth_option, &pb_budget_option, &pb_path_edit_option, &pb_shut_option

typedef struct pb_finder {
    pb_input input;
    pb_solver_options options; /* a router takes `paths` and `effort` from these too */
    pb_solver *solver;         /* once it has started, one of these two */
    pb_router *router;
    pb_live *live; /* the input's table with its edits, or NULL */
    double edit_seconds;
} pb_finder;

/* Opens the first operand and reads the options, which the caller may change before the start. To a
 * guided algorithm, a mesh is a graph. Close the finder also on failure. */
pb_status pb_finder_open(pb_cli *cli, pb_finder *finder);

/* What an error in the edits of --edit and --shut is blamed on; NULL if neither is given. */
const char *pb_cli_edit_source(const pb_cli *cli);

/* Those edits. The caller frees them, also on failure. */
pb_status pb_cli_read_edits(pb_cli *cli, const pb_input *input, pb_edit **edits, size_t *count);

/* Makes those edits, if any, before the start: on a live map if the table can still answer
 * and nobody `needs_map`, and otherwise by putting the edited map in the input's place. */
pb_status pb_finder_edit(pb_cli *cli, pb_finder *finder, bool needs_map);

pb_status pb_finder_start(pb_cli *cli, pb_finder *finder);
void pb_finder_close(pb_finder *finder);

typedef struct pb_finder_info {
    const char *method; /* such as "table" or "astar"; NULL before the start */
    bool exact;         /* only a router says */
    double seconds, prepare_seconds;
} pb_finder_info;

pb_finder_info pb_finder_describe(const pb_finder *finder);
const pb_trek *pb_finder_trek(const pb_finder *finder); /* NULL unless the search is guided */

/* What only a guided search counts; nothing with any other. */
void pb_finder_json_guided(pb_json *json, const pb_finder *finder, uint64_t held,
                           double trail_seconds);
void pb_finder_print_guided(const pb_finder *finder, uint64_t held, double trail_seconds);

/* The method, and how far above the optimum a cost may be: always in JSON, and as a line of text if
 * the options allow more than the optimum. */
void pb_finder_json_method(pb_json *json, const pb_finder *finder);
void pb_finder_print_bound(const pb_finder *finder);

#endif
