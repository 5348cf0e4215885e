/* The hub labels of an exact table. Each node has its cost to a few hubs, such that any two share
 * one on a shortest path. The triangles have labels of their own, which give a move from any of
 * them to any other. */
#ifndef PB_RUNTIME_MESH_LABELS_H
#define PB_RUNTIME_MESH_LABELS_H

#include "runtime/mesh/sight.h"

/* A label's entries are in three parts, by how the way to the hub leaves the node: by its right
 * cone, by either, or by its left. Each part is in the order of its hubs. */
enum { PB_LABEL_PARTS = 3, PB_LABEL_ENTRY_BYTES = 8 };

typedef struct pb_mesh_labels {
    /* The labels are the nodes' outward ones, then the triangles', and then the inward ones unless
     * they are the same. These two give where the latter groups start. */
    uint32_t of_triangles, inward;
    uint32_t entry_count;
    const uint8_t *first; /* entry, by part of each label, and one more */
    const uint8_t *hubs;  /* by entry: the hub, and the cost as a float */
    const uint8_t
        *steps; /* by entry: its own node, and the next node's entry; its own at the hub */
} pb_mesh_labels;

/* The best way between two places: by these entries of a hub, round one corner, or straight. What
 * does not apply is PB_NO_ENTRY. */
typedef struct pb_meeting {
    double cost; /* as seen from above; infinite if there is no way */
    uint32_t outward, inward, corner;
} pb_meeting;

#define PB_NO_ENTRY UINT32_MAX

pb_meeting pb_labels_meet(const pb_mesh_view *view, const pb_mesh_sight *sight,
                          const pb_mesh_labels *labels, const pb_mesh_place ends[2]);

/* As pb_mesh_table_path, for ends that have been located. */
pb_answer pb_labels_path(const pb_mesh_view *view, const pb_mesh_sight *sight,
                         const pb_mesh_labels *labels, const pb_mesh_place ends[2],
                         pb_point *points, size_t capacity);

/* As pb_mesh_move. */
unsigned pb_labels_move(const pb_mesh_view *view, const pb_mesh_labels *labels, uint32_t from,
                        uint32_t goal);

#endif
