/* Lays a mesh out for queries. The depth-first order keeps neighbours close in memory and a table's
 * runs long, and makes whatever lies behind a bridge one range of triangles (Tarjan, 1974). */
#include "mesh/layout.h"

#include <stdlib.h>

#define UNSEEN UINT32_MAX

/* The depth-first search's record of one triangle. Its rank is its place in the new order. */
typedef struct visit {
    uint32_t original;  /* its index before ordering */
    uint32_t lowest;    /* the lowest rank that its subtree has an edge to, its own entry aside */
    pb_side way_down;   /* the parent's side that led here, by rank; PB_WALL at a root */
    uint8_t next, left; /* the sides that are yet to be tried */
} visit;

typedef struct ordering {
    const pb_face_triangle *unordered;
    uint32_t *ranks;
    visit *visits;
    uint32_t count;
} ordering;

/* Ends the visit of a subtree, and returns its parent. */
static uint32_t leave(ordering *order, uint32_t rank, pb_goal_range *goals) {
    const visit *at = &order->visits[rank];
    if (at->way_down == PB_WALL)
        return UNSEEN;
    visit *parent = &order->visits[at->way_down / 4];
    if (at->lowest < parent->lowest)
        parent->lowest = at->lowest;
    if (at->lowest == rank) {
        pb_side way_up = 4 * rank + order->unordered[parent->original].across[at->way_down % 4] % 4;
        goals[at->way_down] = (pb_goal_range){rank, order->count - rank};
        goals[way_up] = (pb_goal_range){order->count, rank - order->count};
    }
    return at->way_down / 4;
}

static uint32_t enter(ordering *order, pb_side entry, pb_side way_down, pb_goal_range *goals) {
    uint32_t rank = order->ranks[entry / 4] = order->count++;
    order->visits[rank] = (visit){entry / 4, rank, way_down, (uint8_t)(pb_next_side(entry) % 4),
                                  way_down == PB_WALL ? 3 : 2};
    for (unsigned k = 0; k < 3; k++)
        goals[4 * rank + k].count =
            order->unordered[entry / 4].across[k] == PB_WALL ? 0 : UINT32_MAX;
    return rank;
}

static void order_component(ordering *order, uint32_t root, pb_goal_range *goals) {
    for (uint32_t rank = enter(order, 4 * root, PB_WALL, goals); rank != UNSEEN;) {
        visit *at = &order->visits[rank];
        if (at->left == 0) {
            rank = leave(order, rank, goals);
            continue;
        }
        pb_side side = 4 * rank + at->next,
                across = order->unordered[at->original].across[at->next];
        at->next = (uint8_t)pb_next_side(at->next);
        at->left--;
        if (across == PB_WALL)
            continue;
        uint32_t seen = order->ranks[across / 4];
        if (seen == UNSEEN)
            rank = enter(order, across, side, goals);
        else if (seen < at->lowest)
            at->lowest = seen;
    }
}

static void put_item(pb_mesh_layout *layout, uint32_t triangle, unsigned offset, uint32_t item) {
    pb_put32(layout->triangles + (size_t)triangle * PB_TRIANGLE_BYTES + offset, item);
}

static void write_triangles(pb_mesh_layout *layout, const pb_mesh *mesh, const ordering *order) {
    for (uint32_t rank = 0; rank < order->count; rank++) {
        const pb_face_triangle *triangle = &order->unordered[order->visits[rank].original];
        for (unsigned k = 0; k < 3; k++) {
            pb_side across = triangle->across[k];
            put_item(layout, rank, PB_TRIANGLE_VERTICES + 4 * k, UNSEEN);
            put_item(layout, rank, PB_TRIANGLE_ACROSS + 4 * k,
                     across == PB_WALL ? across : 4 * order->ranks[across / 4] + across % 4);
        }
        put_item(layout, rank, PB_TRIANGLE_FACE, triangle->face);
        put_item(layout, rank, PB_TRIANGLE_COMPONENT, mesh->components[triangle->face]);
    }
}

static bool has_vertex(const pb_mesh_layout *layout, pb_side corner) {
    return pb_triangle_item(&layout->view, corner / 4, PB_TRIANGLE_VERTICES + corner % 4 * 4) !=
           UNSEEN;
}

