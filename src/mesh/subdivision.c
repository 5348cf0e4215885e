/* A mesh being cut into convex pieces. */
#include "mesh/subdivision.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/error.h"

enum { EDGES_PER_CUT = 6 };

static bool make_room(pb_subdivision *pieces, uint32_t more) {
    if (more <= pieces->room - pieces->edge_count)
        return true;
    if (pieces->edge_count > UINT32_MAX / 4)
        return false;
    size_t room = 2 * (size_t)pieces->edge_count + more;
    if (!PB_RESIZE(pieces->edges, room) || !PB_RESIZE(pieces->pieces, room / 3))
        return false;
    pieces->room = (uint32_t)room;
    return true;
}

bool pb_subdivision_start(pb_subdivision *pieces, const pb_mesh *mesh, double tolerance) {
    *pieces = (pb_subdivision){.tolerance = tolerance};
    pb_face_triangle *unordered = pb_mesh_triangulate(mesh);
    bool started = unordered && make_room(pieces, 3 * mesh->info.triangles + EDGES_PER_CUT);
    for (uint32_t piece = 0; started && piece < mesh->info.triangles; piece++) {
        pieces->pieces[pieces->piece_count++] = (pb_piece){
            .edge = 3 * piece, .cost = mesh->costs ? mesh->costs[unordered[piece].face] : 1};
        for (unsigned k = 0; k < 3; k++) {
            pb_side across = unordered[piece].across[k];
            pieces->edges[pieces->edge_count++] = (pb_piece_edge){
                pb_mesh_plan_vertex(mesh, unordered[piece].vertices[k]), 3 * piece + (k + 1) % 3,
                across == PB_WALL ? PB_NO_EDGE : across / 4 * 3 + across % 4, piece};
        }
    }
    free(unordered);
    return started;
}

void pb_subdivision_free(pb_subdivision *pieces) {
    free(pieces->edges);
    free(pieces->pieces);
}

/* Ends an edge at `point`, and returns the rest, which takes over its twin. */
static uint32_t shorten(pb_subdivision *pieces, uint32_t edge, pb_point point) {
    uint32_t rest = pieces->edge_count++;
    pieces->edges[rest] = pieces->edges[edge];
    pieces->edges[rest].start = point;
    return pieces->edges[edge].next = rest;
}

/* Divides an edge, and its twin, where it crosses the plane's border. Returns the second part. */
static uint32_t divide(pb_subdivision *pieces, uint32_t edge, pb_half_plane plane) {
    pb_point from = pieces->edges[edge].start, to = pb_piece_edge_end(pieces, edge);
    double before = pb_outside_by(plane, from), after = pb_outside_by(plane, to);
    pb_point crossing = pb_point_between(from, to, before / (before - after));
    uint32_t twin = pieces->edges[edge].twin, rest = shorten(pieces, edge, crossing);
    if (twin != PB_NO_EDGE) {
        pieces->edges[edge].twin = shorten(pieces, twin, crossing);
        pieces->edges[twin].twin = rest;
    }
    return rest;
}

static double start_outside_by(const pb_subdivision *pieces, uint32_t edge, pb_half_plane plane) {
    return pb_outside_by(plane, pieces->edges[edge].start);
}

