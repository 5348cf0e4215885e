/* A dynamic scenario: patches that are laid on an open grid, and queries between them. */
#ifndef PB_FORMATS_QUERY_DYNAMIC_SCENARIO_H
#define PB_FORMATS_QUERY_DYNAMIC_SCENARIO_H

#include <pathbake/query_file.h>

#include "base/list.h"

typedef struct pb_scenario_patch {
    uint32_t width, height;
    size_t first_cost;
} pb_scenario_patch;

#define PB_NO_PATCH UINT32_MAX

typedef struct pb_dynamic_command {
    uint32_t patch; /* or PB_NO_PATCH for a query */
    uint32_t x, y;  /* of the patch's top left cell; all of it lies on the grid */
    pb_query_row row;
} pb_dynamic_command;

typedef struct pb_dynamic_scenario {
    pb_layout layout;
    pb_list patches;  /* pb_scenario_patch */
    pb_list costs;    /* double: each patch's, row by row */
    pb_list commands; /* pb_dynamic_command */
} pb_dynamic_scenario;

/* Whether it is an ordinary file that starts as a dynamic scenario does. Returns PB_ERR_MEMORY. */
pb_status pb_scenario_is_dynamic(const char *path, bool *is_dynamic);

/* Free the scenario also on failure. */
pb_status pb_read_dynamic_scenario(const char *path, pb_dynamic_scenario *scenario,
                                   pb_error *error);
void pb_dynamic_scenario_free(pb_dynamic_scenario *scenario);

#endif