/* Gives a vertex to all the corners that can be reached by turning around it. Returns whether
 * they go all the way round. */
static bool name_fan(pb_mesh_layout *layout, pb_side first, uint32_t vertex) {
    pb_fan fan = pb_fan_start(&layout->view, first);
    while (pb_fan_next(&fan))
        put_item(layout, fan.corner / 4, PB_TRIANGLE_VERTICES + fan.corner % 4 * 4, vertex);
    return !fan.clockwise;
}

static bool write_vertices(pb_mesh_layout *layout, const pb_mesh *mesh, const ordering *order) {
    pb_mesh_view *view = &layout->view;
    for (uint32_t rank = 0; rank < order->count; rank++)
        for (pb_side corner = 4 * rank; corner < 4 * rank + 3; corner++)
            if (!has_vertex(layout, corner)) {
                layout->inland[view->vertex_count] = name_fan(layout, corner, view->vertex_count);
                view->vertex_count++;
            }
    view->vertices = layout->vertices = calloc(view->vertex_count + 1, PB_VERTEX_BYTES);
    view->heights = layout->heights = calloc(view->vertex_count + 1, PB_HEIGHT_BYTES);
    if (!view->vertices || !view->heights)
        return false;
    for (uint32_t rank = 0; rank < order->count; rank++)
        for (unsigned k = 0; k < 3; k++) {
            size_t vertex = pb_side_vertex(view, 4 * rank + k);
            pb_point point = pb_mesh_plan_vertex(
                mesh, order->unordered[order->visits[rank].original].vertices[k]);
            pb_put_double(layout->vertices + vertex * PB_VERTEX_BYTES, point.x);
            pb_put_double(layout->vertices + vertex * PB_VERTEX_BYTES + 8, point.y);
            pb_put_double(layout->heights + vertex * PB_HEIGHT_BYTES, point.z);
        }
    return true;
}

bool pb_mesh_layout_make(const pb_mesh *mesh, const pb_mesh *whole, pb_mesh_layout *layout) {
    uint32_t count = mesh->info.triangles;
    pb_up up = mesh->info.up;
    *layout = (pb_mesh_layout){.view = {.up = up,
                                        .triangle_count = count,
                                        .low = pb_to_plan(up, whole->info.low),
                                        .high = pb_to_plan(up, whole->info.high)}};
    layout->view.triangles = layout->triangles = calloc(count + 1, PB_TRIANGLE_BYTES);
    layout->goals = calloc(count + 1, 4 * sizeof *layout->goals);
    layout->inland = calloc(mesh->info.corners + 1, sizeof *layout->inland);
    pb_face_triangle *unordered = pb_mesh_triangulate(mesh);
    ordering order = {unordered, calloc(count + 1, sizeof(uint32_t)),
                      calloc(count + 1, sizeof(visit)), 0};
    bool made = layout->triangles && layout->goals && layout->inland && unordered && order.ranks &&
                order.visits;
    if (made) {
        memset(order.ranks, 0xff, count * sizeof(uint32_t));
        for (uint32_t root = 0; root < count; root++)
            if (order.ranks[root] == UNSEEN)
                order_component(&order, root, layout->goals);
        write_triangles(layout, mesh, &order);
        made = write_vertices(layout, mesh, &order);
    }
    free(unordered);
    free(order.ranks);
    free(order.visits);
    if (made && whole != mesh) {
        layout->whole = malloc(sizeof *layout->whole);
        made = layout->whole && pb_mesh_layout_make(whole, whole, layout->whole);
        if (made)
            layout->floor.view = layout->whole->view;
    }
    return made && pb_mesh_layout_add_cells(layout);
}

void pb_mesh_layout_free(pb_mesh_layout *layout) {
    if (layout->whole)
        pb_mesh_layout_free(layout->whole);
    free(layout->whole);
    free(layout->goals);
    free(layout->inland);
    free(layout->vertices);
    free(layout->heights);
    free(layout->triangles);
    free(layout->cell_first);
    free(layout->cell_triangles);
    *layout = (pb_mesh_layout){0};
}
