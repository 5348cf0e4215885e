/* What an open table of cut labels keeps beside its map. */
#ifndef PB_RUNTIME_CUTS_VIEW_H
#define PB_RUNTIME_CUTS_VIEW_H

#include <stdbool.h>

#include "runtime/cuts/format.h"

typedef struct pb_cuts_view {
    const uint8_t *nodes, *zones, *node_fronts, *fronts;
    const uint8_t *labels[2];  /* by side: costs from the node, and costs to it */
    const uint8_t *first_arcs; /* NULL if the table has labels alone */
    const uint8_t *heads, *weights, *pieces, *pairs, *runs;
    uint64_t label_lanes; /* on each side */
    uint32_t front_count, arc_count, pair_count, run_count;
    uint32_t slots, zone_limit;
    unsigned sides, lane_bytes, run_width, tie_bits;
    bool all_labelled;
} pb_cuts_view;

#endif
