/* Turns a plan's shapes into edges: welds near corners, cuts each area's sides at the corners and
 * exits that lie on them, merges the pieces that two areas share, and opens the exits. */
#include "base/error.h"
#include "base/list.h"
#include "world/world.h"

#define EXIT_SLACK 0.02 /* of its width: how far an exit's end may be from the wall */

typedef struct joint {
    pb_xy at;
    uint32_t welded;    /* the joint that stands for this one */
    uint32_t last_area; /* whose sides were last seen to pass here */
} joint;

/* A part of an area's side, between joints `from` < `to`. */
typedef struct piece {
    uint32_t from, to, left, right;
    bool open;
} piece;

typedef struct stop {
    double along;
    uint32_t joint;
} stop;

typedef struct joiner {
    const pb_world_plan *plan;
    joint *joints; /* the areas' corners, then the exits' ends */
    size_t corner_count, joint_count;
    pb_box_tree joint_tree;
    pb_list stops, pieces, edges;
    pb_error *error;
} joiner;

static pb_xy_box joint_box(const void *joints, size_t i) {
    pb_xy at = ((const joint *)joints)[i].at;
    return (pb_xy_box){at, at};
}

static pb_xy_box edge_box(const void *edges, size_t i) {
    const pb_world_edge *edge = (const pb_world_edge *)edges + i;
    return pb_xy_box_around(edge->a, edge->b, 0);
}

static bool add_edge(pb_list *edges, pb_world_edge edge) {
    pb_world_edge *added = pb_list_extend(edges, 1, sizeof edge);
    if (added)
        *added = edge;
    return added != NULL;
}

static bool add_sides(pb_list *edges, const pb_world_shape *shape, pb_edge_kind kind,
                      uint32_t left) {
    bool forward = pb_shape_turning(shape) > 0;
    for (size_t i = 0, last = shape->corner_count - 1; i < shape->corner_count; last = i++) {
        pb_xy a = pb_xy_of(shape->corners[forward ? last : i]);
        pb_xy b = pb_xy_of(shape->corners[forward ? i : last]);
        if (!pb_xy_equal(a, b) &&
            !add_edge(edges, (pb_world_edge){a, b, left, PB_WORLD_OUTSIDE, kind}))
            return false;
    }
    return true;
}

static pb_xy onto_side(const pb_box_tree *tree, const pb_world_edge *sides, pb_xy end,
                       double reach) {
    pb_xy best = end;
    pb_box_walk walk = pb_walk_box(tree, pb_xy_box_around(end, end, reach));
    for (uint32_t i; sides && pb_walk_next(&walk, &i);) {
        pb_xy nearest = pb_xy_nearest(sides[i].a, sides[i].b, end);
        double gap = pb_xy_distance(nearest, end);
        if (gap < PB_WORLD_TOLERANCE / 2)
            return end;
        if (gap < reach) {
            reach = gap;
            best = nearest;
        }
    }
    return best;
}

static bool place_exit_ends(joiner *j) {
    pb_list sides = {0};
    pb_box_tree tree = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < j->plan->area_count; i++)
        ok = add_sides(&sides, &j->plan->areas[i], PB_EDGE_WALL, (uint32_t)i);
    ok = ok && pb_box_tree_build(&tree, sides.items, sides.count, edge_box);
    for (size_t i = 0; ok && i < j->plan->exit_count; i++) {
        pb_xy ends[2] = {pb_xy_of(j->plan->exits[i].from), pb_xy_of(j->plan->exits[i].to)};
        double reach = EXIT_SLACK * pb_xy_distance(ends[0], ends[1]);
        for (size_t end = 0; end < 2; end++)
            j->joints[j->corner_count + 2 * i + end].at =
                onto_side(&tree, sides.items, ends[end], reach);
    }
    free(tree.nodes);
    free(sides.items);
    return ok;
}

static void weld_joints(joiner *j) {
    for (size_t i = 0; i < j->joint_count; i++)
        j->joints[i].welded = j->joints[i].last_area = UINT32_MAX;
    for (uint32_t i = 0; i < j->joint_count; i++) {
        if (j->joints[i].welded != UINT32_MAX)
            continue;
        pb_xy at = j->joints[i].at;
        pb_box_walk walk =
            pb_walk_box(&j->joint_tree, pb_xy_box_around(at, at, PB_WORLD_TOLERANCE));
        for (uint32_t near; pb_walk_next(&walk, &near);)
            if (j->joints[near].welded == UINT32_MAX)
                j->joints[near].welded = i;
    }
}

