/* Makes a mesh from a caller's faces: checks them, welds their vertices and winds them one way. */
#include "mesh/mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "base/hash_table.h"
#include "base/sized.h"

#define UNUSED_VERTEX UINT32_MAX

/* The sine by which a corner may bend inwards. Files round their coordinates, so a vertex in the
 * middle of a straight side is seldom exactly on it. */
static const double BEND_TOLERANCE = 1e-4;

void pb_mesh_destroy(pb_mesh *mesh) {
    if (!mesh)
        return;
    free(mesh->vertices);
    free(mesh->first_corner);
    free(mesh->corners);
    free(mesh->neighbours);
    free(mesh->components);
    free(mesh->costs);
    free(mesh->links);
    free(mesh);
}

static uint32_t face_size(const pb_mesh_source *source, uint32_t face) {
    return source->face_sizes ? source->face_sizes[face] : 3;
}

static pb_status count_corners(const pb_mesh_source *source, uint32_t *count, pb_error *error) {
    uint64_t total = 0;
    for (uint32_t face = 0; face < source->face_count && total <= PB_MAX_MESH_CORNERS; face++) {
        uint32_t size = face_size(source, face);
        if (size < 3)
            return pb_fail(error, PB_ERR_ARGUMENT, "face %llu is degenerate: it has %u corners",
                           pb_source_face_number(source, face), size);
        if (size > PB_MAX_FACE_CORNERS)
            return pb_fail(error, PB_ERR_LIMIT, "face %llu has %u corners; the limit is %d",
                           pb_source_face_number(source, face), size, PB_MAX_FACE_CORNERS);
        total += size;
    }
    if (total > PB_MAX_MESH_CORNERS || source->vertex_count > PB_MAX_MESH_CORNERS)
        return pb_fail(error, PB_ERR_LIMIT, "a mesh may have %u corners, and as many vertices",
                       PB_MAX_MESH_CORNERS);
    *count = (uint32_t)total;
    return PB_OK;
}

/* Adding 0 turns -0 into 0, so that equal places have equal bytes. */
static pb_point source_vertex(const pb_mesh_source *source, uint32_t vertex) {
    pb_point point = source->vertices[vertex];
    return (pb_point){point.x + 0.0, point.y + 0.0, source->up == PB_UP_FLAT ? 0 : point.z + 0.0};
}

/* Fills `first_corner`, and sets `welded` to 0 for each vertex that a face uses. */
static pb_status mark_vertices(pb_mesh *mesh, const pb_mesh_source *source, uint32_t *welded,
                               pb_error *error) {
    uint32_t corner = 0;
    for (uint32_t face = 0; face < source->face_count; face++) {
        mesh->first_corner[face + 1] = corner + face_size(source, face);
        for (; corner < mesh->first_corner[face + 1]; corner++) {
            uint32_t vertex = source->corners[corner];
            if (vertex >= source->vertex_count)
                return pb_fail(error, PB_ERR_ARGUMENT,
                               "face %llu has the vertex index %u, but there are %u vertices",
                               pb_source_face_number(source, face), vertex, source->vertex_count);
            pb_point at = source_vertex(source, vertex);
            if (!(fabs(at.x) <= PB_MAX_COORDINATE && fabs(at.y) <= PB_MAX_COORDINATE &&
                  fabs(at.z) <= PB_MAX_COORDINATE))
                return pb_fail(error, PB_ERR_ARGUMENT,
                               "face %llu has a vertex at %g,%g,%g; coordinates must be within %g",
                               pb_source_face_number(source, face), at.x, at.y, at.z,
                               PB_MAX_COORDINATE);
            welded[vertex] = 0;
        }
    }
    return PB_OK;
}

static bool same_place(pb_point a, pb_point b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* The number of the mesh's vertex at a point, which is added if it is new. */
static uint32_t vertex_at(pb_mesh *mesh, const pb_hash_table *table, pb_point at) {
    uint64_t hash = pb_hash_double(pb_hash_double(pb_hash_double(0, at.x), at.y), at.z);
    pb_lookup lookup = pb_hash_table_find(table, hash);
    while (pb_lookup_next(&lookup))
        if (same_place(mesh->vertices[lookup.item], at))
            return lookup.item;
    pb_lookup_add(&lookup, mesh->info.vertices);
    mesh->vertices[mesh->info.vertices] = at;
    return mesh->info.vertices++;
}

static pb_status weld(pb_mesh *mesh, const pb_mesh_source *source, pb_error *error) {
    pb_hash_table table = {0};
    uint32_t *welded = NULL;
    if (!PB_RESIZE(welded, source->vertex_count) ||
        !pb_hash_table_reserve(&table, source->vertex_count)) {
        free(welded);
        return pb_fail_memory(error);
    }
    memset(welded, 0xff, source->vertex_count * sizeof *welded);
    pb_status status = mark_vertices(mesh, source, welded, error);
    for (uint32_t vertex = 0; status == PB_OK && vertex < source->vertex_count; vertex++)
        if (welded[vertex] != UNUSED_VERTEX)
            welded[vertex] = vertex_at(mesh, &table, source_vertex(source, vertex));
    for (uint32_t corner = 0; status == PB_OK && corner < mesh->info.corners; corner++)
        mesh->corners[corner] = welded[source->corners[corner]];
    free(welded);
    free(table.slots);
    return status;
}

static void reverse(uint32_t *items, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        uint32_t item = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = item;
    }
}

