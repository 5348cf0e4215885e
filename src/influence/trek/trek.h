/* The state of influence-guided search, and the calls between its files. A trek is what all
 * searches of a map share, and a trekker is one worker's state. */
#ifndef PB_INFLUENCE_TREK_TREK_H
#define PB_INFLUENCE_TREK_TREK_H

#include <pathbake/trek.h>

#include "base/window_queue.h"
#include "influence/field/field.h"
#include "influence/trek/regions.h"
#include "influence/trek/spanning_tree.h"
#include "search/domain.h"

/* A grid keeps a byte of these for each cell, so that most of a search never reads the field. To
 * CAN, no value but 0 is neutral. */
enum {
    PB_ATTRACTS = 1,
    PB_REPELS = 2,
    PB_UNEVEN = 4, /* the steps around it are not those of a uniform grid */
};

struct pb_trek {
    pb_trek_options options; /* without its sources */
    pb_domain domain;
    pb_heuristic heuristic;
    double step;    /* a typical move's length */
    pb_weight unit; /* a typical move's weight, at least 1 */
    pb_weight toll; /* xTrek: for the first repelling site; above the key of any way round it */

    pb_floor_plan plan;
    pb_tree_node *tree; /* for PB_TRAIL_MST */
    void *astar;        /* for PB_TRAIL_SHORTEST: pb_method_astar's shared part */

    pb_plane plane;
    pb_field_scale scale;
    pb_stamp repulsor; /* the shape of every source that is placed */
    double load;       /* the most that all sources, placed or given, can add up to */
    double *values;    /* by site: the options' sources, and every door's repulsors */
    double minimum;    /* the least of `values`, or 0 */
    uint8_t *kinds;    /* by site, on a grid */
};

/* A source that a query has added to the field. */
typedef struct pb_placed {
    pb_stamp stamp;
    pb_extent extent;
} pb_placed;

/* A cell that was expanded without trying all of its steps. */
typedef struct pb_pruned {
    pb_weight g;
    pb_site site;
} pb_pruned;

struct pb_trekker {
    const pb_trek *trek;
    pb_nodes nodes;
    pb_window_queue open;
    void *astar;       /* pb_method_astar's state */
    pb_list trail;     /* of sites */
    pb_pruned *pruned; /* on a grid, room for every cell */

    /* What the last query changed in the field. */
    double *changes;         /* by site */
    pb_list placed;          /* of pb_placed: what to undo */
    bool *door_is_off;       /* by door; all false between queries */
    double minimum;          /* of the changed field */
    bool has_own_attractors; /* the caller's, beside those that are placed */
    uint8_t *kinds; /* of the changed field, on a grid; with a margin of zeros at each end */
};

static inline size_t pb_trek_field_bytes(const pb_trek *trek) {
    return ((size_t)trek->domain.map.layout.sites + PB_STAMP_SLACK) * sizeof(double);
}

/* Room for reading the cells around any cell. */
static inline size_t pb_trek_margin(const pb_trek *trek) {
    return (size_t)trek->domain.map.layout.width + 4;
}

/* The least size of a value that is not neutral. */
static inline double pb_trek_threshold(const pb_trek *trek) {
    return trek->options.rule == PB_TREK_CAN ? trek->scale.resolution : trek->options.threshold;
}

static inline unsigned pb_kind_of_value(double value, double threshold) {
    return (value <= -threshold ? PB_ATTRACTS : 0u) | (value >= threshold ? PB_REPELS : 0u);
}

static inline double pb_trekker_value(const pb_trekker *trekker, pb_site site) {
    return trekker->trek->values[site] + trekker->changes[site];
}

/* trek.c */

/* Fills whole options from a caller's, or NULL. Returns PB_ERR_ARGUMENT, naming a bad value. */
pb_status pb_trek_options_take(pb_trek_options *options, const pb_trek_options *given,
                               pb_error *error);

/* Why the map can't be searched so, or NULL. */
const char *pb_trek_refusal(const pb_map *map);

/* pb_trek_create within a task, for a map and whole options that have passed those checks. */
pb_status pb_trek_build(pb_worker *worker, const pb_map *map, const pb_trek_options *options,
                        pb_trek **trek);
size_t pb_trek_bytes(const pb_trek *trek);

/* field.c */

/* Sums the shared field, once the trek has its doors. */
pb_status pb_trek_sum_field(pb_worker *worker, pb_trek *trek, const pb_source *sources,
                            size_t count, pb_error *error);

/* Takes back the last query's changes to the field. */
void pb_trekker_reset_field(pb_trekker *trekker);

/* Switches off the doors on the result's trail, places attractors along it, and counts both.
 * Returns PB_ERR_MEMORY. */
pb_status pb_trekker_lay_trail(pb_trekker *trekker, pb_trek_result *result);

/* Fails as pb_field_add does. */
pb_status pb_trekker_add_sources(pb_trekker *trekker, const pb_source *sources, size_t count,
                                 pb_error *error);

/* Brings the cells' kinds up to date with the changes. */
void pb_trekker_sort_cells(pb_trekker *trekker);

/* search.c: searches the field as it stands for the request's one goal, and gives the path
 * whether it is wanted or not. */
pb_status pb_trekker_explore(pb_trekker *trekker, const pb_search_request *request,
                             pb_search_result *result);

/* trekker.c: for the solver, whose options choose the guided method. Its shared part is a
 * pb_trek. */
extern const pb_method pb_method_trek;

/* "shortest", "mst" or "none"; NULL past the last. */
const char *pb_trail_name(pb_trail trail);

typedef struct pb_trek_info {
    size_t size;
    uint32_t regions, doors; /* 0 with PB_TRAIL_NONE */
    double step;             /* in the field's units of distance */
    double sigma;            /* of the sources that are placed, in the same units */
    double threshold;
    size_t memory_bytes;
} pb_trek_info;

void pb_trek_describe(const pb_trek *trek, pb_trek_info *info);

/* Each site's region, counting from 0; NULL with PB_TRAIL_NONE. It lasts as long as the trek. */
const uint32_t *pb_trek_regions(const pb_trek *trek);

/* NULL past the last. */
const pb_doorway *pb_trek_door(const pb_trek *trek, uint32_t index);

/* Writes, for each site, the field that the last search saw; before any, every door repels. */
void pb_trekker_read_field(const pb_trekker *trekker, double *values);

#endif
