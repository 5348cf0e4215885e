/* The ends of an edge list's arcs, which only the whole file shows to be numbers, ids or names. */
#ifndef PB_FORMATS_GRAPH_NODE_ENDS_H
#define PB_FORMATS_GRAPH_NODE_ENDS_H

#include "formats/map_source.h"

/* Starts as all zero. */
typedef struct pb_node_ends {
    bool numbered;       /* by first use, for `named_nodes` */
    pb_node_names words; /* all ends but the plain small numbers */
    pb_list lonely;      /* pb_arc: the rows that gave no arc */
    pb_error doubt;      /* about the first end that a spreadsheet may have rounded */
    pb_error grouped;    /* about the first that is written as 1,234 is */
} pb_node_ends;

/* Gives an end a mark, which stands for its site until the file has been read. */
pb_status pb_mark_end(pb_node_ends *ends, pb_text *text, pb_span word, const char *column,
                      pb_site *mark, pb_error *error);

/* Sets the source's layout and ids, and turns the marks in `arcs` into sites. */
pb_status pb_settle_ends(pb_node_ends *ends, const char *path, pb_list *arcs, pb_map_source *source,
                         pb_error *error);

void pb_node_ends_free(pb_node_ends *ends);

/* Whether it is a whole number that has lost its last digits, as 1.23457E+11 has. */
bool pb_id_is_rounded(pb_span word);

#define PB_ROUNDED_ID ", an id that has lost its last digits; export the column as text"

#endif
