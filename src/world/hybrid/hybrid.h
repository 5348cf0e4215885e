/* The hybrid navigator, as a method of the router. */
#ifndef PB_WORLD_HYBRID_HYBRID_H
#define PB_WORLD_HYBRID_HYBRID_H

#include "search/route_method.h"
#include "world/world.h"

/* A worker keeps the nodes that earlier queries made until they fill this much. */
#define PB_HYBRID_KEPT_BYTES ((size_t)32 << 20)

typedef struct pb_hybrid {
    const pb_world *world;
    double radius;   /* at which nodes are placed from walls */
    double slack;    /* more than rounding can move a point */
    double reach;    /* radius - slack: a wall nearer than this blocks */
    double bulge;    /* no corner node is further than this from its corner */
    double turn_cos; /* of the most that a path turns at one corner node */
    bool thin;       /* the agent has no radius of its own */
    bool smooth;
    size_t max_bytes; /* of one search; 0 for no limit */
} pb_hybrid;

pb_hybrid pb_hybrid_settle(const pb_world *world, const pb_router_options *options,
                           size_t max_bytes);

/* Whether the agent can walk straight between two points. `shared` is a pb_hybrid. */
bool pb_hybrid_is_clear(const void *shared, pb_point from, pb_point to);

/* Its `shared` is a pb_hybrid from malloc. */
extern const pb_route_method pb_hybrid_method;

#endif