static bool make_joints(joiner *j) {
    const pb_world_plan *plan = j->plan;
    for (size_t i = 0; i < plan->area_count; i++)
        j->corner_count += plan->areas[i].corner_count;
    j->joint_count = j->corner_count + 2 * plan->exit_count;
    joint *next = j->joints = calloc(j->joint_count + 1, sizeof *j->joints);
    if (!next)
        return false;
    for (size_t i = 0; i < plan->area_count; i++)
        for (size_t c = 0; c < plan->areas[i].corner_count; c++)
            next++->at = pb_xy_of(plan->areas[i].corners[c]);
    if (!place_exit_ends(j) ||
        !pb_box_tree_build(&j->joint_tree, j->joints, j->joint_count, joint_box))
        return false;
    weld_joints(j);
    return true;
}

static int compare_stops(const void *first, const void *second) {
    const stop *a = first, *b = second;
    if (a->along != b->along)
        return a->along < b->along ? -1 : 1;
    return (a->joint > b->joint) - (a->joint < b->joint);
}

/* Lists the joints from one to another in order, with both. Just one if they are welded. */
static bool find_stops(joiner *j, size_t from_corner, size_t to_corner) {
    uint32_t from = j->joints[from_corner].welded, to = j->joints[to_corner].welded;
    pb_xy a = j->joints[from].at, b = j->joints[to].at;
    j->stops.count = 0;
    pb_box_walk walk = pb_walk_segment(&j->joint_tree, a, b, PB_WORLD_TOLERANCE);
    for (uint32_t i; pb_walk_next(&walk, &i);) {
        pb_xy at = j->joints[i].at;
        if (j->joints[i].welded != i ||
            pb_xy_gap2(a, b, at) > PB_WORLD_TOLERANCE * PB_WORLD_TOLERANCE)
            continue;
        stop *added = pb_list_extend(&j->stops, 1, sizeof *added);
        if (!added)
            return false;
        *added = (stop){pb_xy_dot(pb_xy_sub(at, a), pb_xy_sub(b, a)), i};
    }
    if (j->stops.count > 1)
        qsort(j->stops.items, j->stops.count, sizeof(stop), compare_stops);
    return true;
}

static pb_world_label area_label(const joiner *j, uint32_t area) {
    return pb_world_label_of("area", area, j->plan->areas[area].name);
}

static piece piece_between(uint32_t a, uint32_t b, uint32_t left) {
    return a < b ? (piece){a, b, left, PB_WORLD_OUTSIDE, false}
                 : (piece){b, a, PB_WORLD_OUTSIDE, left, false};
}

static pb_status cut_sides(joiner *j, uint32_t area, size_t first_corner) {
    const pb_world_shape *shape = &j->plan->areas[area];
    bool forward = pb_shape_turning(shape) > 0;
    size_t before = j->pieces.count;
    for (size_t i = 0, last = shape->corner_count - 1; i < shape->corner_count; last = i++) {
        if (!find_stops(j, first_corner + (forward ? last : i),
                        first_corner + (forward ? i : last)))
            return pb_fail_memory(j->error);
        const stop *stops = j->stops.items;
        for (size_t s = 1; s < j->stops.count; s++) {
            joint *end = &j->joints[stops[s].joint];
            if (end->last_area == area)
                return pb_fail(j->error, PB_ERR_ARGUMENT, "%s: its sides touch at %.10g,%.10g",
                               area_label(j, area).text, end->at.x, end->at.y);
            end->last_area = area;
            piece *added = pb_list_extend(&j->pieces, 1, sizeof *added);
            if (!added)
                return pb_fail_memory(j->error);
            *added = piece_between(stops[s - 1].joint, stops[s].joint, area);
        }
    }
    if (j->pieces.count - before < 3)
        return pb_fail(j->error, PB_ERR_ARGUMENT, "%s: it is thinner than %g",
                       area_label(j, area).text, PB_WORLD_TOLERANCE);
    return PB_OK;
}

static int compare_pieces(const void *first, const void *second) {
    const piece *a = first, *b = second;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return (a->to > b->to) - (a->to < b->to);
}

