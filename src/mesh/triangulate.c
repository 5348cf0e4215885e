/* Divides a mesh's convex faces into triangles, by clipping ears. */
#include <stdlib.h>

#include "mesh/layout.h"

/* A corner of what is left of a face, and the edge that starts there. */
typedef struct rim_corner {
    pb_point point;
    uint32_t vertex;
    uint32_t corner; /* the mesh's, if the edge is one of the face's own */
    pb_side clipped; /* otherwise the ear's side; PB_WALL for an edge of the face */
} rim_corner;

typedef struct divider {
    pb_face_triangle *triangles;
    uint32_t count;
    pb_side *side_of_corner;
    rim_corner rim[PB_MAX_FACE_CORNERS];
} divider;

/* The ear that leaves the fattest shapes on both sides of its cut. So neither is ever flat, though
 * a face may have corners in the middle of a straight side. */
static uint32_t best_ear(const rim_corner *rim, uint32_t count) {
    double whole = 0, best_score = -INFINITY;
    for (uint32_t i = 2; i < count; i++)
        whole += pb_plan_turn(rim[0].point, rim[i - 1].point, rim[i].point);
    uint32_t best = 1;
    for (uint32_t i = 0; i < count; i++) {
        pb_point before = rim[(i + count - 1) % count].point, after = rim[(i + 1) % count].point;
        double ear = pb_plan_turn(before, rim[i].point, after);
        double score = fmin(ear, whole - ear) / pb_plan_distance_squared(before, after);
        if (score > best_score) {
            best_score = score;
            best = i;
        }
    }
    return best;
}

static void take_edge(divider *work, pb_side side, const rim_corner *edge) {
    work->triangles[side / 4].across[side % 4] = edge->clipped;
    if (edge->clipped == PB_WALL)
        work->side_of_corner[edge->corner] = side;
    else
        work->triangles[edge->clipped / 4].across[edge->clipped % 4] = side;
}

static void divide_face(divider *work, const pb_mesh *mesh, uint32_t face) {
    rim_corner *rim = work->rim;
    uint32_t first = mesh->first_corner[face], count = mesh->first_corner[face + 1] - first;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t vertex = mesh->corners[first + i];
        rim[i] = (rim_corner){pb_mesh_plan_vertex(mesh, vertex), vertex, first + i, PB_WALL};
    }
    for (; count >= 3; count--) {
        uint32_t ear = count == 3 ? 1 : best_ear(rim, count);
        rim_corner *before = &rim[(ear + count - 1) % count], *after = &rim[(ear + 1) % count];
        pb_side side = 4 * work->count;
        work->triangles[work->count++] = (pb_face_triangle){
            .vertices = {before->vertex, rim[ear].vertex, after->vertex}, .face = face};
        take_edge(work, side, before);
        take_edge(work, side + 1, &rim[ear]);
        if (count == 3)
            take_edge(work, side + 2, after);
        before->clipped = side + 2;
        memmove(&rim[ear], &rim[ear + 1], (count - ear - 1) * sizeof *rim);
    }
}

static void join_faces(divider *work, const pb_mesh *mesh) {
    for (uint32_t face = 0, corner = 0; face < mesh->info.faces; face++)
        for (; corner < mesh->first_corner[face + 1]; corner++) {
            if (mesh->neighbours[corner] == PB_NO_FACE)
                continue;
            pb_side side = work->side_of_corner[corner];
            work->triangles[side / 4].across[side % 4] =
                work->side_of_corner[pb_mesh_twin_corner(mesh, face, corner)];
        }
}

pb_face_triangle *pb_mesh_triangulate(const pb_mesh *mesh) {
    divider *work = malloc(sizeof *work);
    pb_face_triangle *triangles = calloc(mesh->info.triangles + 1, sizeof *triangles);
    pb_side *side_of_corner = calloc(mesh->info.corners + 1, sizeof *side_of_corner);
    if (work && triangles && side_of_corner) {
        work->triangles = triangles;
        work->count = 0;
        work->side_of_corner = side_of_corner;
        for (uint32_t face = 0; face < mesh->info.faces; face++)
            divide_face(work, mesh, face);
        join_faces(work, mesh);
    } else {
        free(triangles);
        triangles = NULL;
    }
    free(side_of_corner);
    free(work);
    return triangles;
}
