/* Finds the triangle under a point, or the mesh's nearest point, through the view's cells. */
#include "runtime/mesh/ray.h"

typedef struct entry_range {
    uint32_t begin, end;
} entry_range;

static entry_range cell_entries(const pb_mesh_cells *cells, uint32_t column, uint32_t row) {
    const uint8_t *first = cells->first + ((size_t)row * cells->columns + column) * 4;
    uint32_t end = pb_get32(first + 4);
    return (entry_range){pb_get32(first), end <= cells->entries ? end : 0};
}

static uint32_t entry_triangle(const pb_mesh_view *view, uint32_t entry) {
    uint32_t triangle = pb_get32(view->cells.triangles + (size_t)entry * 4);
    return triangle < view->triangle_count ? triangle : 0;
}

static bool find_under(const pb_mesh_view *view, uint32_t column, uint32_t row,
                       pb_mesh_place *place) {
    pb_point point = place->point;
    for (entry_range at = cell_entries(&view->cells, column, row); at.begin < at.end; at.begin++) {
        uint32_t triangle = entry_triangle(view, at.begin);
        pb_point a = pb_side_plan(view, 4 * triangle), b = pb_side_plan(view, 4 * triangle + 1),
                 c = pb_side_plan(view, 4 * triangle + 2);
        double ab = pb_plan_turn(a, b, point), bc = pb_plan_turn(b, c, point),
               ca = pb_plan_turn(c, a, point);
        if ((ab >= 0) & (bc >= 0) & (ca >= 0)) {
            place->triangle = triangle;
            return true;
        }
    }
    return false;
}

static pb_point difference(pb_point to, pb_point from) {
    return (pb_point){to.x - from.x, to.y - from.y, to.z - from.z};
}

