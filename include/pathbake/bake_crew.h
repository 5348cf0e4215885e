/* To share a bake between processes, see pb_bake_shard and pb_merge_shards. */
#ifndef PATHBAKE_BAKE_CREW_H
#define PATHBAKE_BAKE_CREW_H

#include <pathbake/bake.h>

#endif
