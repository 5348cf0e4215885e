/* A mesh's visibility graph: the nodes and wedges of runtime/mesh/sight.h, and arcs between the
 * nodes that a shortest path could join by a straight line or a link. */
#ifndef PB_MESH_SIGHT_GRAPH_H
#define PB_MESH_SIGHT_GRAPH_H

#include <pathbake/engine.h>

#include "base/list.h"
#include "mesh/layout.h"
#include "runtime/mesh/sight.h"

typedef struct pb_sight_arc {
    double cost; /* as seen from above */
    uint32_t head;
    uint8_t cones[2]; /* a pb_cone at the tail, and at the head */
} pb_sight_arc;

/* Starts as all zero but for `view`, and is freed on failure too. */
typedef struct pb_sight_graph {
    const pb_mesh_view *view;
    pb_mesh_sight sight;
    uint32_t *first_arc; /* by node, and one more */
    pb_sight_arc *arcs;
    bool symmetric; /* no link is in use */
    /* Where a node is a corner with cones, the first triangle corner of its fan, going
     * counter-clockwise; otherwise PB_WALL. */
    pb_list fans;
    pb_list nodes; /* this and the rest are owned for `sight` */
    uint8_t *first_wedge, *wedges, *link_costs, *area_costs;
} pb_sight_graph;

/* Takes the links and area costs of the mesh that was laid out, or of a table. False if there is no
 * memory. One of these comes first. */
bool pb_sight_graph_from_mesh(pb_sight_graph *graph, const pb_mesh *mesh);
bool pb_sight_graph_from_table(pb_sight_graph *graph, const pb_mesh_sight *sight);

/* A task, whose context is the graph, that makes the rest on all workers. The result does not
 * depend on their number. */
pb_status pb_sight_graph_build(pb_worker *worker, void *context);

/* Drops most of the wedges of corners that lead nowhere. Only a query that follows those marked
 * PB_CONE_NOTCH is then exact. False if there is no memory. */
bool pb_sight_graph_narrow(pb_sight_graph *graph);

void pb_sight_graph_free(pb_sight_graph *graph);

/* The stages of pb_sight_graph_build. */

/* Adds the corners and the points of borders between area costs. */
bool pb_sight_add_nodes(pb_sight_graph *graph);

/* Positive if the second bound is counter-clockwise from the first. */
static inline double pb_bounds_opening(const pb_mesh_view *view, pb_point apex, uint32_t right,
                                       uint32_t left) {
    pb_point a = pb_bound_direction(view, apex, right), b = pb_bound_direction(view, apex, left);
    return a.x * b.y - a.y * b.x;
}

typedef struct pb_wedge {
    uint32_t triangle;
    uint32_t source; /* 4 * node + cone */
    uint32_t right, left;
} pb_wedge;

typedef struct pb_wedge_caster pb_wedge_caster; /* one worker's state */

pb_wedge_caster *pb_wedge_caster_create(const pb_sight_graph *graph); /* NULL without memory */
void pb_wedge_caster_destroy(pb_wedge_caster *caster);                /* takes NULL too */

/* Appends a node's wedges to a list of pb_wedge. With `near`, only those in the triangles that the
 * node itself touches. False if there is no memory. */
bool pb_cast_wedges(pb_wedge_caster *caster, uint32_t node, bool near, pb_list *wedges);

#endif
