/* Joins a mesh's faces where they share an edge, and numbers its components. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "base/hash_table.h"
#include "mesh/mesh.h"

/* One face's use of an edge. */
typedef struct side {
    uint32_t face, corner;
} side;

#define NO_SIDE UINT32_MAX

/* Finds a side by its two ends, in order. */
typedef struct side_table {
    const pb_mesh *mesh;
    pb_hash_table corners;
    uint32_t *faces; /* by corner */
} side_table;

static uint32_t side_end(const pb_mesh *mesh, side of) {
    return mesh->corners[pb_mesh_next_corner(mesh, of.face, of.corner)];
}

static uint64_t hash_ends(uint32_t from, uint32_t to) {
    return pb_hash_integer(0, (uint64_t)from << 32 | to);
}

/* The side that runs between these vertices; its face is NO_SIDE if there is none. */
static side find_side(const side_table *table, uint32_t from, uint32_t to) {
    pb_lookup lookup = pb_hash_table_find(&table->corners, hash_ends(from, to));
    while (pb_lookup_next(&lookup)) {
        side at = {table->faces[lookup.item], lookup.item};
        if (table->mesh->corners[at.corner] == from && side_end(table->mesh, at) == to)
            return at;
    }
    return (side){NO_SIDE, 0};
}

static pb_status enter_sides(const side_table *table, const pb_mesh_source *source,
                             pb_error *error) {
    const pb_mesh *mesh = table->mesh;
    for (side at = {0, 0}; at.face < mesh->info.faces; at.face++)
        for (; at.corner < mesh->first_corner[at.face + 1]; at.corner++) {
            uint32_t from = mesh->corners[at.corner], to = side_end(mesh, at);
            side same = find_side(table, from, to);
            if (same.face == NO_SIDE) {
                table->faces[at.corner] = at.face;
                pb_hash_table_add(&table->corners, hash_ends(from, to), at.corner);
                continue;
            }
            unsigned long long face = pb_source_face_number(source, at.face),
                               other = pb_source_face_number(source, same.face);
            uint32_t third = find_side(table, to, from).face;
            if (third != NO_SIDE)
                return pb_fail(error, PB_ERR_ARGUMENT,
                               "face %llu is non-manifold: faces %llu and %llu already share one "
                               "of its edges",
                               face, other, pb_source_face_number(source, third));
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "face %llu is non-manifold: face %llu lies on the same side of an edge "
                           "that they share",
                           face, other);
        }
    return PB_OK;
}

static pb_status match_sides(pb_mesh *mesh, const side_table *table, const pb_mesh_source *source,
                             pb_error *error) {
    for (side at = {0, 0}; at.face < mesh->info.faces; at.face++)
        for (; at.corner < mesh->first_corner[at.face + 1]; at.corner++) {
            side across = find_side(table, side_end(mesh, at), mesh->corners[at.corner]);
            uint32_t *neighbour = &mesh->neighbours[at.corner];
            if (!source->neighbours)
                *neighbour = across.face;
            else if (*neighbour != PB_NO_FACE && *neighbour != across.face)
                return pb_fail(error, PB_ERR_ARGUMENT,
                               "face %llu names a neighbour that does not share that edge",
                               pb_source_face_number(source, at.face));
            else if (across.face != NO_SIDE && mesh->neighbours[across.corner] == PB_NO_FACE)
                *neighbour = PB_NO_FACE;
        }
    return PB_OK;
}

/* `stack` has room for every face. */
static void number_components(pb_mesh *mesh, uint32_t *stack) {
    memset(mesh->components, 0xff, mesh->info.faces * sizeof *mesh->components);
    for (uint32_t first = 0; first < mesh->info.faces; first++) {
        if (mesh->components[first] != UINT32_MAX)
            continue;
        uint32_t component = mesh->components[first] = mesh->info.components++;
        stack[0] = first;
        for (size_t count = 1; count > 0;) {
            pb_face face = pb_mesh_face(mesh, stack[--count]);
            for (uint32_t i = 0; i < face.corner_count; i++) {
                uint32_t next = face.neighbours[i];
                if (next != PB_NO_FACE && mesh->components[next] == UINT32_MAX) {
                    mesh->components[next] = component;
                    stack[count++] = next;
                }
            }
        }
    }
}

pb_status pb_mesh_join(pb_mesh *mesh, const pb_mesh_source *source, pb_error *error) {
    side_table table = {.mesh = mesh};
    bool has_room = PB_RESIZE(table.faces, mesh->info.corners) &&
                    pb_hash_table_reserve(&table.corners, mesh->info.corners);
    pb_status status = has_room ? PB_OK : pb_fail_memory(error);
    if (status == PB_OK)
        status = enter_sides(&table, source, error);
    if (status == PB_OK)
        status = match_sides(mesh, &table, source, error);
    if (status == PB_OK)
        number_components(mesh, table.faces);
    free(table.faces);
    free(table.corners.slots);
    return status;
}

bool pb_mesh_add_walls(pb_mesh *mesh, const bool *walls) {
    uint32_t *stack = calloc((size_t)mesh->info.faces + 1, sizeof *stack);
    if (!stack)
        return false;
    for (uint32_t face = 0, corner = 0; face < mesh->info.faces; face++)
        for (; corner < mesh->first_corner[face + 1]; corner++)
            if (walls[corner] && mesh->neighbours[corner] != PB_NO_FACE) {
                mesh->neighbours[pb_mesh_twin_corner(mesh, face, corner)] = PB_NO_FACE;
                mesh->neighbours[corner] = PB_NO_FACE;
            }
    mesh->info.components = 0;
    number_components(mesh, stack);
    free(stack);
    return true;
}
