/* One sweep shared between processes, over whatever carries their messages.
 *
 * It works as a shared bake does (bake/moves/cluster.h), and through the same link. A piece is one
 * map with one scenario, or with its random queries. Every member is given the same paths and
 * options, and must find the same files there. The records are those of pb_sweep_run, in its order,
 * and so is the checkpoint. */
#ifndef PB_SWEEP_CLUSTER_H
#define PB_SWEEP_CLUSTER_H

#include "engine/link.h"
#include <pathbake/sweep.h>

typedef struct pb_sweep_leader pb_sweep_leader;

/* Plans a sweep and takes up any checkpoint. The engine, and all that the options point to, must
 * outlive the leader. `on_record` is called in the records' order, one call at a time, from inside
 * this call and the ones below. Fails as pb_sweep_run does before any work. */
pb_status pb_sweep_leader_open(pb_engine *engine, const char *const *paths, size_t path_count,
                               const pb_sweep_options *options, pb_sweep_leader **leader,
                               pb_error *error);

/* The next piece for any member. A count of 0 dismisses it. Any thread may call this and
 * pb_sweep_leader_accept. */
pb_piece_range pb_sweep_leader_assign(pb_sweep_leader *leader);

/* Takes a copy of a piece that a member delivered. Returns PB_ERR_DAMAGED if it is not sound, or
 * the member has other files or options; PB_ERR_MEMORY; or PB_ERR_SYSTEM. */
pb_status pb_sweep_leader_accept(pb_sweep_leader *leader, const void *bytes, size_t size,
                                 pb_error *error);

/* Works as a member on the leader's own engine, until no piece is left to hand out. */
pb_status pb_sweep_leader_work(pb_sweep_leader *leader, pb_error *error);

/* Runs any pieces that have not come in, writes the reports, and frees the leader, on failure too.
 * No other call on it may be under way. Gives *sweep as pb_sweep_run does. */
pb_status pb_sweep_leader_finish(pb_sweep_leader *leader, pb_sweep **sweep, pb_error *error);

/* Leaves the checkpoint and no report, and frees the leader. Takes NULL too. */
void pb_sweep_leader_abandon(pb_sweep_leader *leader);

/* Works as a member until it is dismissed. It writes no file and never calls `on_record`. If the
 * options name no thread count, the engine must have as many threads as the leader's. Returns
 * PB_ERR_ARGUMENT if it is given a piece that its paths do not have. */
pb_status pb_sweep_for_leader(pb_engine *engine, const char *const *paths, size_t path_count,
                              const pb_sweep_options *options, const pb_leader_link *link,
                              pb_error *error);

#endif
