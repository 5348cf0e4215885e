/* A map's minimum spanning forest, and the paths in it. */
#ifndef PB_INFLUENCE_TREK_SPANNING_TREE_H
#define PB_INFLUENCE_TREK_SPANNING_TREE_H

#include "base/list.h"
#include "influence/trek/edges.h"

/* One for each site. */
typedef struct pb_tree_node {
    pb_site parent; /* a root's is itself */
    uint32_t depth; /* from 1 at a root; 0 on a blocked cell */
} pb_tree_node;

/* Fills `tree`, which starts as all zero. A graph must have coordinates. */
pb_status pb_tree_grow(pb_worker *worker, const pb_edges *edges, pb_tree_node *tree);

/* Replaces `path` with the sites from one open site to another; with none, if they are in different
 * trees. Returns PB_ERR_MEMORY. */
pb_status pb_tree_path(const pb_tree_node *tree, pb_site from, pb_site to, pb_list *path);

#endif
