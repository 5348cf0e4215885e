/* Finds what a node sees, by triangular expansion (Bungiu and others, 2014): a wedge that enters a
 * triangle is split at the far vertex, until it meets a wall or another area cost.
 *
 * Nearer triangles go first, so the two halves that pass a vertex in the open meet again behind it,
 * and go on as one. Wedges without width are dropped: a point that only they would hold is the
 * limit of points in wider ones. */
#include "base/heap.h"
#include "mesh/sight/graph.h"

/* An index into a list, which is valid only for one cast. */
typedef struct cast_mark {
    uint32_t cast, index;
} cast_mark;

typedef struct portal_wedge {
    pb_side entry;
    uint32_t right, left;
} portal_wedge;

struct pb_wedge_caster {
    const pb_sight_graph *graph;
    cast_mark *waiting; /* by side: the latest portal wedge there that is still queued */
    cast_mark *latest;  /* by triangle: its latest wedge */
    pb_list portals;
    pb_heap queue;
    uint32_t cast, source;
    pb_point apex;
    pb_list *wedges;
    bool near, failed;
};

pb_wedge_caster *pb_wedge_caster_create(const pb_sight_graph *graph) {
    pb_wedge_caster *caster = calloc(1, sizeof *caster);
    size_t triangles = graph->view->triangle_count;
    if (caster && (caster->waiting = calloc(5 * triangles + 1, sizeof(cast_mark)))) {
        caster->graph = graph;
        caster->latest = caster->waiting + 4 * triangles;
        return caster;
    }
    free(caster);
    return NULL;
}

void pb_wedge_caster_destroy(pb_wedge_caster *caster) {
    if (!caster)
        return;
    free(caster->waiting);
    free(caster->portals.items);
    free(caster->queue.entries);
    free(caster);
}

static double opening(const pb_wedge_caster *caster, uint32_t right, uint32_t left) {
    return pb_bounds_opening(caster->graph->view, caster->apex, right, left);
}

/* Widens the first pair of bounds by the second, if they lie side by side. */
static bool merge(const pb_wedge_caster *caster, uint32_t *right, uint32_t *left,
                  uint32_t other_right, uint32_t other_left) {
    if (*right == PB_UNBOUNDED || other_right == PB_UNBOUNDED)
        return *right == PB_UNBOUNDED;
    if (opening(caster, *left, other_right) == 0 && opening(caster, *right, other_left) > 0)
        *left = other_left;
    else if (opening(caster, other_left, *right) == 0 && opening(caster, other_right, *left) > 0)
        *right = other_right;
    else
        return false;
    return true;
}

static void add_wedge(pb_wedge_caster *caster, uint32_t triangle, uint32_t right, uint32_t left) {
    cast_mark *mark = &caster->latest[triangle];
    if (mark->cast == caster->cast) {
        pb_wedge *latest = (pb_wedge *)caster->wedges->items + mark->index;
        if (merge(caster, &latest->right, &latest->left, right, left))
            return;
    }
    pb_wedge *added = pb_list_extend(caster->wedges, 1, sizeof *added);
    caster->failed |= !added;
    if (!added)
        return;
    *added = (pb_wedge){triangle, caster->source, right, left};
    *mark = (cast_mark){caster->cast, (uint32_t)caster->wedges->count - 1};
}

/* Queues a wedge that leaves a triangle by a side. */
static void pass(pb_wedge_caster *caster, pb_side side, uint32_t right, uint32_t left) {
    const pb_mesh_view *view = caster->graph->view;
    const pb_mesh_sight *sight = &caster->graph->sight;
    pb_side entry = pb_side_across(view, side);
    if (caster->near || entry == PB_WALL || !(opening(caster, right, left) > 0) ||
        !(pb_plan_turn(pb_side_plan(view, side), pb_side_plan(view, entry), caster->apex) > 0) ||
        pb_area_cost(sight, entry / 4) != pb_area_cost(sight, side / 4))
        return;
    cast_mark *mark = &caster->waiting[entry];
    if (mark->cast == caster->cast) {
        portal_wedge *queued = (portal_wedge *)caster->portals.items + mark->index;
        if (merge(caster, &queued->right, &queued->left, right, left))
            return;
    }
    uint32_t index = (uint32_t)caster->portals.count;
    double distance = pb_plan_distance_squared(caster->apex, pb_triangle_centre(view, entry / 4));
    portal_wedge *added = pb_list_extend(&caster->portals, 1, sizeof *added);
    if (!added || !pb_heap_push_growing(&caster->queue,
                                        (pb_heap_entry){pb_heap_key(distance), index, index})) {
        caster->failed = true;
        return;
    }
    *added = (portal_wedge){entry, right, left};
    *mark = (cast_mark){caster->cast, index};
}

static uint32_t bound_at(const pb_wedge_caster *caster, pb_side corner) {
    return 2 * pb_side_vertex(caster->graph->view, corner);
}

