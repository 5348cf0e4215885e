/* The materials of an .obj, which give its faces their costs. */
#ifndef PB_FORMATS_MESH_MATERIALS_H
#define PB_FORMATS_MESH_MATERIALS_H

#include "base/hash_table.h"
#include "formats/mesh/builder.h"

/* A material named this and then a number has that cost, unless the terrain gives it another. */
#define PB_COST_MATERIAL "pathbake_cost_"

/* Starts as all zero. */
typedef struct pb_materials {
    pb_list names; /* char *, each from malloc */
    pb_hash_table by_name;
    pb_list of_faces; /* uint32_t: 1 + the material's index, or 0 before the first `usemtl` */
    uint32_t current;
} pb_materials;

/* These two return false if there is no memory. */
bool pb_materials_use(pb_materials *materials, pb_span name);
bool pb_materials_add_face(pb_materials *materials);

/* Sets the builder's costs, with 0 for a face that is blocked. `terrain` may be NULL. */
pb_status pb_materials_price(const pb_materials *materials, const char *path, const char *terrain,
                             pb_mesh_builder *builder, pb_error *error);

/* Takes the blocked faces out. */
void pb_drop_blocked_faces(pb_mesh_builder *builder);

void pb_materials_free(pb_materials *materials);

#endif
