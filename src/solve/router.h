/* Making a router from a method. */
#ifndef PB_SOLVE_ROUTER_H
#define PB_SOLVE_ROUTER_H

#include "search/route_method.h"

typedef struct pb_router_plan {
    pb_router_options options;
    double began;
    /* The maker fills in the rest. */
    const pb_route_method *method;
    void *shared;
    pb_up up;
    bool exact;         /* every path is a shortest one */
    size_t state_bytes; /* about what a worker's state needs, to keep within max_memory */
    /* As pb_router_link_between, given `shared`; NULL if there are no links. */
    uint32_t (*link_between)(const void *shared, pb_point from, pb_point to);
    bool (*is_clear)(const void *shared, pb_point from, pb_point to); /* to walk straight */
    bool has_area_costs;
} pb_router_plan;

/* A maker's first step: sets *router to NULL, starts the clock, and reads the caller's options,
 * which may be NULL. Returns PB_ERR_ARGUMENT for a bad one. */
pb_status pb_router_begin(const pb_router_options *options, pb_router_plan *plan,
                          pb_router **router, pb_error *error);

/* Its last. The router owns the plan's `shared`, which is released on failure too. */
pb_status pb_router_finish(pb_engine *engine, const pb_router_plan *plan, pb_router **router,
                           pb_error *error);

#endif