static double twice_area(const pb_mesh *mesh, const uint32_t *corners, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 2; i < count; i++)
        sum += pb_plan_turn(pb_mesh_plan_vertex(mesh, corners[0]),
                            pb_mesh_plan_vertex(mesh, corners[i - 1]),
                            pb_mesh_plan_vertex(mesh, corners[i]));
    return sum;
}

static bool heads_north(pb_point from, pb_point to) {
    return to.y > from.y || (to.y == from.y && to.x > from.x);
}

/* What is wrong with a face whose area is not negative, or NULL. */
static const char *face_fault(const pb_mesh *mesh, const uint32_t *corners, uint32_t count,
                              double area) {
    for (uint32_t i = 1; i < count; i++)
        for (uint32_t before = 0; before < i; before++)
            if (corners[before] == corners[i])
                return "degenerate: it has two corners at one place";
    if (area == 0)
        return mesh->info.up == PB_UP_FLAT ? "degenerate: it has no area"
               : mesh->info.up == PB_UP_Y
                   ? "degenerate: it has no area as seen from above, with y up"
                   : "degenerate: it has no area as seen from above, with z up";
    int rounds = 0; /* how often the heading swings through east, counter-clockwise */
    for (uint32_t i = 0; count > 3 && i < count; i++) {
        pb_point a = pb_mesh_plan_vertex(mesh, corners[i]);
        pb_point b = pb_mesh_plan_vertex(mesh, corners[(i + 1) % count]);
        pb_point c = pb_mesh_plan_vertex(mesh, corners[(i + 2) % count]);
        if (a.x == b.x && a.y == b.y)
            return "degenerate: one of its corners is right above another";
        double onwards = (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y);
        double turn = pb_plan_turn(a, b, c);
        if (turn <= 0 && -turn > BEND_TOLERANCE * onwards &&
            (onwards <= 0 ||
             -turn > 3 * pb_mesh_seam_width(mesh) * sqrt(pb_plan_distance_squared(a, c))))
            return "not convex";
        if (turn > BEND_TOLERANCE * onwards)
            rounds += !heads_north(a, b) && heads_north(b, c);
        else if (c.x > b.x)
            rounds += heads_north(b, c) - heads_north(a, b);
    }
    return rounds > 1 ? "not convex: it crosses itself" : NULL;
}

static pb_status wind_faces(pb_mesh *mesh, const pb_mesh_source *source, pb_error *error) {
    for (uint32_t face = 0; face < mesh->info.faces; face++) {
        uint32_t first = mesh->first_corner[face], count = mesh->first_corner[face + 1] - first;
        uint32_t *corners = mesh->corners + first;
        double area = twice_area(mesh, corners, count) / 2;
        if (area < 0) {
            reverse(corners + 1, count - 1);
            reverse(mesh->neighbours + first, count);
        }
        const char *fault = face_fault(mesh, corners, count, fabs(area));
        if (fault)
            return pb_fail(error, PB_ERR_ARGUMENT, "face %llu is %s",
                           pb_source_face_number(source, face), fault);
        mesh->info.area += fabs(area);
    }
    return PB_OK;
}

static void measure_box(pb_mesh *mesh) {
    pb_point *low = &mesh->info.low, *high = &mesh->info.high;
    for (uint32_t vertex = 0; vertex < mesh->info.vertices; vertex++) {
        pb_point at = mesh->vertices[vertex];
        if (vertex == 0)
            *low = *high = at;
        *low = (pb_point){fmin(low->x, at.x), fmin(low->y, at.y), fmin(low->z, at.z)};
        *high = (pb_point){fmax(high->x, at.x), fmax(high->y, at.y), fmax(high->z, at.z)};
    }
}