static pb_status merge_pieces(joiner *j) {
    piece *pieces = j->pieces.items;
    if (!pieces)
        return PB_OK;
    qsort(pieces, j->pieces.count, sizeof *pieces, compare_pieces);
    size_t kept = 1;
    for (size_t i = 1; i < j->pieces.count; i++) {
        piece *last = &pieces[kept - 1];
        if (compare_pieces(last, &pieces[i]) != 0) {
            pieces[kept++] = pieces[i];
            continue;
        }
        bool on_left = pieces[i].left != PB_WORLD_OUTSIDE;
        uint32_t *side = on_left ? &last->left : &last->right;
        uint32_t area = on_left ? pieces[i].left : pieces[i].right;
        if (*side != PB_WORLD_OUTSIDE)
            return pb_world_fail_overlap(j->plan, *side, area, j->joints[last->from].at, j->error);
        *side = area;
    }
    j->pieces.count = kept;
    return PB_OK;
}

static pb_status open_exit(joiner *j, size_t index) {
    if (!find_stops(j, j->corner_count + 2 * index, j->corner_count + 2 * index + 1))
        return pb_fail_memory(j->error);
    const char *fault = j->stops.count < 2 ? "has no width" : NULL;
    const stop *stops = j->stops.items;
    for (size_t s = 1; !fault && s < j->stops.count; s++) {
        piece key = piece_between(stops[s - 1].joint, stops[s].joint, 0), *found = NULL;
        if (j->pieces.items)
            found = bsearch(&key, j->pieces.items, j->pieces.count, sizeof key, compare_pieces);
        if (!found)
            fault = "does not lie along a wall of an area";
        else if (!j->plan->outside_walkable &&
                 (found->left == PB_WORLD_OUTSIDE || found->right == PB_WORLD_OUTSIDE))
            fault = "leads to the outside, which is solid";
        else
            found->open = true;
    }
    if (!fault)
        return PB_OK;
    const pb_world_exit *exit = &j->plan->exits[index];
    return pb_fail(j->error, PB_ERR_ARGUMENT, "%s: from %.10g,%.10g to %.10g,%.10g, it %s",
                   pb_world_label_of("exit", index, exit->name).text, exit->from.x, exit->from.y,
                   exit->to.x, exit->to.y, fault);
}

static bool add_pieces(joiner *j, pb_edge_kind kind) {
    const piece *pieces = j->pieces.items;
    for (size_t i = 0; i < j->pieces.count; i++) {
        piece p = pieces[i];
        pb_xy a = j->joints[p.from].at, b = j->joints[p.to].at;
        pb_world_edge edge = p.left != PB_WORLD_OUTSIDE
                                 ? (pb_world_edge){a, b, p.left, p.right, kind}
                                 : (pb_world_edge){b, a, p.right, p.left, kind};
        if (p.open == (kind == PB_EDGE_EXIT) && !add_edge(&j->edges, edge))
            return false;
    }
    return true;
}

static bool list_edges(joiner *j, pb_world *world) {
    const pb_world_plan *plan = j->plan;
    bool ok = add_pieces(j, PB_EDGE_WALL);
    for (size_t i = 0; ok && i < plan->obstacle_count; i++)
        ok = add_sides(&j->edges, &plan->obstacles[i], PB_EDGE_OBSTACLE, (uint32_t)i);
    pb_point rim[] = {
        plan->low, {plan->high.x, plan->low.y, 0}, plan->high, {plan->low.x, plan->high.y, 0}};
    if (ok && plan->outside_walkable)
        ok = add_sides(&j->edges, &(pb_world_shape){rim, 4, NULL}, PB_EDGE_BOUND, PB_WORLD_OUTSIDE);
    world->wall_count = (uint32_t)j->edges.count;
    ok = ok && add_pieces(j, PB_EDGE_EXIT);
    world->edge_count = (uint32_t)j->edges.count;
    world->edges = j->edges.items;
    return ok && pb_box_tree_build(&world->tree, world->edges, world->edge_count, edge_box);
}

pb_status pb_world_join_edges(pb_world *world, pb_error *error) {
    const pb_world_plan *plan = &world->plan;
    joiner j = {.plan = plan, .error = error};
    pb_status status = make_joints(&j) ? PB_OK : pb_fail_memory(error);
    for (size_t area = 0, corner = 0; status == PB_OK && area < plan->area_count; area++) {
        status = cut_sides(&j, (uint32_t)area, corner);
        corner += plan->areas[area].corner_count;
    }
    if (status == PB_OK)
        status = merge_pieces(&j);
    for (size_t i = 0; status == PB_OK && i < plan->exit_count; i++)
        status = open_exit(&j, i);
    if (status == PB_OK && !list_edges(&j, world))
        status = pb_fail_memory(error);
    free(j.joints);
    free(j.joint_tree.nodes);
    free(j.stops.items);
    free(j.pieces.items);
    return status;
}
