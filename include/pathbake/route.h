/* Any-angle paths between points: on a navigation mesh, from a mesh's table, or in a world.
 *
 * A router belongs to one thread at a time, and runs batches on its engine. Answers and paths are
 * the same at any thread count. */
#ifndef PATHBAKE_ROUTE_H
#define PATHBAKE_ROUTE_H

#include <pathbake/engine.h>
#include <pathbake/mesh.h>
#include <pathbake/mesh_table.h>
#include <pathbake/point.h>
#include <pathbake/query_file.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pb_router_options {
    size_t size;
    double radius; /* the agent's; 0 by default */
    /* How far from a mesh a place may be, to be moved to its nearest point. Negative, the default,
     * means 0 on a flat mesh and 1 in 3D. */
    double snap;
    bool smooth; /* pull paths taut; the default */
    bool paths;  /* keep the paths of a batch, for pb_router_path */
    bool effort; /* write each query's nodes to result files, as `expansions` */
} pb_router_options;

PB_API void pb_router_options_default(pb_router_options *options, size_t size);

typedef struct pb_router pb_router;

/* The makers take NULL for the default options, and set *router to NULL on failure. The engine must
 * outlive the router. They return PB_ERR_ARGUMENT, PB_ERR_LIMIT, PB_ERR_MEMORY or PB_ERR_CANCELLED.
 */

/* Searches the mesh, for paths that are the shortest as seen from above. With a radius, it first
 * shrinks the mesh, so a place nearer than that to a wall is blocked unless it may snap. The router
 * keeps no pointer to the mesh. One with links or area costs takes longer to prepare, and its paths
 * must be smooth. With area costs they are near the cheapest. */
PB_API pb_status pb_router_from_mesh(pb_engine *engine, const pb_mesh *mesh,
                                     const pb_router_options *options, pb_router **router,
                                     pb_error *error);

/* Follows the table, which must outlive the router. The radius must be 0 or the table's own. */
PB_API pb_status pb_router_from_mesh_table(pb_engine *engine, const pb_mesh_table *table,
                                           const pb_router_options *options, pb_router **router,
                                           pb_error *error);

PB_API void pb_router_destroy(pb_router *router); /* takes NULL too */

typedef struct pb_router_info {
    size_t size;
    const char *method;     /* such as "mesh" or "table"; a fixed text */
    pb_up up;               /* PB_UP_FLAT if places are x,y */
    bool exact;             /* every path is a shortest one */
    unsigned workers;       /* in the last batch; fewer than the threads if max_memory required */
    double prepare_seconds; /* of making the router */
    double seconds;         /* of the last batch or query */
} pb_router_info;

PB_API void pb_router_describe(const pb_router *router, pb_router_info *info);

typedef struct pb_route_query {
    pb_point from, to;
} pb_route_query;

/* How a router's places are named, for pb_query_reader_open. `up` is that of its pb_router_info. */
static inline pb_layout pb_point_layout(pb_up up) {
    pb_layout layout;
    memset(&layout, 0, sizeof layout);
    layout.kind = up == PB_UP_FLAT ? PB_MAP_POINTS_2D : PB_MAP_POINTS_3D;
    return layout;
}

/* The query of a row that was read with such a layout. */
static inline pb_route_query pb_row_route(const pb_query_row *row) {
    pb_route_query query = {pb_place_point(row->from), pb_place_point(row->to)};
    return query;
}

typedef struct pb_route {
    double length;   /* infinite without a path */
    uint64_t nodes;  /* that the search considered; a table considers none */
    uint32_t points; /* on the path, both ends included; 0 without a path */
    pb_outcome outcome;
} pb_route;

/* One query, on the calling thread. Its path is always kept, as index 0. A query without a path is
 * an answer, not a failure. Returns PB_ERR_MEMORY, PB_ERR_LIMIT or PB_ERR_DAMAGED. */
PB_API pb_status pb_route_one(pb_router *router, const pb_route_query *query, pb_route *route,
                              pb_error *error);

/* Sets routes[i] for queries[i], in parallel. Fails as pb_route_one does, or with
 * PB_ERR_CANCELLED; the routes then mean nothing, but the router stays usable. */
PB_API pb_status pb_route_batch(pb_router *router, const pb_route_query *queries, size_t count,
                                pb_route *routes, pb_error *error);

/* The path of the last call's query `index`: as many points as its route says. NULL if it has none,
 * or paths were not kept. It lasts until the router's next query or batch. */
PB_API const pb_point *pb_router_path(const pb_router *router, size_t index);

/* As pb_mesh_table_link_between, for a path of this router. A world has no links. */
PB_API uint32_t pb_router_link_between(const pb_router *router, pb_point from, pb_point to);

#ifdef __cplusplus
}
#endif
#endif