static double dot(pb_point a, pb_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static pb_point nearest_in_triangle(const pb_point corners[3], pb_point point) {
    pb_point u = difference(corners[1], corners[0]), v = difference(corners[2], corners[0]);
    pb_point normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    double above = dot(difference(point, corners[0]), normal) / dot(normal, normal);
    pb_point foot = {point.x - above * normal.x, point.y - above * normal.y,
                     point.z - above * normal.z};
    pb_point nearest = foot;
    double least = INFINITY;
    for (unsigned k = 0; k < 3; k++) {
        pb_point from = corners[k], to = corners[(k + 1) % 3], along = difference(to, from);
        if (pb_plan_turn(from, to, foot) >= 0)
            continue;
        pb_point on_edge =
            pb_point_between(from, to, dot(difference(point, from), along) / dot(along, along));
        double distance = pb_space_distance_squared(point, on_edge);
        if (distance < least) {
            least = distance;
            nearest = on_edge;
        }
    }
    return nearest;
}

typedef struct nearest_search {
    const pb_mesh_view *view;
    pb_point point;
    double reach; /* squared: the snap, and then the distance of the best so far */
    pb_mesh_place best;
    const pb_mesh_floor *floor; /* NULL if any point will do */
    pb_mesh_place footing;      /* where the point is on the floor */
} nearest_search;

static double height_in(const pb_mesh_view *view, uint32_t triangle, pb_point point) {
    return pb_height_over(pb_side_point(view, 4 * triangle), pb_side_point(view, 4 * triangle + 1),
                          pb_side_point(view, 4 * triangle + 2), point);
}

/* Whether one could walk straight from the point to a place on the shrunk mesh. */
static bool may_snap_to(const nearest_search *search, pb_point place) {
    const pb_mesh_floor *floor = search->floor;
    if (!floor)
        return true;
    if (!floor->view.triangle_count)
        return pb_root(pb_plan_distance_squared(search->point, place)) <=
               floor->longest_snap * (1 + 0x1p-10);
    pb_ray ray = pb_ray_start(&floor->view, search->footing, (pb_mesh_place){place, PB_NO_FACE});
    return pb_ray_arrives(&ray) && fabs(height_in(&floor->view, ray.triangle, place) - place.z) <=
                                       0x1p20 * pb_mesh_tolerance(&floor->view);
}

static void search_cell(nearest_search *search, int64_t column, int64_t row) {
    const pb_mesh_view *view = search->view;
    if (column < 0 || column >= view->cells.columns)
        return;
    entry_range at = cell_entries(&view->cells, (uint32_t)column, (uint32_t)row);
    for (; at.begin < at.end; at.begin++) {
        uint32_t triangle = entry_triangle(view, at.begin);
        pb_point corners[3];
        for (unsigned k = 0; k < 3; k++)
            corners[k] = pb_side_point(view, 4 * triangle + k);
        pb_point nearest = nearest_in_triangle(corners, search->point);
        double distance = pb_space_distance_squared(search->point, nearest);
        if (distance < search->reach && may_snap_to(search, nearest)) {
            search->reach = distance;
            search->best = (pb_mesh_place){nearest, triangle};
        }
    }
}

/* Searches square rings of cells around the point's, while they may hold something nearer. */
static void search_rings(nearest_search *search, int64_t column, int64_t row) {
    const pb_mesh_cells *cells = &search->view->cells;
    double x = (search->point.x - cells->x) * cells->per_unit - (double)column;
    double y = (search->point.y - cells->y) * cells->per_unit - (double)row;
    double across = x < 1 - x ? x : 1 - x, down = y < 1 - y ? y : 1 - y;
    double margin = across < 0 || down < 0 ? 0 : across < down ? across : down;
    search_cell(search, column, row);
    for (int64_t ring = 1; ring < cells->columns || ring < cells->rows; ring++) {
        double distance = ((double)(ring - 1) + margin) / cells->per_unit;
        if (!(distance * distance <= search->reach))
            return;
        int64_t left = column > ring ? column - ring : 0;
        for (int64_t at = row > ring ? row - ring : 0; at <= row + ring && at < cells->rows; at++) {
            if (at == row - ring || at == row + ring) {
                for (int64_t i = left; i <= column + ring && i < cells->columns; i++)
                    search_cell(search, i, at);
            } else {
                search_cell(search, column - ring, at);
                search_cell(search, column + ring, at);
            }
        }
    }
}

/* Undoes a move that is only rounding. A point that rounding leaves beside a corner goes onto it,
 * since the funnel could not tell which way the corner lies. */
static void settle(const pb_mesh_view *view, pb_point given, pb_mesh_place *place) {
    double tolerance = pb_mesh_tolerance(view);
    if (pb_space_distance_squared(given, place->point) <= tolerance * tolerance)
        place->point = given;
    for (unsigned k = 0; k < 3; k++) {
        pb_point corner = pb_side_point(view, 4 * place->triangle + k);
        if (pb_plan_distance_squared(corner, place->point) <= 4 * tolerance * tolerance)
            place->point = corner;
    }
}

static bool near_box(const pb_mesh_view *view, pb_point point, double reach) {
    return point.x >= view->low.x - reach && point.x <= view->high.x + reach &&
           point.y >= view->low.y - reach && point.y <= view->high.y + reach &&
           point.z >= view->low.z - reach && point.z <= view->high.z + reach;
}

/* Moves a place, which has no triangle yet, to the nearest point that the floor allows. */
static bool find_nearest(const pb_mesh_view *view, const pb_mesh_floor *floor, double reach,
                         pb_mesh_place *place) {
    if (view->triangle_count == 0)
        return false;
    pb_point point = place->point;
    const pb_mesh_cells *cells = &view->cells;
    uint32_t column = pb_cell_index(cells, point.x - cells->x, cells->columns);
    uint32_t row = pb_cell_index(cells, point.y - cells->y, cells->rows);
    if (view->up == PB_UP_FLAT && find_under(view, column, row, place))
        return true;
    nearest_search search = {view, point, reach * reach, *place, floor, *place};
    if (floor && floor->view.triangle_count &&
        !find_nearest(&floor->view, NULL, reach, &search.footing))
        return false;
    search_rings(&search, column, row);
    if (search.best.triangle == PB_NO_FACE)
        return false;
    *place = search.best;
    settle(view, point, place);
    return true;
}

pb_outcome pb_mesh_view_locate(const pb_mesh_view *view, const pb_mesh_floor *floor, pb_point point,
                               double snap, pb_mesh_place *place) {
    bool flat = view->up == PB_UP_FLAT;
    point = flat ? (pb_point){point.x, point.y, 0} : pb_to_plan(view->up, point);
    *place = (pb_mesh_place){point, PB_NO_FACE};
    double reach = pb_snap_distance(view->up, snap) + pb_mesh_tolerance(view);
    if (!near_box(view, point, reach))
        return flat ? PB_OUT_OF_BOUNDS : PB_START_BLOCKED;
    bool shrunk = floor->view.triangle_count || floor->longest_snap > 0;
    return find_nearest(view, shrunk ? floor : NULL, reach, place) ? PB_FOUND : PB_START_BLOCKED;
}

pb_outcome pb_mesh_view_ends(const pb_mesh_view *view, const pb_mesh_floor *floor, pb_point from,
                             pb_point to, double snap, pb_mesh_place ends[2]) {
    pb_outcome start = pb_mesh_view_locate(view, floor, from, snap, &ends[0]);
    pb_outcome goal = pb_mesh_view_locate(view, floor, to, snap, &ends[1]);
    if (goal == PB_OUT_OF_BOUNDS || start != PB_FOUND)
        return goal == PB_OUT_OF_BOUNDS ? goal : start;
    if (goal != PB_FOUND)
        return PB_GOAL_BLOCKED;
    return pb_triangles_connect(view, ends[0].triangle, ends[1].triangle) ? PB_FOUND : PB_NO_PATH;
}
