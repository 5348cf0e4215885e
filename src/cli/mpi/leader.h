/* What rank 0 does. */
#ifndef PB_CLI_MPI_LEADER_H
#define PB_CLI_MPI_LEADER_H

#include "cli/command.h"
#include "engine/leader.h"

/* Serves the members and works beside them, until all are done or one fails. */
pb_status pb_lead(pb_cli *cli, pb_job_leader *leader);

/* The threads of all the ranks, after pb_lead. */
uint64_t pb_lead_threads(void);

/* Makes the JSON report say what each rank did, of the `pieces` that this run finished. */
void pb_lead_report(pb_cli *cli, uint64_t pieces);

/* Ends the job for the members, whether or not pb_lead ran. False if some may be dead. */
bool pb_lead_dismiss(void);

#endif