static void begin_cast(pb_wedge_caster *caster, uint32_t node, pb_cone cone) {
    caster->cast++;
    caster->source = 4 * node + cone;
    caster->portals.count = caster->queue.count = 0;
}

static void expand(pb_wedge_caster *caster) {
    while (caster->queue.count > 0 && !caster->failed) {
        uint32_t index = pb_heap_pop(&caster->queue).item;
        portal_wedge at = ((const portal_wedge *)caster->portals.items)[index];
        if (caster->waiting[at.entry].index == index)
            caster->waiting[at.entry].cast = 0;
        add_wedge(caster, at.entry / 4, at.right, at.left);
        uint32_t far = bound_at(caster, pb_previous_side(at.entry));
        bool to_right = opening(caster, at.right, far) > 0,
             to_left = opening(caster, far, at.left) > 0;
        if (to_right)
            pass(caster, pb_next_side(at.entry), at.right, to_left ? far : at.left);
        if (to_left)
            pass(caster, pb_previous_side(at.entry), to_right ? far : at.right, at.left);
    }
}

/* A corner's cone lies beyond the straight angle from one of its walls. This goes round the fan
 * from that wall: counter-clockwise for the left cone, and clockwise for the right. */
static void cast_cone(pb_wedge_caster *caster, uint32_t node, pb_side first, pb_cone cone) {
    const pb_mesh_view *view = caster->graph->view;
    bool left_cone = cone == PB_CONE_LEFT, within = false;
    uint32_t wall = bound_at(caster, left_cone ? pb_next_side(first) : pb_previous_side(first));
    begin_cast(caster, node, cone);
    for (pb_fan fan = pb_fan_start(view, first); pb_fan_next(&fan);) {
        uint32_t right = bound_at(caster, pb_next_side(fan.corner));
        uint32_t left = bound_at(caster, pb_previous_side(fan.corner));
        if (!within) {
            if (!((left_cone ? opening(caster, wall, left) : opening(caster, right, wall)) < 0))
                continue;
            *(left_cone ? &right : &left) = wall + 1;
            within = true;
        }
        add_wedge(caster, fan.corner / 4, right, left);
        pass(caster, pb_next_side(fan.corner), right, left);
    }
    expand(caster);
}

static void cast_corner(pb_wedge_caster *caster, uint32_t node, pb_side first) {
    pb_side last = first;
    for (pb_fan fan = pb_fan_start(caster->graph->view, first); pb_fan_next(&fan);)
        last = fan.corner;
    cast_cone(caster, node, last, PB_CONE_RIGHT);
    cast_cone(caster, node, first, PB_CONE_LEFT);
}

static bool lies_on(const pb_wedge_caster *caster, pb_side side) {
    const pb_mesh_view *view = caster->graph->view;
    return !pb_plan_veers(pb_side_plan(view, side), pb_side_plan(view, pb_next_side(side)),
                          caster->apex, 1, 2 * pb_mesh_tolerance(view));
}

/* The node sees all of a triangle that it touches, and out through the sides that it is not on. */
static void cast_within(pb_wedge_caster *caster, uint32_t triangle) {
    add_wedge(caster, triangle, PB_UNBOUNDED, PB_UNBOUNDED);
    for (pb_side side = 4 * triangle; side < 4 * triangle + 3; side++)
        if (!lies_on(caster, side))
            pass(caster, side, bound_at(caster, side), bound_at(caster, pb_next_side(side)));
}

static void cast_all_round(pb_wedge_caster *caster, uint32_t node, uint32_t triangle) {
    const pb_mesh_view *view = caster->graph->view;
    begin_cast(caster, node, PB_CONE_NONE);
    cast_within(caster, triangle);
    for (pb_side side = 4 * triangle; side < 4 * triangle + 3; side++) {
        if (!lies_on(caster, side))
            continue;
        if (!lies_on(caster, pb_previous_side(side))) {
            pb_side across = pb_side_across(view, side);
            if (across != PB_WALL && caster->latest[across / 4].cast != caster->cast)
                cast_within(caster, across / 4);
            continue;
        }
        for (pb_fan fan = pb_fan_start(view, side); pb_fan_next(&fan);)
            if (caster->latest[fan.corner / 4].cast != caster->cast)
                cast_within(caster, fan.corner / 4);
    }
    expand(caster);
}

bool pb_cast_wedges(pb_wedge_caster *caster, uint32_t node, bool near, pb_list *wedges) {
    const pb_sight_graph *graph = caster->graph;
    if (node / 2 < graph->sight.link_count && !(pb_link_cost(&graph->sight, node / 2) < INFINITY))
        return true;
    pb_mesh_place place = pb_node_place(graph->view, &graph->sight, node);
    pb_side first = ((const pb_side *)graph->fans.items)[node];
    caster->apex = place.point;
    caster->wedges = wedges;
    caster->near = near;
    if (first == PB_WALL)
        cast_all_round(caster, node, place.triangle);
    else
        cast_corner(caster, node, first);
    return !caster->failed;
}
