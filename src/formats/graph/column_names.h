/* What a column's name says of it, in the vocabularies of graph and GIS tools. */
#ifndef PB_FORMATS_GRAPH_COLUMN_NAMES_H
#define PB_FORMATS_GRAPH_COLUMN_NAMES_H

#include "base/span.h"

typedef enum pb_column_role {
    PB_COLUMN_OTHER,
    PB_COLUMN_LABEL,  /* such as id: surely no cost */
    PB_COLUMN_COST,   /* has the word cost, weight or impedance */
    PB_COLUMN_AMOUNT, /* a length or a time, which may serve as the cost */
    PB_COLUMN_TYPE,   /* Gephi's: a few of its values mean both ways */
    /* Directions */
    PB_COLUMN_ONEWAY,    /* true is forward, with the codes of OpenStreetMap and its exports */
    PB_COLUMN_DIRECTED,  /* true is forward */
    PB_COLUMN_TWO_WAY,   /* true is both ways */
    PB_COLUMN_DIRECTION, /* holds words */
    PB_COLUMN_UNCLEAR,   /* such as oneway:bicycle, which only may give the direction */
} pb_column_role;

typedef struct pb_column_name {
    pb_column_role role;
    bool reverse;  /* a cost or amount of the way back, such as reverse_cost or TF_Minutes */
    char stem[64]; /* its words in lower case, without those for a side: cost, or minutes */
} pb_column_name;

pb_column_name pb_read_column_name(pb_span name);

/* Whether `word` is one of `words`, which are in lower case with a space after each. */
bool pb_is_among(pb_span word, const char *words);

#endif
