/* Sweeps are in sweep.h; pathbake-mpi shares one between processes. */
#ifndef PATHBAKE_SWEEP_CREW_H
#define PATHBAKE_SWEEP_CREW_H

#include <pathbake/sweep.h>

#endif
