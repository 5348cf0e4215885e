/* Looks for cliffs, and for faces that stand on others. Meshes that were made from voxels have
 * steep slivers and slight overlaps, so only what is large beside those counts. */
#include "mesh/geometry/signs.h"

#include <stdlib.h>

#include "base/box_tree.h"
#include "base/error.h"
#include "mesh/layout.h"

#define COS_70 0.342
#define COS_80 0.174
#define MOST_STEEP_SHARE 0.02 /* of the whole area */

typedef struct floor_check {
    const pb_mesh *mesh;
    pb_face_triangle *triangles;
} floor_check;

static void get_corners(const floor_check *check, size_t triangle, pb_point corners[3]) {
    for (unsigned k = 0; k < 3; k++)
        corners[k] = pb_mesh_plan_vertex(check->mesh, check->triangles[triangle].vertices[k]);
}

/* The largest steep triangle, if steep ones are many or it is a wall in itself; else PB_NO_FACE. */
static uint32_t find_cliff(const floor_check *check, double *cosine) {
    const pb_mesh_info *info = &check->mesh->info;
    double least_wall = fmax(1, sqrt(pb_space_distance_squared(info->low, info->high)) / 200);
    double whole = 0, steep = 0, largest = 0;
    uint32_t cliff = PB_NO_FACE;
    bool has_wall = false;
    for (uint32_t i = 0; i < info->triangles; i++) {
        pb_point at[3];
        get_corners(check, i, at);
        double area = pb_twice_space_area(at[0], at[1], at[2]), longest = 0;
        double plan = pb_plan_turn(at[0], at[1], at[2]);
        whole += area;
        if (plan >= COS_70 * area)
            continue;
        for (unsigned k = 0; k < 3; k++)
            longest = fmax(longest, sqrt(pb_space_distance_squared(at[k], at[(k + 1) % 3])));
        has_wall |= plan < COS_80 * area && area > least_wall * longest;
        steep += area;
        if (area > largest) {
            largest = area;
            cliff = i;
            *cosine = plan / area;
        }
    }
    return has_wall || steep > MOST_STEEP_SHARE * whole ? cliff : PB_NO_FACE;
}

static pb_xy_box triangle_box(const void *check, size_t triangle) {
    pb_point at[3];
    get_corners(check, triangle, at);
    return pb_xy_box_join(pb_xy_box_around(pb_xy_of(at[0]), pb_xy_of(at[1]), 0),
                          pb_xy_box_around(pb_xy_of(at[2]), pb_xy_of(at[2]), 0));
}

/* Whether an edge touches a triangle's surface, a tenth of its own length or more inside. */
static bool edge_meets(pb_point a, pb_point b, const pb_point corners[3], double slack) {
    double margin = fmax(sqrt(pb_plan_distance_squared(a, b)) / 10, 4 * slack), above[2];
    pb_interval part = {0, 1};
    for (unsigned k = 0; k < 3; k++) {
        pb_point from = corners[k], to = corners[(k + 1) % 3];
        double start = pb_plan_turn(from, to, a);
        part = pb_interval_clip(part, start, pb_plan_turn(from, to, b) - start,
                                margin * sqrt(pb_plan_distance_squared(from, to)), INFINITY);
    }
    if (part.from > part.to)
        return false;
    for (unsigned end = 0; end < 2; end++) {
        pb_point at = pb_point_between(a, b, end ? part.to : part.from);
        above[end] = at.z - pb_height_over(corners[0], corners[1], corners[2], at);
    }
    return fmin(above[0], above[1]) <= slack && fmax(above[0], above[1]) >= -slack;
}

static bool share_a_vertex(const pb_face_triangle *one, const pb_face_triangle *other) {
    for (unsigned pair = 0; pair < 9; pair++)
        if (one->vertices[pair / 3] == other->vertices[pair % 3])
            return true;
    return false;
}

/* Another triangle that an edge of this one meets, or PB_NO_FACE. */
static uint32_t find_contact(const floor_check *check, const pb_box_tree *tree, uint32_t triangle) {
    double slack = pb_mesh_seam_width(check->mesh);
    pb_point own[3], corners[3];
    get_corners(check, triangle, own);
    for (unsigned k = 0; k < 3; k++) {
        if (check->triangles[triangle].across[k] / 4 < triangle)
            continue;
        pb_point a = own[k], b = own[(k + 1) % 3];
        pb_box_walk walk = pb_walk_segment(tree, pb_xy_of(a), pb_xy_of(b), 0);
        for (uint32_t other; pb_walk_next(&walk, &other);) {
            if (share_a_vertex(&check->triangles[triangle], &check->triangles[other]))
                continue;
            get_corners(check, other, corners);
            if (edge_meets(a, b, corners, slack))
                return other;
        }
    }
    return PB_NO_FACE;
}

pb_status pb_check_is_floor(const pb_mesh *mesh, const uint32_t *numbers, pb_error *error) {
    floor_check check = {mesh, pb_mesh_triangulate(mesh)};
    pb_box_tree tree = {0};
    pb_status status = PB_OK;
    if (!check.triangles || !pb_box_tree_build(&tree, &check, mesh->info.triangles, triangle_box))
        status = pb_fail_memory(error);
    double cosine = 0;
    uint32_t found = status == PB_OK ? find_cliff(&check, &cosine) : PB_NO_FACE;
    if (found != PB_NO_FACE)
        status = pb_fail(error, PB_ERR_ARGUMENT, "face %u has a slope of %.1f degrees",
                         numbers[check.triangles[found].face], acos(cosine) * 180 / M_PI);
    for (uint32_t i = 0; status == PB_OK && i < mesh->info.triangles; i++)
        if ((found = find_contact(&check, &tree, i)) != PB_NO_FACE)
            status =
                pb_fail(error, PB_ERR_ARGUMENT, "face %u stands on face %u, or runs through it",
                        numbers[check.triangles[i].face], numbers[check.triangles[found].face]);
    free(check.triangles);
    free(tree.nodes);
    return status;
}
