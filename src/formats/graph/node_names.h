/* The names of a graph's nodes, numbered in the order of their first use. */
#ifndef PB_FORMATS_GRAPH_NODE_NAMES_H
#define PB_FORMATS_GRAPH_NODE_NAMES_H

#include <pathbake/query.h>

#include "base/hash_table.h"
#include "base/list.h"
#include "base/span.h"

/* Starts as all zero. */
typedef struct pb_node_names {
    pb_list bytes;  /* char: each name with its NUL */
    pb_list starts; /* size_t, by site */
    pb_hash_table sites;
} pb_node_names;

/* The site of a name, which is added if it is new; PB_NO_SITE when out of memory. */
pb_site pb_node_names_site(pb_node_names *names, pb_span name);

/* NULL past the last. */
const char *pb_node_names_at(const pb_node_names *names, size_t site);

void pb_node_names_free(pb_node_names *names);

#endif
