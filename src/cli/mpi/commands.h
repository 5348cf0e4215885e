/* The commands of pathbake-mpi. Every rank runs the same one, inside the usual frame. */
#ifndef PB_CLI_MPI_COMMANDS_H
#define PB_CLI_MPI_COMMANDS_H

#include "cli/commands/table/folder.h"

pb_folder_baker pb_mpi_bake_folder;

pb_command pb_mpi_bake_command(void);
pb_command pb_mpi_bench_command(void);

/* Gives the engine this many threads, unless --threads did, and lets the leader stop a member's. */
pb_status pb_mpi_set_engine(pb_cli *cli, unsigned threads);

#endif
