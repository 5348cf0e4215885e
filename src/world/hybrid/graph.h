/* The hybrid navigator's graph, which is made only where searches go.
 *
 * A zone is an area, or the outside. Each zone has its own grid of squares, which are quartered
 * until few walls end in each: a room is one square, and so is a vast empty plain. A square's
 * members are the nodes by which a path can enter or leave it, and those where it can turn:
 *
 * - exit nodes, one in each gap of an exit that the agent fits through;
 * - grid nodes, at the free corners of the square and of its neighbours, and in each gap of its
 *   sides that reaches no such corner, so that no alley is too narrow for the grid;
 * - corner nodes, which lead around the walls' corners at the agent's radius.
 *
 * Members are linked if the agent can walk straight between them. What a square holds depends on
 * the world alone, so a graph may be kept from one query to the next without changing any answer.
 */
#ifndef PB_WORLD_HYBRID_GRAPH_H
#define PB_WORLD_HYBRID_GRAPH_H

#include <string.h>

#include "base/hash_table.h"
#include "base/list.h"
#include "world/hybrid/hybrid.h"

#define PB_HYBRID_NONE UINT32_MAX
#define PB_ZONE_UNKNOWN (PB_WORLD_OUTSIDE - 1)

typedef enum pb_hybrid_kind {
    PB_HYBRID_END, /* the start or the goal */
    PB_HYBRID_GRID,
    PB_HYBRID_EXIT,
    PB_HYBRID_CORNER,
} pb_hybrid_kind;

enum { PB_HYBRID_START, PB_HYBRID_GOAL }; /* the first two nodes */

typedef struct pb_hybrid_node {
    pb_xy at;
    uint32_t zone, beyond; /* only an exit has a second zone */
    pb_hybrid_kind kind;
    /* Corner nodes are the vertices of a polygon around the agent's circle at `pivot`. */
    bool follows, leads; /* the node before, and the node after, are its neighbours there */
    pb_xy pivot;
    pb_xy normals[2]; /* of the polygon's sides that meet here */
    /* Searches write the remaining fields. */
    uint32_t closed[2], queued; /* the last query that did so; a node is closed from either end */
    uint32_t parent, hidden_by, sweeps;
    double cost;
} pb_hybrid_node;

typedef struct pb_hybrid_member {
    uint32_t node;
    pb_xy gap[2]; /* the ends of the opening that an exit or grid node stands for */
} pb_hybrid_member;

typedef struct pb_hybrid_range {
    uint32_t first, count;
} pb_hybrid_range;

typedef struct pb_hybrid_square {
    pb_xy_box box;
    pb_xy_box extent; /* the part of it that the zone may cover */
    uint32_t zone;
    uint32_t quarters; /* the first of four squares; 0 in a leaf, and NONE until that is known */
    pb_hybrid_range members;       /* `first` is NONE until they are listed */
    uint32_t swept_in, last_sweep; /* the last query here, and its newest entry in `sweeps` */
} pb_hybrid_square;

typedef struct pb_hybrid_key {
    pb_xy at;
    uint32_t kind, zone;
} pb_hybrid_key;

typedef struct pb_hybrid_entry {
    pb_hybrid_key key;
    pb_hybrid_range value; /* `first` is NONE in a new entry */
} pb_hybrid_entry;

/* Starts as all zero but for `hybrid`. Once memory has run out, `failed` is set and calls return
 * empty results, until the graph is cleared. Adding to it moves its nodes and squares. */
typedef struct pb_hybrid_graph {
    const pb_hybrid *hybrid;
    pb_list nodes, squares, members;
    pb_list made; /* pb_hybrid_entry */
    pb_hash_table made_table;
    pb_list neighbours, blocked, pinches, pivots; /* scratch */
    bool failed;
} pb_hybrid_graph;

static inline pb_hybrid_node *pb_hybrid_node_at(const pb_hybrid_graph *graph, uint32_t index) {
    return (pb_hybrid_node *)graph->nodes.items + index;
}

static inline pb_hybrid_square *pb_hybrid_square_at(const pb_hybrid_graph *graph, uint32_t index) {
    return (pb_hybrid_square *)graph->squares.items + index;
}

static inline bool pb_hybrid_append(pb_hybrid_graph *graph, pb_list *list, const void *item,
                                    size_t size) {
    void *added = list->count < INT32_MAX ? pb_list_extend(list, 1, size) : NULL;
    if (added)
        memcpy(added, item, size);
    else
        graph->failed = true;
    return added != NULL;
}

static inline bool pb_hybrid_sees(const pb_hybrid *hybrid, pb_xy a, pb_xy b) {
    return pb_world_is_clear(hybrid->world, a, b, hybrid->reach);
}

/* Whether a shortest path could run straight between a node and a point: at a corner node it must
 * graze the polygon, unless the point is so near as to be inside it. */
static inline bool pb_hybrid_grazes(const pb_hybrid *hybrid, const pb_hybrid_node *node, pb_xy to) {
    if (node->kind != PB_HYBRID_CORNER)
        return true;
    pb_xy way = pb_xy_sub(to, node->at);
    double first = pb_xy_dot(way, node->normals[0]), second = pb_xy_dot(way, node->normals[1]);
    double noise = hybrid->slack + 1e-9 * (fabs(way.x) + fabs(way.y));
    return (pb_lesser(first, second) <= noise && pb_greater(first, second) >= -noise) ||
           pb_xy_distance2(to, node->pivot) < hybrid->bulge * hybrid->bulge;
}

/* Whether the path a-b-c turns around a point. */
static inline bool pb_hybrid_wraps(pb_xy a, pb_xy b, pb_xy c, pb_xy point) {
    double turn = pb_xy_side(a, b, c);
    return turn * pb_xy_side(a, b, point) > 0 && turn * pb_xy_side(b, c, point) > 0;
}

/* store.c */
void pb_hybrid_graph_clear(pb_hybrid_graph *graph); /* frees everything */
size_t pb_hybrid_graph_bytes(const pb_hybrid_graph *graph);
/* The value for a key, to be filled in before the next call if it is new. NULL on failure. */
pb_hybrid_range *pb_hybrid_look_up(pb_hybrid_graph *graph, pb_hybrid_key key);

/* squares.c */
/* Appends the indices of the zone's leaves that meet a box. */
void pb_hybrid_find_squares(pb_hybrid_graph *graph, uint32_t zone, pb_xy_box box, pb_list *found);
pb_hybrid_range pb_hybrid_members(pb_hybrid_graph *graph, uint32_t square);

/* gaps.c: each adds members for the gaps in segment a-b. */
void pb_hybrid_add_exit(pb_hybrid_graph *graph, const pb_world_edge *exit, pb_xy a, pb_xy b);
void pb_hybrid_add_side(pb_hybrid_graph *graph, uint32_t zone, pb_xy a, pb_xy b);

/* corners.c: the nodes around the end of a wall. */
pb_hybrid_range pb_hybrid_corner(pb_hybrid_graph *graph, pb_xy pivot);

/* smooth.c: pulls a list of node indices taut. `spare` and `inside` are scratch. */
void pb_hybrid_smooth(pb_hybrid_graph *graph, pb_list *path, pb_list *spare, pb_list *inside);

#endif
