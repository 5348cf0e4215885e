/* The columns that make a row of an edge list, of links or of forbidden moves go both ways. */
#ifndef PB_FORMATS_GRAPH_ARC_WAYS_H
#define PB_FORMATS_GRAPH_ARC_WAYS_H

#include <pathbake/map.h>

#include "text/csv_table.h"

/* Positions among the fields; SIZE_MAX where the file has no such column. */
typedef struct pb_arc_ways {
    size_t cost, reverse_cost;
    size_t type;      /* Gephi's, which may say "undirected" */
    size_t flag;      /* true or false */
    const char *name; /* the flag's */
    bool true_is_both;
} pb_arc_ways;

/* Call while the header is the current row. Without a `cost` position, every arc costs 1. */
pb_status pb_find_arc_ways(const pb_csv_table *table, size_t cost, pb_arc_ways *ways,
                           pb_error *error);

/* Gives the current row's arcs between two ends: none, one or two. */
pb_status pb_read_arcs(const pb_csv_table *table, const pb_arc_ways *ways, pb_site from, pb_site to,
                       pb_arc arcs[2], size_t *count, pb_error *error);

#endif
