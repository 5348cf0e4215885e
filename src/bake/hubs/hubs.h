/* Hub labels for any weighted graph (Akiba, Iwata and Yoshida, 2013).
 *
 * The nodes are ranked, and a node's label lists each hub that outranks every other node on every
 * shortest path between the two. So the weight from u to v is the least sum over the hubs that u's
 * outward label and v's inward label share, and there is no path if they share none. Every node on
 * the way to a hub lists that hub too, so the nodes that list it form a tree of shortest paths. */
#ifndef PB_BAKE_HUBS_HUBS_H
#define PB_BAKE_HUBS_HUBS_H

#include <pathbake/engine.h>

#include "kernels/steps.h"

/* Each weight is above 0, and no path without loops weighs as much as PB_WEIGHT_FAR. */
typedef struct pb_hub_graph {
    uint32_t nodes;
    const uint32_t *first; /* arc, by tail, and one more */
    const uint32_t *head;
    const pb_weight *weight;
    bool symmetric; /* each weight between two nodes is the same both ways */

    /* By arc, or NULL. Searches do not go on from an arc to one whose `starts` shares a bit with
     * its `ends`, which is much quicker where most turns are detours. The labels then give the
     * weight between two nodes if none of their shortest paths has such a turn, and otherwise no
     * less; and they need not be the smallest for their order. */
    const uint8_t *starts, *ends;

    /* In all the labels, or 0 for no limit. Each takes about 45 bytes while they are made. */
    uint64_t most_entries;

    bool shows_no_progress;

    /* Or NULL. It is called for one range of ranks after another, once their trees are final, and
     * may take those. It runs beside the labelling, whose searches leave some workers idle. */
    pb_range_fn use_trees;
    void *context;
} pb_hub_graph;

typedef enum pb_hub_way {
    PB_TO_HUB,   /* outward */
    PB_FROM_HUB, /* inward */
} pb_hub_way;

typedef struct pb_hub_entry {
    pb_weight weight;
    uint32_t hub;    /* its rank, from 0 for the most important */
    uint32_t member; /* the node's place in that hub's tree */
} pb_hub_entry;

/* By rising `hub`. The last entry is the node itself. */
typedef struct pb_hub_label {
    pb_hub_entry *entries;
    uint32_t count;
} pb_hub_label;

typedef struct pb_hub_member {
    pb_weight weight;
    uint32_t node;
    uint32_t parent; /* the member one arc nearer to the hub */
} pb_hub_member;

/* Parents come first. Member 0 is the hub, and its own parent. */
typedef struct pb_hub_tree {
    pb_hub_member *members;
    uint32_t count;
} pb_hub_tree;

/* On a symmetric graph both ways are the same arrays. */
typedef struct pb_hubs {
    uint32_t nodes;
    unsigned ways;           /* 1 on a symmetric graph, and otherwise 2 */
    uint32_t *order;         /* the node of each rank */
    pb_hub_label *labels[2]; /* by way, and node */
    pb_hub_tree *trees[2];   /* by way, and rank */
} pb_hubs;

/* The result depends on the graph alone. It advances the current stage by PB_HUB_PROGRESS units in
 * all. Returns PB_ERR_MEMORY, also past `most_entries`, or the run's failure. Free the hubs
 * afterwards, on failure too. */
pb_status pb_label_hubs(pb_worker *worker, const pb_hub_graph *graph, pb_hubs *hubs);
void pb_hubs_free(pb_hubs *hubs);

enum { PB_HUB_PROGRESS = 1000 };

#endif
