/* What the ranks above 0 do. */
#ifndef PB_CLI_MPI_MEMBER_H
#define PB_CLI_MPI_MEMBER_H

#include <pathbake/bake.h>

#include "engine/link.h"

extern const pb_leader_link pb_link_to_leader;

/* A progress callback, which cancels the work once the leader has ended the job. */
bool pb_member_may_go_on(const pb_progress *progress, void *context);

/* Tells the leader how the work ended, and waits for it to end the job. */
void pb_member_leave(pb_status status, const pb_error *error);

#endif
