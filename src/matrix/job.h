/* The making of one matrix: what its methods are given, and what each provides. */
#ifndef PB_MATRIX_JOB_H
#define PB_MATRIX_JOB_H

#include <pathbake/matrix.h>

#include "hierarchy/graph.h"
#include "kernels/matrix.h"

typedef struct pb_site_list {
    const pb_site *sites;
    size_t count;
} pb_site_list;

typedef struct pb_matrix_job {
    pb_engine *engine;
    pb_arc_graph graph;
    const pb_matrix_kernels *kernels;
    pb_min_plus_fn lower;
    pb_site_list sources, targets;
    pb_value_format format;
    pb_weight vanishing; /* costs up to this weight would round to 0, which is refused */
    size_t value_size;
    size_t block_rows; /* the most that are asked for at once */
    size_t limit;      /* bytes for the whole job */
    size_t room;       /* bytes that the method may use */
    unsigned workers;  /* that may fill blocks at once; the method sets it */
    void *prepared;    /* the method's own */
} pb_matrix_job;

/* Some whole rows of the matrix. */
typedef struct pb_matrix_block {
    const pb_matrix_job *job;
    pb_site_list sources;
    char *values;
} pb_matrix_block;

typedef struct pb_matrix_way {
    /* Does what depends on the map alone. Returns PB_ERR_MEMORY if the room is too small, and
     * PB_ERR_LIMIT on finding that the whole matrix would take more than `rival` nanoseconds, by
     * the model of matrix_plan.c. */
    pb_status (*prepare)(pb_matrix_job *job, double rival, pb_error *error);
    /* Advances the stage by one unit for each value. */
    pb_status (*fill)(pb_worker *worker, const pb_matrix_block *block);
    /* Frees what `prepare` made, also after it failed. */
    void (*release)(pb_matrix_job *job);
    bool needs_lists; /* of the graph's arcs */
} pb_matrix_way;

enum { PB_MOST_LANE_PASSES = 64 }; /* after which the lanes are flooded one by one */

extern const pb_matrix_way pb_matrix_by_floods, pb_matrix_by_lanes, pb_matrix_by_floyd_warshall;

/* Chooses a method unless `*method` names one, and prepares it. Call the way's `release` only after
 * a success. */
pb_status pb_matrix_plan(pb_matrix_job *job, pb_matrix_method *method, const pb_matrix_way **way,
                         pb_error *error);

/* Sets `workers` to as many as the room holds. Returns PB_ERR_MEMORY, with the size, if none. */
pb_status pb_matrix_fit_workers(pb_matrix_job *job, size_t shared_bytes, size_t worker_bytes,
                                pb_error *error);

/* Sets `format` and `value_size`. Returns PB_ERR_LIMIT if the map's steps are too small for it. */
pb_status pb_matrix_choose_format(pb_matrix_job *job, const pb_matrix_options *options,
                                  pb_error *error);

/* Stores lanes as the values from this row and column on. Fails the run with PB_ERR_LIMIT if the
 * type can't hold one. A task that calls it must end with pb_matrix_advance. */
pb_status pb_matrix_put(pb_worker *worker, const pb_matrix_block *block, size_t row, size_t column,
                        const void *lanes, size_t count);

/* The same, down a column. */
pb_status pb_matrix_put_down(pb_worker *worker, const pb_matrix_block *block, size_t row,
                             size_t column, const void *lanes, size_t count);

/* As pb_advance, once the values stored so far are in order for other threads. */
pb_status pb_matrix_advance(pb_worker *worker, const pb_matrix_job *job, uint64_t values);

/* Stores what floods from `count` sources or to `count` targets found, from number `first` on, and
 * advances. Their lanes are in a row for each site, or in `costs`' row i for the other side's place
 * i if not `by_site`. */
typedef struct pb_matrix_strip {
    const pb_matrix_block *block;
    unsigned side; /* PB_FORWARD if the lanes are sources */
    size_t first, count;
    pb_rows costs;
    bool by_site;
} pb_matrix_strip;

pb_status pb_matrix_put_strip(pb_worker *worker, const pb_matrix_strip *strip);

/* The block's sources for PB_FORWARD, and the targets for PB_BACKWARD. */
static inline pb_site_list pb_matrix_ends(const pb_matrix_block *block, unsigned side) {
    return side == PB_FORWARD ? block->sources : block->job->targets;
}

static inline size_t pb_matrix_least(size_t a, size_t b) {
    return a < b ? a : b;
}

#endif
