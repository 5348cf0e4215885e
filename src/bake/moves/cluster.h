/* One bake shared between processes, over whatever carries their messages.
 *
 * A leader hands out pieces, gathers them and writes the table. Each member reads the same map,
 * asks for pieces and sends them back. The table has the bytes that pb_bake_file would give, and
 * the leader's checkpoint is that of pb_bake_file, so either may finish what the other began. */
#ifndef PB_BAKE_MOVES_CLUSTER_H
#define PB_BAKE_MOVES_CLUSTER_H

#include "engine/link.h"
#include <pathbake/bake.h>

typedef struct pb_bake_leader pb_bake_leader;

/* Plans a bake for so many members, numbered from 0, and takes up any checkpoint. The engine and
 * the map must outlive the leader. Fails as pb_bake_file does. */
pb_status pb_leader_open(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                         const char *path, uint32_t members, pb_bake_leader **leader,
                         pb_error *error);

/* The next pieces for a member that has finished its last, and that runs so many threads. A count
 * of 0 dismisses it. Members get neighbouring pieces while they last, since those share work. Any
 * thread may call this and pb_leader_accept. */
pb_piece_range pb_leader_assign(pb_bake_leader *leader, uint32_t member, unsigned threads);

/* Takes a copy of a piece that a member delivered. Returns PB_ERR_DAMAGED if it is not sound, or
 * the member has another map or other options; PB_ERR_MEMORY; or PB_ERR_SYSTEM. */
pb_status pb_leader_accept(pb_bake_leader *leader, const void *bytes, size_t size, pb_error *error);

/* Works as this member on the leader's own engine, until it is dismissed. */
pb_status pb_leader_work(pb_bake_leader *leader, uint32_t member, pb_error *error);

/* The targets that are baked so far, of the map's nodes. Any thread may call it. */
pb_progress pb_leader_progress(pb_bake_leader *leader);

/* Bakes any pieces that have not come in, writes the table, and frees the leader, on failure too.
 * No other call on it may be under way. `report` may be NULL. */
pb_status pb_leader_finish(pb_bake_leader *leader, pb_bake_report *report, pb_error *error);

/* Saves the finished pieces as an interrupted bake does, and frees the leader. Takes NULL too. */
void pb_leader_abandon(pb_bake_leader *leader);

/* Works as a member until it is dismissed. Returns PB_ERR_ARGUMENT if it is given pieces that its
 * map does not have. */
pb_status pb_bake_for_leader(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                             const pb_leader_link *link, pb_error *error);

#endif
