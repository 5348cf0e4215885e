/* A triangle mesh as flat arrays of bytes: the sections of a table, or the same made in memory.
 *
 * The arrays are as long as the counts imply, but their items may be anything, so whatever is used
 * as an index is checked where it is read. All points here are in the plan's axes. */
#ifndef PB_RUNTIME_MESH_VIEW_H
#define PB_RUNTIME_MESH_VIEW_H

#include <math.h>
#include <pathbake/mesh_table.h>

#include "base/bytes.h"
#include "runtime/mesh/plan.h"

/* Byte offsets in a triangle's record. */
enum {
    PB_TRIANGLE_VERTICES = 0, /* three, counter-clockwise */
    PB_TRIANGLE_ACROSS = 12,  /* for each side, the neighbour's side on the same edge */
    PB_TRIANGLE_FACE = 24,
    PB_TRIANGLE_COMPONENT = 28,
    PB_TRIANGLE_BYTES = 32,
};

enum { PB_VERTEX_BYTES = 16, PB_HEIGHT_BYTES = 8 };

/* 4 * triangle + k: the side from the triangle's corner k to the next. It names that corner too. */
typedef uint32_t pb_side;
#define PB_WALL UINT32_MAX

/* Square cells over the plan, each with a list of the triangles that touch it. */
typedef struct pb_mesh_cells {
    double x, y, per_unit;
    uint32_t columns, rows;
    const uint8_t *first, *triangles; /* of 4-byte items */
    uint32_t entries;
} pb_mesh_cells;

typedef struct pb_mesh_view {
    pb_up up;
    uint32_t vertex_count, triangle_count;
    const uint8_t *vertices, *heights, *triangles; /* no heights if flat */
    pb_point low, high;
    pb_mesh_cells cells;
} pb_mesh_view;

static inline pb_side pb_next_side(pb_side side) {
    return (side & ~3u) | (0x09u >> 2 * (side & 3) & 3);
}

static inline pb_side pb_previous_side(pb_side side) {
    return (side & ~3u) | (0x12u >> 2 * (side & 3) & 3);
}

static inline bool pb_is_side(const pb_mesh_view *view, pb_side side) {
    return side / 4 < view->triangle_count && side % 4 != 3;
}

static inline uint32_t pb_triangle_item(const pb_mesh_view *view, uint32_t triangle,
                                        unsigned offset) {
    return pb_get32(view->triangles + (size_t)triangle * PB_TRIANGLE_BYTES + offset);
}

/* Unchecked: PB_WALL, a side, or damage. */
static inline pb_side pb_side_across(const pb_mesh_view *view, pb_side side) {
    return pb_triangle_item(view, side / 4, PB_TRIANGLE_ACROSS + side % 4 * 4);
}

/* Where a side starts. A mesh with triangles has a vertex 0, which stands in for a damaged one. */
static inline uint32_t pb_side_vertex(const pb_mesh_view *view, pb_side side) {
    uint32_t vertex = pb_triangle_item(view, side / 4, PB_TRIANGLE_VERTICES + side % 4 * 4);
    return vertex < view->vertex_count ? vertex : 0;
}

/* Without its height. */
static inline pb_point pb_vertex_plan(const pb_mesh_view *view, uint32_t vertex) {
    const uint8_t *at = view->vertices + (size_t)vertex * PB_VERTEX_BYTES;
    return (pb_point){pb_get_double(at), pb_get_double(at + 8), 0};
}

static inline pb_point pb_side_plan(const pb_mesh_view *view, pb_side side) {
    return pb_vertex_plan(view, pb_side_vertex(view, side));
}

static inline pb_point pb_side_point(const pb_mesh_view *view, pb_side side) {
    uint32_t vertex = pb_side_vertex(view, side);
    pb_point point = pb_vertex_plan(view, vertex);
    if (view->up != PB_UP_FLAT)
        point.z = pb_get_double(view->heights + (size_t)vertex * PB_HEIGHT_BYTES);
    return point;
}

static inline pb_point pb_triangle_centre(const pb_mesh_view *view, uint32_t triangle) {
    pb_point a = pb_side_point(view, 4 * triangle), b = pb_side_point(view, 4 * triangle + 1),
             c = pb_side_point(view, 4 * triangle + 2);
    return (pb_point){(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3, (a.z + b.z + c.z) / 3};
}

static inline bool pb_triangles_connect(const pb_mesh_view *view, uint32_t one, uint32_t other) {
    return pb_triangle_item(view, one, PB_TRIANGLE_COMPONENT) ==
           pb_triangle_item(view, other, PB_TRIANGLE_COMPONENT);
}

/* The column or row of an offset from the cells' corner, or the nearest of `count`. */
static inline uint32_t pb_cell_index(const pb_mesh_cells *cells, double offset, uint32_t count) {
    double index = offset * cells->per_unit;
    return index >= count ? count - 1 : index > 0 ? (uint32_t)index : 0;
}

/* Visits the corners that share a vertex, turning each way until it meets a wall. */
typedef struct pb_fan {
    const pb_mesh_view *view;
    pb_side first, corner;
    uint32_t count;
    bool clockwise;
} pb_fan;

static inline pb_fan pb_fan_start(const pb_mesh_view *view, pb_side corner) {
    return (pb_fan){view, corner, corner, 0, false};
}

/* Moves `corner` on, to the first at the first call. False after the last. */
static inline bool pb_fan_next(pb_fan *fan) {
    if (fan->count++ == 0)
        return true;
    if (!fan->clockwise) {
        pb_side next = pb_side_across(fan->view, pb_previous_side(fan->corner));
        fan->clockwise = !pb_is_side(fan->view, next);
        fan->corner = fan->clockwise ? fan->first : next;
    }
    if (fan->clockwise) {
        pb_side across = pb_side_across(fan->view, fan->corner);
        fan->corner = pb_is_side(fan->view, across) ? pb_next_side(across) : fan->first;
    }
    return fan->corner != fan->first && fan->count <= fan->view->triangle_count;
}

/* Places closer than this differ by rounding alone: that of arithmetic across the mesh, and that of
 * the coordinates themselves, which is the greater far from the origin. */
static inline double pb_mesh_tolerance(const pb_mesh_view *view) {
    pb_point low = view->low, high = view->high;
    return 0x1p-42 * (fabs(high.x - low.x) + fabs(high.y - low.y) + fabs(high.z - low.z)) +
           0x1p-51 * (fabs(low.x + high.x) + fabs(low.y + high.y) + fabs(low.z + high.z));
}

/* What a mesh was shrunk from. Its walls and storeys decide where a place may snap to. All zero for
 * a mesh that was not shrunk. */
typedef struct pb_mesh_floor {
    pb_mesh_view view;
    /* For a shrunk table that lacks that view: its radius, as no shorter move can cross a wall. */
    double longest_snap;
} pb_mesh_floor;

/* A negative `snap` stands for the default. */
static inline double pb_snap_distance(pb_up up, double snap) {
    return snap >= 0 ? snap : up == PB_UP_FLAT ? 0 : 1;
}

/* As pb_mesh_table_locate, but the place's point is left in the plan's axes. */
pb_outcome pb_mesh_view_locate(const pb_mesh_view *view, const pb_mesh_floor *floor, pb_point point,
                               double snap, pb_mesh_place *place);

/* Locates both ends of a query. It is PB_NO_PATH if they are in different components. */
pb_outcome pb_mesh_view_ends(const pb_mesh_view *view, const pb_mesh_floor *floor, pb_point from,
                             pb_point to, double snap, pb_mesh_place ends[2]);

#endif
