/* A cost surface: a grid that keeps a cost for each cell, and prices a step when it is taken.
 *
 * A plain one has too many distinct costs to number as terrains, but the weights that terrains
 * would give. A measured one has knight's moves, heights, or lengths that differ by row. */
#ifndef PB_KERNELS_SURFACE_H
#define PB_KERNELS_SURFACE_H

#include "kernels/steps.h"

/* What a measured grid was made from, beyond its costs, as in pb_map_options. */
typedef struct pb_measures {
    bool has_leaps;
    double *heights; /* or NULL, and then the next three are 0 */
    double cell_size, max_slope;
    pb_slope_cost slope_cost;
    double *row_lengths; /* or NULL */
} pb_measures;

/* The steps and leaps from the cells of one row, by direction. */
typedef struct pb_row_moves {
    double length[PB_ALL_DIRECTIONS];   /* what multiplies the cells' cost, on the level */
    double gradient[PB_ALL_DIRECTIONS]; /* of a rise of 1 */
} pb_row_moves;

typedef struct pb_cost_surface {
    /* For a step or leap that the map allows. */
    pb_weight (*weigh)(const struct pb_cost_surface *surface, pb_site from, unsigned direction);
    double *costs; /* by site; 0 where the agent can't stand */
    uint32_t width, height;
    pb_rules rules;
    double scale;

    const pb_measures *measures; /* the map's; NULL on a plain surface, as is the next */
    pb_row_moves *rows;          /* by row if there are row lengths, and else one */

    double total_cost; /* of all cells */
    /* Bounds on what a move multiplies its cells' cost by. The longest cover the leaps too. */
    double shortest[PB_STEP_KINDS], longest[PB_STEP_KINDS], shortest_leap;
    bool is_two_way; /* every step and leap has a reverse, of whatever weight */
} pb_cost_surface;

#endif
