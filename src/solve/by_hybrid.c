/* A router that searches a world with the hybrid navigator. */
#include <pathbake/hybrid.h>

#include "base/error.h"
#include "solve/router.h"
#include "world/hybrid/hybrid.h"

pb_status pb_router_from_world(pb_engine *engine, const pb_world *world,
                               const pb_router_options *options, pb_router **router,
                               pb_error *error) {
    if (router)
        *router = NULL;
    if (!engine || !world || !router)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine, world and router must not be NULL");
    pb_router_plan plan;
    pb_status status = pb_router_begin(options, &plan, router, error);
    if (status != PB_OK)
        return status;
    pb_hybrid *hybrid = malloc(sizeof *hybrid);
    if (!hybrid)
        return pb_fail_memory(error);
    *hybrid = pb_hybrid_settle(world, &plan.options, pb_engine_max_memory(engine));
    plan.method = &pb_hybrid_method;
    plan.shared = hybrid;
    plan.is_clear = pb_hybrid_is_clear;
    plan.up = PB_UP_FLAT;
    plan.state_bytes = PB_HYBRID_KEPT_BYTES;
    return pb_router_finish(engine, &plan, router, error);
}
