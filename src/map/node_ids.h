/* Gives a graph's nodes their own ids or names. */
#ifndef PB_MAP_NODE_IDS_H
#define PB_MAP_NODE_IDS_H

#include "base/shared_bytes.h"
#include "runtime/node_ids.h"

/* Makes the block from `names`, or from `ids` if that is NULL. Returns PB_ERR_ARGUMENT for one that
 * is empty or repeated, or PB_ERR_MEMORY; release *block even then. */
pb_status pb_make_node_ids(uint32_t sites, const int64_t *ids, const char *const *names,
                           pb_shared_bytes **block, pb_error *error);

typedef struct pb_node_label {
    char text[64];
} pb_node_label;

/* For a message: a node's id, or its name in quotes. */
pb_node_label pb_label_node(const pb_layout *layout, pb_site site);

#endif
