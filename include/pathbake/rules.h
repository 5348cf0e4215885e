/* Costs and the rules of movement, and the description that maps and tables give of themselves. */
#ifndef PATHBAKE_RULES_H
#define PATHBAKE_RULES_H

#include <pathbake/query.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_MAX_SITES (UINT32_C(1) << 30) /* cells of a grid, or nodes of a graph */

/* In place of a cell's cost: water, as in Moving AI's maps. It costs 1 and joins only water. Land
 * and water are walls to each other, for corners and for a large agent's footprint too. */
#define PB_WATER (-1e-300)

/* A one-way arc. Its cost is in map units, finite, and 0 or more. */
typedef struct pb_arc {
    pb_site from, to;
    double cost;
} pb_arc;

/* On a grid, the cell `site` gets a new cost, as in pb_map_from_costs: 0, infinity and NaN block
 * it, PB_WATER makes it water, and any other cost makes it land. On a graph, one arc of this cost
 * takes the place of any from `site` to `to`, and a cost of infinity only removes them. */
typedef struct pb_edit {
    pb_site site;
    pb_site to; /* ignored on a grid */
    double cost;
} pb_edit;

/* Cells of a grid that a live map (live.h) shuts and opens together, by their name. */
typedef struct pb_door {
    const char *name;
    const pb_site *cells;
    size_t cell_count;
} pb_door;

/* A hex step has length 1. `R` layouts shift the odd or even rows right, and `Q` layouts shift the
 * odd or even columns down. */
typedef enum pb_moves {
    PB_MOVES_8 = 0,
    PB_MOVES_4 = 1,
    PB_MOVES_HEX_ODD_R = 2,
    PB_MOVES_HEX_EVEN_R = 3,
    PB_MOVES_HEX_ODD_Q = 4,
    PB_MOVES_HEX_EVEN_Q = 5,
    /* The 8, and the knight's moves. Each of those costs its length times the mean of the four
     * cells on its line, or the three that it enters, and needs the straight steps between them. */
    PB_MOVES_16 = 6,
} pb_moves;

/* When a diagonal step may cut a corner. */
typedef enum pb_corners {
    PB_CORNERS_NEVER = 0,  /* both side cells must be open */
    PB_CORNERS_ONE = 1,    /* at least one must be */
    PB_CORNERS_ALWAYS = 2, /* neither need be */
} pb_corners;

/* A step costs its length times... */
typedef enum pb_step_cost {
    PB_STEP_MEAN = 0,  /* the mean of both cells' costs */
    PB_STEP_ENTER = 1, /* the entered cell's cost */
    PB_STEP_MEAN4 = 2, /* as the mean, but a diagonal takes the open cells of its whole square */
} pb_step_cost;

/* On a grid with an elevation, a step's length in metres is multiplied by... */
typedef enum pb_slope_cost {
    /* the seconds a metre of Tobler's hiking function: 0.6 exp(3.5 |gradient + 0.05|) */
    PB_SLOPE_TOBLER = 0,
    PB_SLOPE_DISTANCE = 1, /* sqrt(1 + gradient^2), for the length over the ground */
} pb_slope_cost;

typedef struct pb_rules {
    pb_moves moves;
    pb_corners corners;
    pb_step_cost step_cost;
    /* The agent covers this many cells each way. It is named by its top left cell and pays that
     * cell's cost. A cell counts as open, for corners too, only where the whole agent fits. */
    uint32_t agent_size;
    double diagonal; /* a diagonal step's length */
    /* A cell's height over its width; 0 is the same as 1. A step east or west has length 1, and one
     * north or south has this. A diagonal that is left at sqrt 2 becomes the cell's own. */
    double aspect;
    uint32_t reserved[2];
} pb_rules;

typedef struct pb_map_info {
    size_t size;
    pb_layout layout;
    pb_rules rules;             /* the defaults on a graph */
    uint32_t nodes;             /* open sites */
    uint32_t components;        /* groups of nodes that moves join, in either direction */
    uint32_t strong_components; /* groups in which every node reaches every other */
    uint32_t terrains;          /* distinct costs of a grid's open cells */
    uint32_t arcs;              /* a graph's arcs or a grid's links, without loops and repeats */
    double scale;               /* integer cost units in one map unit */
    /* Costs are within 1e-6, relative, plus this much for each move of the path. It is 0 unless
     * the map has costs too small for any scale that its sums fit, such as 5e-17 beside 1000. */
    double move_error;
    uint32_t unused_links;       /* with an end where the agent does not fit; 0 from a table */
    double turn_cost;            /* if the layout has headings; else 0 */
    double cell_size, max_slope; /* as in pb_map_options; 0 without an elevation */
    pb_slope_cost slope_cost;
} pb_map_info;

#ifdef __cplusplus
}
#endif
#endif
