/* Makes the hub labels of an exact table, as runtime/mesh/labels.h reads them. */
#ifndef PB_BAKE_MESH_LABELS_H
#define PB_BAKE_MESH_LABELS_H

#include "mesh/sight/graph.h"

typedef struct pb_mesh_labelling {
    pb_sight_graph graph;
    pb_list first, hubs, steps; /* of little-endian items: 4 bytes in the first, and then 8 */
} pb_mesh_labelling;

/* `view` is the mesh's layout. Takes a zeroed labelling, which is to be freed on failure too. */
pb_status pb_label_mesh(pb_worker *worker, const pb_mesh *mesh, const pb_mesh_view *view,
                        pb_mesh_labelling *labelling);

void pb_mesh_labelling_free(pb_mesh_labelling *labelling);

#endif