static pb_mesh *allocate(const pb_mesh_source *source, uint32_t corners) {
    pb_mesh *mesh = calloc(1, sizeof *mesh);
    if (!mesh)
        return NULL;
    mesh->info = (pb_mesh_info){.size = sizeof mesh->info,
                                .up = source->up,
                                .faces = source->face_count,
                                .corners = corners,
                                .triangles = corners - 2 * source->face_count};
    mesh->vertices = calloc(source->vertex_count + 1, sizeof *mesh->vertices);
    mesh->first_corner = calloc(source->face_count + 1, sizeof(uint32_t));
    mesh->components = calloc(source->face_count + 1, sizeof(uint32_t));
    mesh->corners = calloc(corners + 1, sizeof(uint32_t));
    mesh->neighbours = calloc(corners + 1, sizeof(uint32_t));
    if (mesh->vertices && mesh->first_corner && mesh->components && mesh->corners &&
        mesh->neighbours)
        return mesh;
    pb_mesh_destroy(mesh);
    return NULL;
}

static pb_status take_costs(pb_mesh *mesh, const pb_mesh_source *source, pb_error *error) {
    for (uint32_t face = 0; source->face_costs && face < source->face_count; face++) {
        double cost = source->face_costs[face];
        if (!(cost >= 1 / PB_MAX_COORDINATE && cost <= PB_MAX_COORDINATE))
            return pb_fail(error, PB_ERR_ARGUMENT, "face %llu has the cost %g; it must be %g to %g",
                           pb_source_face_number(source, face), cost, 1 / PB_MAX_COORDINATE,
                           PB_MAX_COORDINATE);
        mesh->info.has_costs |= cost != 1;
    }
    if (!mesh->info.has_costs || !source->face_costs)
        return PB_OK;
    if (!PB_RESIZE(mesh->costs, source->face_count))
        return pb_fail_memory(error);
    memcpy(mesh->costs, source->face_costs, source->face_count * sizeof *mesh->costs);
    return PB_OK;
}

static pb_status take_links(pb_mesh *mesh, const pb_mesh_source *source, pb_error *error) {
    if (source->link_count && !source->links)
        return pb_fail(error, PB_ERR_ARGUMENT, "a mesh's source lacks its links");
    size_t bad;
    pb_status status = pb_mesh_add_links(mesh, source->links, source->link_count, -1, &bad, error);
    if (status == PB_ERR_ARGUMENT)
        pb_prefix_error(error, "link %zu", bad);
    return status;
}

pb_status pb_mesh_create(const pb_mesh_source *given, pb_mesh **mesh, pb_error *error) {
    *mesh = NULL;
    pb_mesh_source source = {.size = sizeof source};
    pb_copy_sized(&source, given);
    if (!given || given->size < offsetof(pb_mesh_source, face_sizes))
        return pb_fail(error, PB_ERR_ARGUMENT, "a mesh's source must have its size set");
    if ((unsigned)source.up > PB_UP_Z)
        return pb_fail(error, PB_ERR_ARGUMENT, "%d is not an up axis", (int)source.up);
    if ((source.face_count && !source.corners) || (source.vertex_count && !source.vertices))
        return pb_fail(error, PB_ERR_ARGUMENT, "a mesh's source lacks its vertices or corners");
    uint32_t corners;
    pb_status status = count_corners(&source, &corners, error);
    if (status != PB_OK)
        return status;
    pb_mesh *made = allocate(&source, corners);
    if (!made)
        return pb_fail_memory(error);
    if (source.neighbours)
        memcpy(made->neighbours, source.neighbours, corners * sizeof(uint32_t));
    status = weld(made, &source, error);
    measure_box(made);
    if (status == PB_OK)
        status = wind_faces(made, &source, error);
    if (status == PB_OK)
        status = pb_mesh_join(made, &source, error);
    if (status == PB_OK)
        status = take_costs(made, &source, error);
    if (status == PB_OK)
        status = take_links(made, &source, error);
    if (status != PB_OK) {
        pb_mesh_destroy(made);
        return status;
    }
    *mesh = made;
    return PB_OK;
}

void pb_mesh_describe(const pb_mesh *mesh, pb_mesh_info *info) {
    pb_copy_sized(info, &mesh->info);
}

const pb_point *pb_mesh_vertices(const pb_mesh *mesh) {
    return mesh->vertices;
}

const double *pb_mesh_face_costs(const pb_mesh *mesh) {
    return mesh->costs;
}

const pb_mesh_link *pb_mesh_links(const pb_mesh *mesh) {
    return mesh->links;
}

pb_face pb_mesh_face(const pb_mesh *mesh, uint32_t face) {
    if (face >= mesh->info.faces)
        return (pb_face){0};
    uint32_t first = mesh->first_corner[face];
    return (pb_face){mesh->first_corner[face + 1] - first, mesh->components[face],
                     mesh->corners + first, mesh->neighbours + first};
}