bool pb_subdivision_cut(pb_subdivision *pieces, uint32_t piece, pb_half_plane plane, bool *inside) {
    double tolerance = pieces->tolerance, least = INFINITY, most = -INFINITY;
    uint32_t first = pieces->pieces[piece].edge, deepest = first, edge = first;
    do {
        double outside = start_outside_by(pieces, edge, plane);
        deepest = outside < least ? edge : deepest;
        least = fmin(least, outside);
        most = fmax(most, outside);
    } while ((edge = pieces->edges[edge].next) != first);
    *inside = most <= tolerance || least < -tolerance;
    if (most <= tolerance || least >= -tolerance)
        return true;
    if (!make_room(pieces, EDGES_PER_CUT))
        return false;

    pb_piece_edge *edges = pieces->edges;
    uint32_t last_inside = deepest;
    while (start_outside_by(pieces, edges[last_inside].next, plane) < -tolerance)
        last_inside = edges[last_inside].next;
    uint32_t first_outside = edges[last_inside].next;
    if (start_outside_by(pieces, first_outside, plane) > tolerance)
        first_outside = divide(pieces, last_inside, plane);
    uint32_t before = first_outside, last_outside = first_outside;
    for (; start_outside_by(pieces, edges[last_outside].next, plane) >= -tolerance;
         last_outside = edges[last_outside].next)
        before = last_outside;
    if (start_outside_by(pieces, last_outside, plane) > tolerance)
        divide(pieces, last_outside, plane);
    else
        last_outside = before;

    uint32_t first_inside = edges[last_outside].next, outer = pieces->piece_count++;
    uint32_t inner_cut = pieces->edge_count++, outer_cut = pieces->edge_count++;
    edges[inner_cut] = (pb_piece_edge){edges[first_outside].start, first_inside, outer_cut, piece};
    edges[outer_cut] = (pb_piece_edge){edges[first_inside].start, first_outside, inner_cut, outer};
    edges[last_inside].next = inner_cut;
    edges[last_outside].next = outer_cut;
    for (edge = first_outside; edge != outer_cut; edge = edges[edge].next)
        edges[edge].piece = outer;
    pieces->pieces[outer] =
        (pb_piece){outer_cut, pieces->pieces[piece].mark, false, pieces->pieces[piece].cost};
    pieces->pieces[piece].edge = inner_cut;
    return true;
}

static bool is_wall(const pb_subdivision *pieces, uint32_t edge) {
    uint32_t twin = pieces->edges[edge].twin;
    return twin == PB_NO_EDGE || pieces->pieces[pieces->edges[twin].piece].removed;
}

/* Whether the edge after this one only goes on along the same wall. */
static bool wall_goes_on(const pb_subdivision *pieces, uint32_t edge) {
    uint32_t next = pieces->edges[edge].next;
    pb_point a = pieces->edges[edge].start, b = pieces->edges[next].start;
    pb_point c = pb_piece_edge_end(pieces, next);
    double onwards = (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y);
    return is_wall(pieces, edge) && is_wall(pieces, next) &&
           fabs(pb_plan_turn(a, b, c)) < 1e-9 * onwards;
}

pb_status pb_subdivision_to_mesh(const pb_subdivision *pieces, pb_up up, pb_mesh **mesh,
                                 pb_error *error) {
    pb_point *points = calloc(pieces->edge_count + 1, sizeof *points);
    uint32_t *corners = calloc(pieces->edge_count + 1, sizeof *corners);
    uint32_t *sizes = calloc(pieces->piece_count + 1, sizeof *sizes);
    double *costs = calloc(pieces->piece_count + 1, sizeof *costs);
    pb_mesh_source source = {.size = sizeof source,
                             .up = up,
                             .vertices = points,
                             .corners = corners,
                             .face_sizes = sizes,
                             .face_costs = costs};
    bool has_room = points && corners && sizes && costs;
    for (uint32_t piece = 0; has_room && piece < pieces->piece_count; piece++) {
        if (pieces->pieces[piece].removed)
            continue;
        uint32_t first = pieces->pieces[piece].edge, edge = first;
        do {
            if (wall_goes_on(pieces, edge))
                continue;
            points[source.vertex_count] = pb_from_plan(up, pb_piece_edge_end(pieces, edge));
            corners[source.vertex_count] = source.vertex_count;
            source.vertex_count++;
            sizes[source.face_count]++;
        } while ((edge = pieces->edges[edge].next) != first);
        costs[source.face_count++] = pieces->pieces[piece].cost;
    }
    pb_status status;
    if (has_room)
        status = pb_mesh_create(&source, mesh, error);
    else
        status = pb_fail_memory(error);
    free(points);
    free(corners);
    free(sizes);
    free(costs);
    return status;
}
