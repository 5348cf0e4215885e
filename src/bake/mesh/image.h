/* The bytes of a mesh's table. */
#ifndef PB_BAKE_MESH_IMAGE_H
#define PB_BAKE_MESH_IMAGE_H

#include <pathbake/mesh_bake.h>

#include "bake/mesh/labels.h"
#include "bake/mesh/moves.h"

typedef struct pb_mesh_contents {
    pb_mesh_bake_options options; /* with a method chosen */
    const pb_mesh *mesh;          /* that was laid out */
    pb_mesh_layout layout;
    pb_mesh_labelling labels; /* with PB_TABLE_CORNERS */
    pb_move_changes changes;  /* with PB_TABLE_MOVES */
} pb_mesh_contents;

typedef struct pb_mesh_image {
    uint8_t *bytes; /* from malloc */
    size_t size;
} pb_mesh_image;

/* Returns PB_ERR_LIMIT, or PB_ERR_MEMORY, as it does for a table of more than `most_bytes`. */
pb_status pb_mesh_image_make(const pb_mesh_contents *contents, size_t most_bytes,
                             pb_mesh_image *image, pb_error *error);

#endif
