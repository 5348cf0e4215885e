/* Bakes cut labels: a dissection's tree, its arcs, and the labels that sweeping them gives. */
#ifndef PB_BAKE_CUTS_CUTS_H
#define PB_BAKE_CUTS_CUTS_H

#include "bake/job.h"
#include "hierarchy/dissection.h"
#include "runtime/cuts/format.h"

extern const pb_label_baker pb_cuts_baker;

/* A front, in an array with parents before their children. */
typedef struct pb_listed_front {
    const pb_front *front;
    uint32_t parent;      /* the nearest above it with nodes of its own, or else the root */
    uint32_t slot, begin; /* as in `front`, for walks up the tree */
    uint32_t zone;
    uint32_t label;     /* where its labels start, or PB_UNLABELLED */
    uint32_t first_arc; /* these three count those of the fronts before it */
    uint32_t first_pair, first_run;
} pb_listed_front;

/* A section's little-endian items, from pb_pages_alloc. */
typedef struct pb_cuts_image {
    uint8_t *bytes;
    uint64_t count;
    unsigned width;
} pb_cuts_image;

typedef struct pb_cuts_bake {
    const pb_bake_job *job;
    pb_table_writer *writer;
    uint64_t map_bytes; /* of the table, outside these sections */
    pb_arc_graph graph;
    pb_arc_graph narrowed; /* its survey, which ends while it is dissected */
    pb_dissection whole;
    unsigned lane_bytes, zone_bits;
    pb_listed_front *fronts;
    const uint32_t *node_at; /* by position */
    uint32_t arc_count;
    uint64_t label_lanes; /* on each side */
    pb_cuts_image images[PB_CUTS_SECTIONS];
} pb_cuts_bake;

/* Returns NULL if there is no memory. */
uint8_t *pb_take_image(pb_cuts_bake *bake, pb_cuts_section section, uint64_t count, unsigned width);
void pb_drop_image(pb_cuts_bake *bake, pb_cuts_section section);

/* Makes the sections of the arcs, with the moves that each stands for. */
pb_status pb_pack_arcs(pb_worker *worker, pb_cuts_bake *bake);

/* Makes the labels of the fronts that are to have them. */
pb_status pb_sweep_labels(pb_worker *worker, pb_cuts_bake *bake);

pb_status pb_forecast_cuts(const pb_bake_job *job, pb_forecast *forecast, pb_error *error);

/* The narrowest lane that holds every shortest path of a graph that has been surveyed. */
static inline unsigned pb_lane_bytes_for(const pb_arc_graph *graph) {
    return graph->wide ? 8 : graph->path_bound < pb_no_path_lane(2) ? 2 : 4;
}

/* The most bytes that the job's table should give to labels, if its other sections take `rest`. */
uint64_t pb_label_budget(const pb_bake_job *job, uint64_t rest);

/* Whether labels are enough to find a path quickly, with no arcs. */
bool pb_labels_suffice(const pb_arc_graph *graph);

static inline const pb_listed_front *pb_listed_half(const pb_listed_front *at, unsigned half) {
    return at + 1 + (half ? at->front->halves[0].fronts : 0);
}

/* The front above this one, or itself, that has the slot. */
static inline const pb_listed_front *pb_front_with_slot(const pb_cuts_bake *bake,
                                                        const pb_listed_front *at, uint32_t slot) {
    while (slot < at->slot)
        at = bake->fronts + at->parent;
    return at;
}

#endif
