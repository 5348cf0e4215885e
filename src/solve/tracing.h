/* What a search did on its way, for pictures of it. */
#ifndef PB_SOLVE_TRACING_H
#define PB_SOLVE_TRACING_H

#include <pathbake/route.h>
#include <pathbake/solver.h>

/* A guided algorithm's regions, doors and field, until the next update; NULL with any other. */
const pb_trek *pb_solver_trek(const pb_solver *solver);

/* As pb_solve_goals for a batch of one. Also fills `visited`, a byte for each of the map's sites,
 * with 1 where the search expanded a node and 0 elsewhere. */
pb_status pb_solve_traced(pb_solver *solver, const pb_goals_query *query, pb_answer *answer,
                          uint8_t *visited, pb_error *error);

/* The nodes that a search reached. They last until the router's next query or batch. */
typedef struct pb_route_trace {
    size_t size;
    const pb_point *closed, *open; /* those that it expanded, and the rest */
    size_t closed_count, open_count;
} pb_route_trace;

/* As pb_route_one, and also fills `trace`. */
pb_status pb_route_traced(pb_router *router, const pb_route_query *query, pb_route *route,
                          pb_route_trace *trace, pb_error *error);

#endif
