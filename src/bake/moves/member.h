/* A member of a shared bake. */
#ifndef PB_BAKE_MOVES_MEMBER_H
#define PB_BAKE_MOVES_MEMBER_H

#include <pathbake/bake.h>

#include "bake/moves/plan.h"
#include "engine/link.h"

/* Bakes what the link hands out, for a plan that has its order. `store` is the leader's if they
 * share the plan, or else NULL. */
pb_status pb_work_as_member(pb_plan *plan, pb_fragment_store *store, const pb_leader_link *link,
                            pb_error *error);

#endif
